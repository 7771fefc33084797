// Runs the hashes one after another on one Keccak state, from the hash memory to their sinks.
//
// The controller issues a command a cycle. The state obeys it 2 cycles later, when the memory's lane is there, and a
// squeezed lane comes out after 3. A digest has four lanes or more, so it is stored before the next hash can read it.
module kyber_encaps_sponge
  import kyber_encaps_pkg::*;
#(
    parameter int ROUND3 = 0
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    // The hash memory.
    input  lane_address_t        appended_i,
    output lane_address_t        address_o,
    input  logic          [63:0] lane_i,
    // The sampler.
    output logic                 new_entry_o,
    input  logic                 entry_full_i,
    // What is squeezed.
    output logic                 valid_o,
    output sink_t                sink_o,
    output lane_address_t        destination_o,
    output logic          [63:0] lane_o,
    output logic          [31:0] word_o,
    output candidates_t          candidates_o
);
  typedef enum logic [2:0] {
    CLEAR,
    ABSORB,
    SUFFIX,
    PAD,
    PERMUTE,
    SQUEEZE,
    IDLE
  } action_t;

  logic [4:0] step, lane, beat;
  hash_t next_hash, hash;
  action_t state, after_permutation;
  logic waiting, absorbed, lane_used_up;

  kyber_encaps_hashes #(.ROUND3(ROUND3)) hashes (
      .step_i(step),
      .hash_o(next_hash)
  );

  assign address_o = hash.address;
  assign absorbed = address_o == hash.last;
  assign new_entry_o = state == PAD;

  always_comb begin
    waiting = 1'b0;
    if (state == ABSORB) waiting = address_o >= appended_i;
    // Nothing is squeezed before the job is accepted, and the shared key comes after the whole ciphertext.
    if (state == SQUEEZE)
      waiting = appended_i < 9'(hash.sink == TO_OUTPUT ? AT_CIPHERTEXT + CIPHERTEXT_WORDS / 2 : AT_CIPHERTEXT);

    unique case (hash.sink)
      TO_MATRIX: lane_used_up = beat[1:0] != 2;  // four beats to three lanes
      TO_OUTPUT: lane_used_up = beat[0];
      default:   lane_used_up = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!waiting)
      unique case (state)
        CLEAR: begin
          hash <= next_hash;
          step <= step + 1;
          {lane, beat} <= '0;
          state <= ABSORB;
        end
        ABSORB: begin
          hash.address <= hash.address + 1;
          lane <= lane + 1;
          after_permutation <= absorbed ? SUFFIX : ABSORB;
          if (lane == hash.last_lane) state <= PERMUTE;
          else if (absorbed) state <= SUFFIX;
        end
        SUFFIX: begin
          lane  <= hash.last_lane;
          state <= PAD;
        end
        PAD: begin
          hash.address <= hash.destination;
          after_permutation <= SQUEEZE;
          state <= PERMUTE;
        end
        PERMUTE: begin
          lane <= '0;
          beat <= beat == 23 ? '0 : beat + 1;
          if (beat == 23) state <= after_permutation;
        end
        SQUEEZE: begin
          hash.address <= hash.address + 1;
          lane <= lane + 5'(lane_used_up);
          beat <= beat == hash.last_beat ? '0 : beat + 1;
          if (beat == hash.last_beat) state <= hash.sink == TO_MATRIX ? PERMUTE : hash.sink == TO_OUTPUT ? IDLE : CLEAR;
        end
        default: ;
      endcase

    // Rejection sampling takes as many blocks as it needs.
    if (hash.sink == TO_MATRIX && entry_full_i && (state == PERMUTE || state == SQUEEZE)) state <= CLEAR;

    if (rst_i) begin
      step  <= '0;
      state <= CLEAR;
    end
  end

  typedef struct packed {
    sink_t         sink;
    lane_address_t address;
    logic [1:0]    phase;
  } delivery_t;

  action_t action_d1;
  delivery_t delivery_d1, delivery_d2;
  logic [4:0] lane_d1, lane_d2;
  logic [1:0] phase;
  logic [63:0] absorbing;
  logic [47:0] previous;  // the top of the lane before
  logic clear_d2, round_d2, absorb_d2, squeeze_d2;

  always_ff @(posedge clk_i) begin
    action_d1 <= waiting || rst_i ? IDLE : state;
    clear_d2 <= action_d1 == CLEAR;
    round_d2 <= action_d1 == PERMUTE;
    absorb_d2 <= action_d1 == ABSORB || action_d1 == SUFFIX || action_d1 == PAD;
    squeeze_d2 <= action_d1 == SQUEEZE && !rst_i;
    valid_o <= squeeze_d2 && !rst_i;

    {lane_d1, lane_d2} <= {lane, lane_d1};
    {delivery_d1, delivery_d2} <= {hash.sink, address_o, beat[1:0], delivery_d1};
    {sink_o, destination_o, phase} <= delivery_d2;
    absorbing <= action_d1 == ABSORB ? lane_i : action_d1 == SUFFIX ? 64'(hash.suffix) : 64'd1 << 63;
    previous <= lane_o[63:16];
  end

  keccak_permutation keccak (
      .clk_i,
      .clear_i (clear_d2),
      .round_i (round_d2),
      .absorb_i(absorb_d2),
      .lane_i  (lane_d2),
      .data_i  (absorbing),
      .data_o  (lane_o)
  );

  assign word_o = lane_o[32*phase[0]+:32];
  always_comb
    unique case (phase)
      0: candidates_o = lane_o[47:0];
      1: candidates_o = {lane_o[31:0], previous[47:32]};
      2: candidates_o = {lane_o[15:0], previous[47:16]};
      3: candidates_o = previous;
    endcase
endmodule
