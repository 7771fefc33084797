// Adds vectors six at a time, so that each level of the tree is one LUT deep and wastes no input.
module firekite_sum #(
    parameter int LANES = 8,
    parameter int TERMS = 11,
    parameter bit UNION = 0    // OR in place of XOR
) (
    input  logic [TERMS-1:0][LANES-1:0] terms_i,
    output logic            [LANES-1:0] sum_o
);
  if (TERMS <= 6) begin : g_leaf
    always_comb begin
      sum_o = terms_i[0];
      for (int t = 1; t < TERMS; t++) sum_o = UNION ? sum_o | terms_i[t] : sum_o ^ terms_i[t];
    end
  end else begin : g_tree
    localparam int SIXES = TERMS / 6, REST = TERMS % 6;
    logic [SIXES+REST-1:0][LANES-1:0] fewer;

    firekite_sum #(.LANES(SIXES * LANES), .TERMS(6), .UNION(UNION)) level (
        .terms_i(terms_i[6*SIXES-1:0]), .sum_o(fewer[SIXES-1:0])
    );
    if (REST > 0) begin : g_rest
      assign fewer[SIXES+:REST] = terms_i[6*SIXES+:REST];
    end
    firekite_sum #(.LANES(LANES), .TERMS(SIXES + REST), .UNION(UNION)) above (.terms_i(fewer), .sum_o);
  end
endmodule
