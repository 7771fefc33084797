// One round of FIPS 197, Section 5.1. Byte i of a block is bits 8i to 8i + 7: row i mod 4 of column i / 4.
// The pragmas make Verilator compile it once for all lanes.
module aes_round (
    input  logic [127:0] block_i  /* verilator public_flat_rd */,
    input  logic [127:0] key_i    /* verilator public_flat_rd */,
    input  logic         last_i   /* verilator public_flat_rd */,  // leaves out MixColumns
    output logic [127:0] block_o
);
  /* verilator no_inline_module */
  logic [127:0] shifted, mixed;

  for (genvar i = 0; i < 16; i++) begin : g_byte
    localparam int COLUMN = i / 4 * 4;
    logic [7:0] doubled;

    aes_sbox sbox (.byte_i(block_i[8*(5*i%16)+:8]), .byte_o(shifted[8*i+:8]));
    // 2 a + 3 b + c + d = 2 (a + b) + b + c + d
    assign doubled = shifted[8*i+:8] ^ shifted[8*(COLUMN+(i+1)%4)+:8];
    assign mixed[8*i+:8] = (doubled << 1) ^ (doubled[7] ? 8'h1b : 8'h00) ^ shifted[8*(COLUMN+(i+1)%4)+:8]
        ^ shifted[8*(COLUMN+(i+2)%4)+:8] ^ shifted[8*(COLUMN+(i+3)%4)+:8];
  end
  assign block_o = (last_i ? shifted : mixed) ^ key_i;
endmodule
