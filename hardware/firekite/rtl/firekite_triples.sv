// Three products and their sum fill a 6-input LUT. As a module of its own, this is mapped to exactly that.
module firekite_triples #(
    parameter int LANES = 8,
    parameter bit UNION = 0   // OR in place of XOR
) (
    input  logic [2:0][LANES-1:0] a_i,
    input  logic [2:0][LANES-1:0] b_i,
    output logic      [LANES-1:0] sum_o
);
  logic [2:0][LANES-1:0] products;

  assign products = a_i & b_i;
  assign sum_o = UNION ? products[0] | products[1] | products[2] : products[0] ^ products[1] ^ products[2];
endmodule
