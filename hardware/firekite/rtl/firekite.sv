// The Firekite stream cipher with a ring key (Sections 3.3 and 5.2). docs/firekite-core.md has the commands.
module firekite #(
    parameter int M       = 512,
    parameter int N       = 4096,
    parameter int K       = 64,
    parameter int B       = 4099,  // bits of the key
    parameter int WARM_UP = 16,    // r
    parameter int ROWS    = 128,   // of M^T in a cycle, and bits of a stream word: a power of two from 8 to N / 2
    parameter int LEVELS  = 4,     // of Karatsuba splitting: at most log2(ROWS)
    parameter int KEY_RAM = 0      // 1 keeps the split key in block RAM
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic [ROWS-1:0] s_axis_tdata,
    input  logic            s_axis_tvalid,
    output logic            s_axis_tready,
    input  logic            s_axis_tlast,
    output logic [ROWS-1:0] m_axis_tdata,
    output logic            m_axis_tvalid,
    input  logic            m_axis_tready,
    output logic            m_axis_tlast
);
  localparam int SHORT = (N - M - K * $clog2(N)) % ROWS;
  localparam int DEPTH = 32, HOLD_AT = DEPTH - 8;  // the pipeline never stalls, so its words need room
  logic loading, message, restart, warm_up, write_key, write_state, hold, made, ends_block, push, can_encrypt, encrypt;
  logic [ROWS-1:0] loaded, block_word, stream_word, keystream;
  logic [$clog2(DEPTH):0] level;

  firekite_loader #(.M(M), .N(N), .K(K), .B(B), .ROWS(ROWS)) loader (
      .clk_i, .rst_i, .word_i(s_axis_tdata), .valid_i(s_axis_tvalid), .ready_o(loading),
      .message_o(message), .message_ends_i(encrypt && s_axis_tlast), .restart_o(restart), .warm_up_o(warm_up),
      .write_key_o(write_key), .write_state_o(write_state), .word_o(loaded)
  );
  firekite_rounds #(
      .M(M), .N(N), .K(K), .WARM_UP(WARM_UP), .ROWS(ROWS), .LEVELS(LEVELS), .KEY_RAM(KEY_RAM != 0)
  ) rounds (
      .clk_i, .restart_i(restart), .warm_up_i(warm_up), .write_key_i(write_key), .write_state_i(write_state),
      .word_i(loaded), .hold_i(hold), .valid_o(made), .last_o(ends_block), .keystream_o(block_word)
  );
  if (SHORT != 0) begin : g_pack
    firekite_packer #(.ROWS(ROWS), .SHORT(SHORT)) packer (
        .clk_i, .restart_i(restart), .valid_i(made), .last_i(ends_block), .word_i(block_word),
        .valid_o(push), .word_o(stream_word)
    );
  end else begin : g_whole_words
    logic unused;
    assign {push, stream_word, unused} = {made, block_word, ends_block};
  end
  word_queue #(.WIDTH(ROWS), .DEPTH(DEPTH)) queue (
      .clk_i, .clear_i(restart), .push_i(push), .word_i(stream_word), .pop_i(encrypt), .word_o(keystream),
      .level_o(level)
  );

  assign can_encrypt = message && level != 0 && (!m_axis_tvalid || m_axis_tready);
  assign encrypt = can_encrypt && s_axis_tvalid;
  assign s_axis_tready = loading || can_encrypt;

  always_ff @(posedge clk_i) begin
    hold <= 32'(level) >= HOLD_AT;
    if (m_axis_tready) m_axis_tvalid <= 0;
    if (encrypt) {m_axis_tdata, m_axis_tlast, m_axis_tvalid} <= {s_axis_tdata ^ keystream, s_axis_tlast, 1'b1};
    if (rst_i) m_axis_tvalid <= 0;
  end
endmodule
