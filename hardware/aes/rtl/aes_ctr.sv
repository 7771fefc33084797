// AES-128 in counter mode, the parallel design of Section 5.2: LANES blocks in 10 cycles, or one a cycle at most.
// The last four bytes of the counter block count, big-endian and modulo 2^32.
module aes_ctr #(
    parameter int LANES = 4  // a power of two, at least 2
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic [127:0] s_axis_tdata,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic         s_axis_tlast,
    output logic [127:0] m_axis_tdata,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic         m_axis_tlast
);
  logic message, loading, loading_iv, idle, finishing, finished, start, stocked, restock, can_encrypt, encrypt;
  logic [127:0] key;
  logic [95:0] nonce;
  logic [31:0] counter;
  logic [128*LANES-1:0] counters, blocks, keystream;  // one batch is used while the next is made
  logic [$clog2(LANES)-1:0] lane;

  function automatic [31:0] swap_bytes(input logic [31:0] x);
    swap_bytes = {x[7:0], x[15:8], x[23:16], x[31:24]};
  endfunction

  for (genvar l = 0; l < LANES; l++) begin : g_counter
    assign counters[128*l+:128] = {swap_bytes(counter + l), nonce};
  end

  aes_commands commands (
      .clk_i, .rst_i, .word_i(s_axis_tdata), .take_i(s_axis_tvalid && s_axis_tready), .last_i(s_axis_tlast),
      .message_o(message), .loading_o(loading), .iv_o(loading_iv), .key_o(key)
  );
  aes_lanes #(.LANES(LANES)) cipher (
      .clk_i, .stop_i(rst_i || loading), .key_i(key), .start_i(start), .blocks_i(counters), .idle_o(idle),
      .last_o(finishing), .blocks_o(blocks)
  );

  assign can_encrypt = message && stocked && (!m_axis_tvalid || m_axis_tready);
  assign encrypt = can_encrypt && s_axis_tvalid;
  assign s_axis_tready = !message || can_encrypt;
  assign restock = finished && (!stocked || encrypt && &lane);
  assign start = idle && (!finished || restock);

  always_ff @(posedge clk_i) begin
    if (start) counter <= counter + LANES;
    if (loading_iv) {counter, nonce} <= {swap_bytes(s_axis_tdata[127:96]), s_axis_tdata[95:0]};
    if (m_axis_tready) m_axis_tvalid <= 0;
    if (encrypt) begin
      {m_axis_tdata, m_axis_tlast, m_axis_tvalid} <= {s_axis_tdata ^ keystream[128*lane+:128], s_axis_tlast, 1'b1};
      lane <= lane + 1'b1;
      if (&lane) stocked <= 0;
    end
    if (restock) {keystream, stocked, finished} <= {blocks, 1'b1, 1'b0};
    if (finishing) finished <= 1;
    if (rst_i || loading) {stocked, finished, lane} <= '0;
    if (rst_i) m_axis_tvalid <= 0;
  end
endmodule
