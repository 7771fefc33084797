// First in, first out. The user watches level_o: never push when it is DEPTH, nor pop when it is 0.
module word_queue #(
    parameter int WIDTH = 128,
    parameter int DEPTH = 32    // a power of two
) (
    input  logic                   clk_i,
    input  logic                   clear_i,
    input  logic                   push_i,
    input  logic [      WIDTH-1:0] word_i,
    input  logic                   pop_i,
    output logic [      WIDTH-1:0] word_o,
    output logic [$clog2(DEPTH):0] level_o
);
  logic [$clog2(DEPTH)-1:0] head, tail;

  lut_ram #(.WIDTH(WIDTH), .DEPTH(DEPTH)) ram (
      .clk_i, .write_i(push_i), .write_at_i(tail), .word_i, .read_at_i(head), .word_o
  );

  always_ff @(posedge clk_i) begin
    if (push_i) tail <= tail + 1'b1;
    if (pop_i) head <= head + 1'b1;
    if (push_i != pop_i) level_o <= push_i ? level_o + 1'b1 : level_o - 1'b1;
    if (clear_i) {head, tail, level_o} <= '0;
  end
endmodule
