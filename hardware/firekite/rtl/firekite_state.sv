// The state w = v || c_e, twice: that of the round under way, and the next, which arrives a word at a time.
// A word of v is split as it arrives, so one splitter serves all blocks.
module firekite_state #(
    parameter  int M         = 512,
    parameter  int CODE_BITS = 768,
    parameter  int ROWS      = 128,
    parameter  int LEVELS    = 4,
    localparam int BLOCKS    = (M + ROWS - 1) / ROWS,
    localparam int SPLIT     = (ROWS >> LEVELS) * 3 ** LEVELS
) (
    input  logic                         clk_i,
    input  logic                         restart_i,
    input  logic                         write_i,
    input  logic [             ROWS-1:0] word_i,
    output logic                         complete_o,  // the next state has arrived
    input  logic                         advance_i,   // code_o follows in 1 cycle, and v_o in 2
    output logic [        CODE_BITS-1:0] code_o,
    output logic [BLOCKS-1:0][SPLIT-1:0] v_o
);
  localparam int WORDS = (M + CODE_BITS + ROWS - 1) / ROWS;
  localparam logic [ROWS-1:0] END_OF_V = {ROWS{1'b1}} >> (BLOCKS * ROWS - M);
  logic [WORDS:0] due;  // one-hot
  logic [SPLIT-1:0] split;
  logic [BLOCKS-1:0][SPLIT-1:0] next_v;
  logic [CODE_BITS-1:0] next_code;
  logic advance_d1;

  firekite_split_vector #(.ROWS(ROWS), .LEVELS(LEVELS)) splitter (
      .block_i(due[BLOCKS-1] ? word_i & END_OF_V : word_i), .leaves_o(split)
  );
  assign complete_o = due[WORDS];

  for (genvar w = M / ROWS; w < WORDS; w++) begin : g_code
    localparam int FROM = w * ROWS > M ? w * ROWS : M, TO = w + 1 < WORDS ? (w + 1) * ROWS : M + CODE_BITS;
    always_ff @(posedge clk_i) if (due[w]) next_code[FROM-M+:TO-FROM] <= word_i[FROM%ROWS+:TO-FROM];
  end

  always_ff @(posedge clk_i) begin
    if (write_i) due <= due << 1;
    if (restart_i || advance_i) due <= 1;
    // A register follows word_i for as long as it is due, so it keeps the word that came with write_i.
    for (int b = 0; b < BLOCKS; b++) if (due[b]) next_v[b] <= split;
    advance_d1 <= advance_i;
    if (advance_i) code_o <= next_code;
    if (advance_d1) v_o <= next_v;
  end
endmodule
