// In each lane, the sum of TERMS products. Latency: 1 cycle. Most of the core's logic is here.
module firekite_dot #(
    parameter int LANES = 8,
    parameter int TERMS = 32,
    parameter bit UNION = 0    // OR in place of XOR
) (
    input  logic                        clk_i,
    input  logic [TERMS-1:0][LANES-1:0] a_i,
    input  logic [TERMS-1:0][LANES-1:0] b_i,
    output logic            [LANES-1:0] sum_o
);
  localparam int TRIPLES = (TERMS + 2) / 3;
  logic [TRIPLES-1:0][LANES-1:0] partial;
  logic [LANES-1:0] sum;

  for (genvar t = 0; t < TRIPLES; t++) begin : g_tile
    localparam int USED = TERMS - 3 * t < 3 ? TERMS - 3 * t : 3;
    firekite_triples #(.LANES(LANES), .UNION(UNION)) tile (
        .a_i((3 * LANES)'(a_i[3*t+:USED])), .b_i((3 * LANES)'(b_i[3*t+:USED])), .sum_o(partial[t])
    );
  end
  firekite_sum #(.LANES(LANES), .TERMS(TRIPLES), .UNION(UNION)) tree (.terms_i(partial), .sum_o(sum));

  always_ff @(posedge clk_i) sum_o <= sum;
endmodule
