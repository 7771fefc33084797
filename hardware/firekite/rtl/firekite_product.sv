// ROWS bits of M^T v. They follow the operands by one clock edge, and have no register of their own.
//
// M^T[j][i] = q[i + j], so each ROWS x ROWS block is a Hankel matrix, and three half-size products do for four:
//
//     | H0 H1 | | v0 |   | (H0 + H1) v0 + H1 (v0 + v1) |
//     | H1 H2 | | v1 | = | (H1 + H2) v1 + H1 (v0 + v1) |
//
// LEVELS such steps leave 3^LEVELS small products, which lie side by side in the last dimension of each array.
// The blocks are added before the halves are joined, so that joining is paid for once.
module firekite_product #(
    parameter  int ROWS   = 128,
    parameter  int LEVELS = 4,
    parameter  int BLOCKS = 4,
    localparam int LEAF   = ROWS >> LEVELS,
    localparam int LEAVES = 3 ** LEVELS
) (
    input  logic                                      clk_i,
    input  logic [BLOCKS-1:0][2*LEAF-2:0][LEAVES-1:0] key_i,
    input  logic [BLOCKS-1:0][  LEAF-1:0][LEAVES-1:0] v_i,
    output logic [  ROWS-1:0]                         product_o
);
  logic [BLOCKS*LEAF-1:0][LEAF*LEAVES-1:0] columns, factors;
  logic [LEAF*LEAVES-1:0] leaves;

  always_comb
    for (int t = 0; t < BLOCKS * LEAF; t++) begin
      columns[t] = key_i[t/LEAF][t%LEAF+:LEAF];
      factors[t] = {LEAF{v_i[t/LEAF][t%LEAF]}};
    end
  firekite_dot #(.LANES(LEAF * LEAVES), .TERMS(BLOCKS * LEAF)) dot (
      .clk_i, .a_i(columns), .b_i(factors), .sum_o(leaves)
  );

  for (genvar l = 0; l <= LEVELS; l++) begin : g_level
    localparam int SIZE = LEAF << l, WIDTH = 3 ** (LEVELS - l);
    logic [SIZE-1:0][WIDTH-1:0] y;

    if (l == 0) begin : g_leaves
      assign y = leaves;
    end else begin : g_join
      logic [SIZE/2-1:0][2:0][WIDTH-1:0] parts;
      assign parts = g_level[l-1].y;
      always_comb
        for (int x = 0; x < SIZE / 2; x++) begin
          y[x] = parts[x][0] ^ parts[x][1];
          y[x+SIZE/2] = parts[x][2] ^ parts[x][1];
        end
    end
  end
  assign product_o = g_level[LEVELS].y;
endmodule
