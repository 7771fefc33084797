// A butterfly that can change direction in any cycle, and shows its product. With w = w_i / RADIX mod q:
//
//   forward   product = b w         top = a + product   bottom = a - product
//   inverse   product = (b - a) w   top = a + b         bottom = product
//
// In and out: below q. Latency: PRODUCT_LATENCY and BUTTERFLY_LATENCY.
module kyber_encaps_butterfly
  import kyber_field_pkg::*;
  import kyber_encaps_pkg::*;
(
    input  logic     clk_i,
    input  logic     inverse_i,
    input  residue_t a_i,
    input  residue_t b_i,
    input  residue_t w_i,
    output residue_t product_o,
    output residue_t top_o,
    output residue_t bottom_o
);
  (* keep *) residue_t factor, w;  // or Yosys may move their adders into the DSP block, where they would not wrap
  residue_t a;
  logic inverse;
  logic [PRODUCT_LATENCY-1:0][12:0] waiting;

  kyber_multiplier multiplier (
      .clk_i,
      .a_i(factor),
      .b_i(w),
      .product_o
  );

  assign {inverse, a} = waiting[PRODUCT_LATENCY-1];

  always_ff @(posedge clk_i) begin
    factor <= subtract(b_i, inverse_i ? a_i : '0);
    w <= w_i;
    waiting <= {waiting[PRODUCT_LATENCY-2:0], inverse_i, add(a_i, inverse_i ? b_i : '0)};
    top_o <= add(a, inverse ? '0 : product_o);
    bottom_o <= inverse ? product_o : subtract(a, product_o);
  end
endmodule
