// A memory that is read without a clock, which no block RAM can do.
module lut_ram #(
    parameter int WIDTH = 128,
    parameter int DEPTH = 32
) (
    input  logic                     clk_i,
    input  logic                     write_i,
    input  logic [$clog2(DEPTH)-1:0] write_at_i,
    input  logic [        WIDTH-1:0] word_i,
    input  logic [$clog2(DEPTH)-1:0] read_at_i,
    output logic [        WIDTH-1:0] word_o
);
  logic [WIDTH-1:0] words[DEPTH];

  always_ff @(posedge clk_i) if (write_i) words[write_at_i] <= word_i;
  assign word_o = words[read_at_i];
endmodule
