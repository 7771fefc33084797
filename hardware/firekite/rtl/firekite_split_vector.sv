// The vector's side of the splitting (see firekite_product), for one block of v.
module firekite_split_vector #(
    parameter int ROWS   = 128,
    parameter int LEVELS = 4
) (
    input  logic [ROWS-1:0]                          block_i,
    output logic [(ROWS>>LEVELS)-1:0][3**LEVELS-1:0] leaves_o
);
  for (genvar l = 0; l <= LEVELS; l++) begin : g_level
    localparam int SIZE = ROWS >> l;
    logic [SIZE-1:0][3**l-1:0] v;

    if (l == 0) begin : g_whole
      assign v = block_i;
    end else begin : g_split
      logic [SIZE-1:0][3**(l-1)-1:0] v0, v1;
      assign {v1, v0} = g_level[l-1].v;
      always_comb for (int x = 0; x < SIZE; x++) v[x] = {v1[x], v0[x] ^ v1[x], v0[x]};
    end
  end
  assign leaves_o = g_level[LEVELS].v;
endmodule
