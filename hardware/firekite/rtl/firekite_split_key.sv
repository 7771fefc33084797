// The key's side of the splitting (see firekite_product), for the blocks that a window of the key spans.
module firekite_split_key #(
    parameter  int ROWS   = 128,
    parameter  int LEVELS = 4,
    parameter  int BLOCKS = 4,
    localparam int LEAF   = ROWS >> LEVELS
) (
    input  logic [(BLOCKS+1)*ROWS-2:0]                   window_i,
    output logic [BLOCKS-1:0][2*LEAF-2:0][3**LEVELS-1:0] leaves_o
);
  for (genvar b = 0; b < BLOCKS; b++) begin : g_block
    for (genvar l = 0; l <= LEVELS; l++) begin : g_level
      localparam int SIZE = ROWS >> l;
      logic [2*SIZE-2:0][3**l-1:0] h;  // the antidiagonals of 3^l matrices

      if (l == 0) begin : g_whole
        assign h = window_i[b*ROWS+:2*ROWS-1];
      end else begin : g_split
        logic [2*SIZE-2:0][3**(l-1)-1:0] h0, h1, h2;
        assign h0 = g_level[l-1].h[0+:2*SIZE-1];
        assign h1 = g_level[l-1].h[SIZE+:2*SIZE-1];
        assign h2 = g_level[l-1].h[2*SIZE+:2*SIZE-1];
        always_comb for (int x = 0; x < 2 * SIZE - 1; x++) h[x] = {h1[x] ^ h2[x], h1[x], h0[x] ^ h1[x]};
      end
    end
    assign leaves_o[b] = g_level[LEVELS].h;
  end
endmodule
