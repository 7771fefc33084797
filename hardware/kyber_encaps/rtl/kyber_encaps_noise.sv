// The PRF's output for y, e1 and e2, as it is: a byte is a pair of coefficients. Latency of a read: 1 cycle.
module kyber_encaps_noise (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic [63:0]      lane_i,
    input  logic             valid_i,
    output logic [ 2:0]      polys_o,   // that are complete
    input  logic [ 2:0]      poly_i,
    input  logic [ 4:0]      pair_i,
    output logic [ 3:0][7:0] pairs_o    // pair_i of each quarter of the polynomial
);
  logic [3:0] next_lane;
  always_ff @(posedge clk_i) {polys_o, next_lane} <= rst_i ? '0 : {polys_o, next_lane} + 7'(valid_i);

  for (genvar quarter = 0; quarter < 4; quarter++) begin : g_quarter
    logic [7:0][7:0] lanes[32];
    always_ff @(posedge clk_i) begin
      if (valid_i && next_lane[3:2] == 2'(quarter)) lanes[{polys_o, next_lane[1:0]}] <= lane_i;
      pairs_o[quarter] <= lanes[{poly_i, pair_i[4:3]}][pair_i[2:0]];
    end
  end
endmodule
