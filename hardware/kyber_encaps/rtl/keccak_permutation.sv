// The state of Keccak-f[1600] (FIPS 202, Section 3), with one round a cycle.
//
// In a cycle it is cleared, takes a round, or has one lane XORed in; a lane is read meanwhile, with a latency of
// 1 cycle. The 24 rounds of a permutation must be consecutive, and a cycle without a round must come before them.
module keccak_permutation (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        round_i,
    input  logic        absorb_i,
    input  logic [ 4:0] lane_i,    // x + 5 y, below RATE_LANES
    input  logic [63:0] data_i,
    output logic [63:0] data_o
);
  localparam int RATE_LANES = 21;  // SHAKE128's, the widest

  // Algorithm 2: the offsets of rho, by lane.
  function automatic logic [24:0][5:0] rho_offsets();
    int x = 1, y = 0;
    rho_offsets = '0;
    for (int t = 0; t < 24; t++) begin
      int next_y = (2 * x + 3 * y) % 5;
      rho_offsets[x+5*y] = 6'((t + 1) * (t + 2) / 2);
      x = y;
      y = next_y;
    end
  endfunction
  localparam logic [24:0][5:0] RHO = rho_offsets();

  function automatic logic [63:0] rotated(input logic [63:0] lane, input int by);
    return lane << by | lane >> (64 - by);
  endfunction

  // Algorithms 5 and 6: seven steps of a shift register give a round's constant.
  logic [7:0] lfsr, next_lfsr;
  logic [63:0] round_constant;
  always_comb begin
    next_lfsr = lfsr;
    round_constant = '0;
    for (int j = 0; j < 7; j++) begin
      round_constant[(1<<j)-1] = next_lfsr[0];
      next_lfsr = next_lfsr << 1 ^ (next_lfsr[7] ? 8'h71 : '0);
    end
  end
  always_ff @(posedge clk_i) lfsr <= round_i ? next_lfsr : 8'd1;

  logic [63:0] state[25], parity[5], mixed[25];

  for (genvar x = 0; x < 5; x++) begin : g_column
    assign parity[x] = state[x] ^ state[x+5] ^ state[x+10] ^ state[x+15] ^ state[x+20];

    for (genvar y = 0; y < 5; y++) begin : g_lane
      localparam int LANE = x + 5 * y;
      logic [63:0] theta, chi, lane;

      assign theta = lane ^ parity[(x+4)%5] ^ rotated(parity[(x+1)%5], 1);
      assign mixed[y+5*((2*x+3*y)%5)] = rotated(theta, int'(RHO[LANE]));  // rho and pi
      assign chi = mixed[LANE] ^ ~mixed[(x+1)%5+5*y] & mixed[(x+2)%5+5*y] ^ (LANE == 0 ? round_constant : '0);

      // Chi and the absorption are six inputs together, which one LUT can hold; the flip-flop's controls do the rest.
      always_ff @(posedge clk_i)
        if (clear_i) lane <= '0;
        else if (round_i || LANE < RATE_LANES && absorb_i && lane_i == 5'(LANE))
          lane <= round_i || LANE >= RATE_LANES ? chi : lane ^ data_i;
      assign state[LANE] = lane;
    end
  end

  logic [63:0] rate[RATE_LANES];
  assign rate = state[0:RATE_LANES-1];
  always_ff @(posedge clk_i) data_o <= rate[lane_i];
endmodule
