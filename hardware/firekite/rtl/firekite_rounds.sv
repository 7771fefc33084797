// Algorithm 1, round after round. A step makes ROWS bits of M^T v + e, and one starts in every cycle.
//
// The steps that make the next state go first. The keystream's steps then cover the pipeline's latency, so a round
// takes N / ROWS cycles. A step that holds both keystream and state runs twice, which adds one.
module firekite_rounds #(
    parameter int M       = 512,
    parameter int N       = 4096,
    parameter int K       = 64,
    parameter int WARM_UP = 16,
    parameter int ROWS    = 128,
    parameter int LEVELS  = 4,
    parameter bit KEY_RAM = 0
) (
    input  logic            clk_i,
    input  logic            restart_i,      // drops all work, and waits for a state
    input  logic            warm_up_i,      // with restart_i: the first WARM_UP rounds give no keystream
    input  logic            write_key_i,
    input  logic            write_state_i,
    input  logic [ROWS-1:0] word_i,
    input  logic            hold_i,         // up to 5 more words of keystream may follow
    output logic            valid_o,
    output logic            last_o,         // of a round
    output logic [ROWS-1:0] keystream_o
);
  localparam int STEPS = N / ROWS, BLOCKS = (M + ROWS - 1) / ROWS, LEAF = ROWS >> LEVELS;
  localparam int CODE_BITS = K * $clog2(N), OUTPUT_BITS = N - M - CODE_BITS;
  typedef logic [$clog2(STEPS)-1:0] step_t;
  localparam step_t FIRST = step_t'(OUTPUT_BITS / ROWS), LAST = step_t'((OUTPUT_BITS - 1) / ROWS);
  typedef struct packed {logic valid, state, keystream, last;} tag_t;

  step_t step, step_d1;
  logic making_state, first, start, complete;
  logic [$clog2(WARM_UP+1)-1:0] warming;
  tag_t tag;
  tag_t [4:1] tag_d;

  assign first = making_state && step == FIRST;
  assign start = making_state ? !first || complete : !hold_i;
  assign tag = '{
          valid: start,
          state: making_state,
          keystream: start && !making_state && warming == 0,
          last: !making_state && step == LAST
      };

  always_ff @(posedge clk_i) begin
    if (start) begin
      step <= tag.last ? FIRST : step + 1'b1;
      if (tag.last || &step && making_state) making_state <= !making_state;
      if (tag.last && warming != 0) warming <= warming - 1'b1;
    end
    step_d1 <= step;
    tag_d   <= {tag_d[3:1], tag};
    if (restart_i) begin
      {step, making_state, tag_d} <= {FIRST, 1'b1, $bits(tag_d)'(0)};
      warming <= warm_up_i ? $bits(warming)'(WARM_UP) : '0;
    end
  end

  logic [BLOCKS*(2*LEAF-1)*3**LEVELS-1:0] key;
  logic [BLOCKS*LEAF*3**LEVELS-1:0] v;
  logic [CODE_BITS-1:0] code;
  logic [ROWS-1:0] product, noise, y, earlier_y, state_word;
  logic earlier_is_state, write_state;

  firekite_key #(.STEPS(STEPS), .ROWS(ROWS), .LEVELS(LEVELS), .BLOCKS(BLOCKS), .KEY_RAM(KEY_RAM)) key_store (
      .clk_i, .restart_i, .write_i(write_key_i), .word_i, .step_i(step), .key_o(key)
  );
  firekite_state #(.M(M), .CODE_BITS(CODE_BITS), .ROWS(ROWS), .LEVELS(LEVELS)) state (
      .clk_i, .restart_i, .write_i(write_state), .word_i(state_word), .complete_o(complete),
      .advance_i(first && complete), .code_o(code), .v_o(v)
  );
  firekite_product #(.ROWS(ROWS), .LEVELS(LEVELS), .BLOCKS(BLOCKS)) multiplier (
      .clk_i, .key_i(key), .v_i(v), .product_o(product)
  );
  firekite_noise #(.N(N), .K(K), .ROWS(ROWS)) decoder (.clk_i, .code_i(code), .step_i(step_d1), .noise_o(noise));

  // The state may start inside a step, so each of its words is cut from two. The last is cut when keystream follows.
  always_ff @(posedge clk_i) begin
    y <= product ^ noise;
    if (tag_d[4].valid) {earlier_y, earlier_is_state} <= {y, tag_d[4].state};
    state_word  <= write_state_i ? word_i : ROWS'({y, earlier_y} >> OUTPUT_BITS % ROWS);
    write_state <= write_state_i || tag_d[4].valid && earlier_is_state;
    if (restart_i) {earlier_is_state, write_state} <= '0;
  end
  assign {keystream_o, valid_o, last_o} = {y, tag_d[4].keystream, tag_d[4].last};
endmodule
