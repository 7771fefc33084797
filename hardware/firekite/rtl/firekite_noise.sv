// ROWS bits of e (Algorithm 1, line 2). Latency: 2 cycles.
//
// The bits form a grid. An index lights one column, and one line if it lies in this step, so each bit is an OR of K
// products. That takes the same time whatever the indices are, and a repeated index counts once.
module firekite_noise #(
    parameter int N    = 4096,
    parameter int K    = 64,
    parameter int ROWS = 128
) (
    input  logic                        clk_i,
    input  logic [K-1:0][$clog2(N)-1:0] code_i,  // as in the state: an index has its highest bit first
    input  logic [  $clog2(N/ROWS)-1:0] step_i,
    output logic [            ROWS-1:0] noise_o
);
  localparam int LINE_BITS = $clog2(ROWS) / 2, COLUMN_BITS = $clog2(ROWS) - LINE_BITS;
  localparam int LINES = 1 << LINE_BITS, COLUMNS = 1 << COLUMN_BITS;
  typedef struct packed {
    logic [$clog2(N/ROWS)-1:0] step;
    logic [LINE_BITS-1:0] line;
    logic [COLUMN_BITS-1:0] column;
  } index_t;
  logic [K-1:0][LINES-1:0] line;
  logic [K-1:0][COLUMNS-1:0] column;
  logic [K-1:0][LINES-1:0][COLUMNS-1:0] on_line, on_column;

  always_ff @(posedge clk_i)
    for (int j = 0; j < K; j++) begin
      automatic index_t index = {<<{code_i[j]}};
      line[j]   <= index.step == step_i ? LINES'(1) << index.line : '0;
      column[j] <= COLUMNS'(1) << index.column;
    end

  always_comb
    for (int j = 0; j < K; j++) begin
      for (int l = 0; l < LINES; l++) on_line[j][l] = {COLUMNS{line[j][l]}};
      on_column[j] = {LINES{column[j]}};
    end
  firekite_dot #(.LANES(ROWS), .TERMS(K), .UNION(1)) dot (.clk_i, .a_i(on_line), .b_i(on_column), .sum_o(noise_o));
endmodule
