// One butterfly of either direction. With w = twiddle_i / 2^12 mod q:
//
//   forward (Cooley-Tukey)      top = a + b w        bottom = a - b w
//   inverse (Gentleman-Sande)   top = (a + b) / 2    bottom = (a - b) w
//
// Seven halvings make the inverse transform's 1/128, if its twiddles are halved too.
// In and out: below q. Latency: 9 cycles. twiddle_i comes 2 cycles after a_i and b_i. inverse_i is held throughout.
module kyber_butterfly
  import kyber_field_pkg::*;
(
    input  logic     clk_i,
    input  logic     inverse_i,
    input  residue_t a_i,
    input  residue_t b_i,
    input  residue_t twiddle_i,
    output residue_t top_o,
    output residue_t bottom_o
);
  localparam int WAIT = MULTIPLIER_LATENCY - 1;  // for the product

  logic [12:0] difference;
  // Kept, or Yosys 0.69 moves lift() into the DSP48E1's wider pre-adder, where its sum no longer wraps around.
  (* keep *) residue_t factor;
  residue_t product;
  always_ff @(posedge clk_i) begin
    difference <= 13'(b_i) - (inverse_i ? 13'(a_i) : '0);
    factor <= lift(difference);
  end

  kyber_multiplier multiplier (
      .clk_i,
      .a_i(factor),
      .b_i(twiddle_i),
      .product_o(product)
  );

  // The forward direction halves a + a, which spares a multiplexer.
  logic [12:0] sum, half;  // half is below q in the forward direction, and below 3 q / 2 in the inverse
  logic [WAIT-1:0][12:0] waiting;
  logic [12:0] half_less_q, minuend;
  always_ff @(posedge clk_i) begin
    sum <= 13'(a_i) + 13'(inverse_i ? b_i : a_i);
    half <= (sum >> 1) + (sum[0] ? 13'((Q + 1) / 2) : '0);
    waiting <= {waiting[WAIT-2:0], half};
    half_less_q <= waiting[WAIT-1] - 13'(Q);
    minuend <= inverse_i ? '0 : waiting[WAIT-1];
  end

  logic [12:0] top, bottom;  // from -q to q - 1
  always_ff @(posedge clk_i) begin
    top <= half_less_q + (inverse_i ? '0 : 13'(product));
    bottom <= minuend - 13'(product);
    top_o <= lift(top);
    bottom_o <= lift(bottom);
  end
endmodule
