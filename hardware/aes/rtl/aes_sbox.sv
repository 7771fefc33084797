// The S-box as a lookup table, as in the paper.
module aes_sbox (
    input  logic [7:0] byte_i,
    output logic [7:0] byte_o
);
  assign byte_o = aes_pkg::TABLE[8*byte_i+:8];
endmodule
