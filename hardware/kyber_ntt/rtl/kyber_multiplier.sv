// a b / 2^12 mod q, with one DSP block. In and out: below q. Latency: 5 cycles.
//
// 16 * 208 = q - 1, so (16 h + l) / 16 = h - 208 l mod q. Three such steps need only adders and a table of 16 entries.
module kyber_multiplier
  import kyber_field_pkg::*;
(
    input  logic     clk_i,
    input  residue_t a_i,
    input  residue_t b_i,
    output residue_t product_o
);
  // Not an indexed array: Yosys would take that for a ROM, and move it in front of the register that addresses it.
  function automatic logic [11:0] times_208(input logic [3:0] digit);
    logic [11:0] multiple = '0;
    for (int i = 0; i < 16; i++) multiple |= digit == 4'(i) ? 12'(i * (Q / 16)) : '0;
    return multiple;
  endfunction

  logic [23:0] whole;  // 0 to (q - 1)^2
  logic signed [20:0] over_16;  // -3120 to 692224
  logic signed [16:0] over_256;  // -3315 to 43264
  logic signed [12:0] over_4096;  // -3328 to 2704

  always_ff @(posedge clk_i) begin
    whole <= a_i * b_i;
    over_16 <= 21'(whole[23:4]) - 21'(times_208(whole[3:0]));
    over_256 <= over_16[20:4] - 17'(times_208(over_16[3:0]));
    over_4096 <= over_256[16:4] - 13'(times_208(over_256[3:0]));
    product_o <= lift(over_4096);
  end
endmodule
