// Layer 0 of the transform of y, by table: a butterfly's two inputs have only five values each. Combinational.
//
// The table also holds the two constant factors of the whole computation: the inverse transform's 1/128, and the
// RADIX that the multiplier takes from a product with the matrix.
module kyber_encaps_first_layer
  import kyber_field_pkg::*;
  import kyber_encaps_pkg::*;
(
    input  logic  [1:0][7:0] noise_i,  // pairs j and j + 64, as the PRF gave them
    output pair_t [1:0]      pairs_o   // the top and the bottom of their butterfly
);
  function automatic logic [15:0][2:0] binomials();
    for (int bits = 0; bits < 16; bits++) binomials[bits] = 3'(binomial(4'(bits)));
  endfunction

  function automatic residue_t [63:0] butterflies(input int sign);
    for (int i = 0; i < 64; i++) begin
      int a = int'($signed(i[2:0])), b = int'($signed(i[5:3]));
      butterflies[i] = residue_t'((RADIX / 128 * (a + Q) + int'(scaled_root(RADIX / 128, 64)) * (sign * b + Q)) % Q);
    end
  endfunction

  localparam logic [15:0][2:0] BINOMIAL = binomials();
  localparam residue_t [63:0] TOP = butterflies(1), BOTTOM = butterflies(-1);

  for (genvar i = 0; i < 2; i++) begin : g_coefficient
    logic [5:0] inputs;
    assign inputs = {BINOMIAL[noise_i[1][4*i+:4]], BINOMIAL[noise_i[0][4*i+:4]]};
    assign pairs_o[0][i] = TOP[inputs];
    assign pairs_o[1][i] = BOTTOM[inputs];
  end
endmodule
