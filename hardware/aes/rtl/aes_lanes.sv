// Encrypts LANES blocks side by side in 10 cycles, a round in each. They share a key schedule that keeps pace.
module aes_lanes #(
    parameter int LANES = 1
) (
    input  logic                 clk_i,
    input  logic                 stop_i,
    input  logic [        127:0] key_i,
    input  logic                 start_i,   // only while idle_o
    input  logic [128*LANES-1:0] blocks_i,
    output logic                 idle_o,
    output logic                 last_o,    // blocks_o has the result from the next cycle until the next start
    output logic [128*LANES-1:0] blocks_o
);
  logic [7:0] constant;  // of this round, which also counts the rounds
  logic [127:0] round_key, earlier_key, key;
  logic [31:0] substituted;

  assign idle_o = constant == 8'h01;
  assign last_o = constant == 8'h36;

  assign key = idle_o ? key_i : earlier_key;
  for (genvar i = 0; i < 4; i++) begin : g_key
    aes_sbox sbox (.byte_i(key[96+8*((i+1)%4)+:8]), .byte_o(substituted[8*i+:8]));
  end
  assign round_key = key ^ (key << 32) ^ (key << 64) ^ (key << 96) ^ {4{substituted ^ 32'(constant)}};

  always_ff @(posedge clk_i) begin
    earlier_key <= round_key;
    if (start_i || !idle_o) constant <= (constant << 1) ^ (constant[7] ? 8'h1b : 8'h00);
    if (stop_i || last_o) constant <= 8'h01;
  end

  for (genvar l = 0; l < LANES; l++) begin : g_lane
    logic [127:0] state, next_state;

    aes_round round (
        .block_i(idle_o ? blocks_i[128*l+:128] ^ key_i : state), .key_i(round_key), .last_i(last_o),
        .block_o(next_state)
    );
    always_ff @(posedge clk_i) if (start_i || !idle_o) state <= next_state;
    assign blocks_o[128*l+:128] = state;
  end
endmodule
