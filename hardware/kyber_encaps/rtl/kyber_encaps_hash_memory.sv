// All that is hashed. Words are appended (the input, later the ciphertext); digests are written by the lane, at times
// when no word comes. Latency of a read: 1 cycle.
module kyber_encaps_hash_memory
  import kyber_encaps_pkg::*;
(
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic          [31:0] word_i,
    input  logic                 word_valid_i,
    input  logic                 accepted_i,        // the next word is the ciphertext's first
    output lane_address_t        appended_o,        // no lane below this one waits for a word
    input  logic          [63:0] digest_i,
    input  logic                 digest_valid_i,
    input  lane_address_t        digest_address_i,
    input  lane_address_t        address_i,
    output logic          [63:0] lane_o
);
  logic next_half;
  always_ff @(posedge clk_i)
    if (rst_i) {appended_o, next_half} <= 10'(2 * AT_KEY);
    else if (accepted_i) {appended_o, next_half} <= 10'(2 * AT_CIPHERTEXT);
    else if (word_valid_i) {appended_o, next_half} <= {appended_o, next_half} + 1;

  for (genvar half = 0; half < 2; half++) begin : g_half
    (* no_rw_check *) logic [31:0] words[512];
    always_ff @(posedge clk_i) begin
      if (digest_valid_i || word_valid_i && next_half == 1'(half))
        words[digest_valid_i?digest_address_i : appended_o] <= digest_valid_i ? digest_i[32*half+:32] : word_i;
      lane_o[32*half+:32] <= words[address_i];
    end
  end
endmodule
