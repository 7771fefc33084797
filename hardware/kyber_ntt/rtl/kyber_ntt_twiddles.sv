// The twiddle of one pair of words in kyber_ntt's order, times 2^12. Latency: 2 cycles.
module kyber_ntt_twiddles
  import kyber_field_pkg::*;
(
    input  logic       clk_i,
    input  logic       inverse_i,
    input  logic [2:0] layer_i,    // 0 to 6, in the order in which they run
    input  logic [5:0] pair_i,     // the position of the pair's first word
    output residue_t   twiddle_o
);
  // zeta^e for the forward direction, and then zeta^-e / 2.
  (* rom_style = "logic" *) residue_t powers[256];
  initial
    for (int e = 0; e < 128; e++) begin
      powers[e] = scaled_root(RADIX, 8'(e));
      powers[128+e] = scaled_root(RADIX / 2, 8'(-e));
    end

  // FIPS 203 takes zeta^BitRev7(k), where k is a one and then the number of the block. Forward, that number is in the
  // position's low bits. The inverse stores its words in bit-reversed order, so it is in the high bits, reversed.
  logic [6:0] marker, below, k, reversed_k, exponent;
  assign marker = 7'd1 << layer_i;
  assign below = ~(7'h7f << layer_i);
  assign k = marker | {1'b0, pair_i} & below;
  assign reversed_k = {<<{k}};

  always_ff @(posedge clk_i) begin
    exponent  <= inverse_i ? marker | {pair_i, 1'b0} & ~below : reversed_k;
    twiddle_o <= powers[{inverse_i, exponent}];
  end
endmodule
