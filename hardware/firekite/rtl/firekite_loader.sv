// Reads the commands on the input stream, and turns a key, a nonce or a state into words for firekite_rounds.
module firekite_loader #(
    parameter int M    = 512,
    parameter int N    = 4096,
    parameter int K    = 64,
    parameter int B    = 4099,
    parameter int ROWS = 128
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic [ROWS-1:0] word_i,
    input  logic            valid_i,
    output logic            ready_o,        // never for a message's words
    output logic            message_o,      // the input is now a message
    input  logic            message_ends_i,
    output logic            restart_o,
    output logic            warm_up_o,
    output logic            write_key_o,
    output logic            write_state_o,
    output logic [ROWS-1:0] word_o
);
  localparam int LOG_N = $clog2(N), STATE_BITS = M + K * LOG_N, STEPS = N / ROWS;
  localparam int KEY_WORDS = (B + ROWS - 1) / ROWS, BLOCKS = (M + ROWS - 1) / ROWS;
  localparam int STATE_WORDS = (STATE_BITS + ROWS - 1) / ROWS;
  localparam logic [ROWS-1:0] END_OF_NONCE = {ROWS{1'b1}} >> (BLOCKS * ROWS - M);
  // The first four are the commands' codes. In the last two phases the words come from within.
  typedef enum logic [2:0] {KEY, NONCE, STATE, MESSAGE, COMMAND, KEY_WRAP, INDICES} phase_t;
  typedef logic [$clog2(KEY_WORDS)-1:0] count_t;

  phase_t phase;
  count_t count;
  logic moves;
  logic [BLOCKS*ROWS-1:0] wrap;  // q[(n + x) mod b], which follows the key's first n bits
  logic [K-1:0][LOG_N-1:0] first_code;  // C_0 of Section 3.3
  logic [STATE_WORDS-1:0][ROWS-1:0] around_nonce;
  logic [ROWS-1:0] indices;

  for (genvar j = 0; j < K; j++) begin : g_index
    localparam logic [LOG_N-1:0] INDEX = LOG_N'(N - STATE_BITS + j);
    assign first_code[j] = {<<{INDEX}};
  end
  assign around_nonce = (STATE_WORDS * ROWS)'({first_code, M'(0)});
  always_comb begin  // around_nonce[count], which Yosys would put in block RAM
    indices = '0;
    for (int w = 0; w < STATE_WORDS; w++) indices |= around_nonce[w] & {ROWS{count == count_t'(w)}};
  end

  assign message_o = phase == MESSAGE;
  assign ready_o = phase inside {KEY, NONCE, STATE, COMMAND};
  assign moves = ready_o ? valid_i : !message_o;

  always_ff @(posedge clk_i) begin
    if (phase == KEY)
      for (int x = 0; x < BLOCKS * ROWS; x++)
        if (count == count_t'((N + x) % B / ROWS)) wrap[x] <= word_i[(N+x)%B%ROWS];

    case (phase)
      NONCE:    word_o <= (count == count_t'(BLOCKS - 1) ? word_i & END_OF_NONCE : word_i) | indices;
      INDICES:  word_o <= indices;
      KEY_WRAP: word_o <= wrap[count*ROWS+:ROWS];
      default:  word_o <= word_i;
    endcase
    write_key_o <= moves && (phase == KEY && count < count_t'(STEPS) || phase == KEY_WRAP);
    write_state_o <= moves && phase inside {NONCE, STATE, INDICES};
    restart_o <= moves && phase == COMMAND && phase_t'({1'b0, word_i[1:0]}) != MESSAGE;
    warm_up_o <= phase_t'({1'b0, word_i[1:0]}) == NONCE;

    if (message_ends_i) phase <= COMMAND;
    if (moves) begin
      count <= count + 1'b1;
      case (phase)
        COMMAND:  {phase, count} <= {1'b0, word_i[1:0], count_t'(0)};
        KEY:      if (count == count_t'(KEY_WORDS - 1)) {phase, count} <= {KEY_WRAP, count_t'(0)};
        KEY_WRAP: if (count == count_t'(BLOCKS - 1)) phase <= COMMAND;
        default: begin
          if (phase == NONCE && count == count_t'(BLOCKS - 1)) phase <= INDICES;
          if (count == count_t'(STATE_WORDS - 1)) phase <= COMMAND;
        end
      endcase
    end
    if (rst_i) {phase, restart_o} <= {COMMAND, 1'b1};
  end
endmodule
