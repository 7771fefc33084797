// Eight polynomials, of which four pairs are read and four written in a cycle. Latency of a read: 1 cycle.
//
// Access c is to pairs 4 c to 4 c + 3, or if it is spread, to pairs 2 c, 2 c + 1, 2 c + 64 and 2 c + 65.
// Pair p lies in bank {p[6] ^ p[1], p[0]} at p / 4, so that either kind of access meets each bank once.
module kyber_encaps_work_memory
  import kyber_encaps_pkg::*;
(
    input  logic        clk_i,
    input  logic  [2:0] read_poly_i,
    input  logic  [4:0] read_index_i,
    input  logic        read_spread_i,
    output pair_t [3:0] pairs_o,
    input  logic  [2:0] write_poly_i,
    input  logic  [4:0] write_index_i,
    input  logic        write_spread_i,
    input  logic  [3:0] write_i,
    input  pair_t [3:0] pairs_i
);
  function automatic logic [4:0] address(input logic upper_bank, input logic [4:0] index, input logic spread);
    return spread ? {upper_bank ^ index[0], index[4:1]} : index;
  endfunction

  pair_t [3:0] read;
  logic read_swapped, write_swapped;  // whether the first two pairs are in the upper banks

  assign write_swapped = write_spread_i ? write_index_i[0] : write_index_i[4];
  always_ff @(posedge clk_i) read_swapped <= read_spread_i ? read_index_i[0] : read_index_i[4];
  assign pairs_o = read_swapped ? {read[1:0], read[3:2]} : read;

  for (genvar bank = 0; bank < 4; bank++) begin : g_bank
    (* no_rw_check *) logic [$bits(pair_t)-1:0] pairs[256];
    always_ff @(posedge clk_i) begin
      if (write_swapped ? write_i[bank^2] : write_i[bank])
        pairs[{write_poly_i, address(bank>=2, write_index_i, write_spread_i)}] <=
            write_swapped ? pairs_i[bank^2] : pairs_i[bank];
      read[bank] <= pairs[{read_poly_i, address(bank>=2, read_index_i, read_spread_i)}];
    end
  end
endmodule
