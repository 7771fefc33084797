// Holds the key, and gives the split matrix blocks of a step. Latency: 2 cycles.
//
// The key arrives as words 0, 1, ... of q, continued past its end by its start. Step s needs words s to s + BLOCKS,
// so bank i holds word s + i at address s. With KEY_RAM the words are split once, on their way into block RAM.
// Without it they are kept whole in LUT RAM, and split in every cycle.
module firekite_key #(
    parameter  int STEPS   = 32,
    parameter  int ROWS    = 128,
    parameter  int LEVELS  = 4,
    parameter  int BLOCKS  = 4,
    parameter  bit KEY_RAM = 0,
    localparam int SPLIT   = (2 * (ROWS >> LEVELS) - 1) * 3 ** LEVELS
) (
    input  logic                         clk_i,
    input  logic                         restart_i,  // the next word is word 0
    input  logic                         write_i,
    input  logic [             ROWS-1:0] word_i,
    input  logic [    $clog2(STEPS)-1:0] step_i,
    output logic [BLOCKS-1:0][SPLIT-1:0] key_o
);
  localparam int STEP_BITS = $clog2(STEPS);
  // Bank i is i words behind bank 0. A word before its first wraps to an address that is written again later.
  logic [STEP_BITS:0] written;
  logic [BLOCKS:0] write;
  logic [BLOCKS:0][STEP_BITS-1:0] address;

  always_ff @(posedge clk_i) written <= restart_i ? '0 : written + (STEP_BITS + 1)'(write_i);
  for (genvar i = 0; i <= BLOCKS; i++) begin : g_address
    assign write[i]   = write_i && 32'(written) < STEPS + i;
    assign address[i] = STEP_BITS'(written) - STEP_BITS'(i);
  end

  if (KEY_RAM) begin : g_block_ram
    logic [ROWS-1:0] previous;
    logic [SPLIT-1:0] split;
    logic [STEP_BITS-1:0] step_d1;
    logic unused;  // a block is complete with its second word, so the banks are 1 to BLOCKS

    assign unused = ^{write[0], address[0]};
    always_ff @(posedge clk_i) begin
      if (write_i) previous <= word_i;
      step_d1 <= step_i;
    end
    firekite_split_key #(.ROWS(ROWS), .LEVELS(LEVELS), .BLOCKS(1)) splitter (
        .window_i({word_i[ROWS-2:0], previous}), .leaves_o(split)
    );
    for (genvar i = 0; i < BLOCKS; i++) begin : g_bank
      logic [SPLIT-1:0] bank[STEPS];
      always_ff @(posedge clk_i) begin
        if (write[i+1]) bank[address[i+1]] <= split;
        key_o[i] <= bank[step_d1];
      end
    end
  end else begin : g_lut_ram
    logic [(BLOCKS+1)*ROWS-2:0] window, window_d1;
    logic [BLOCKS-1:0][SPLIT-1:0] split;

    for (genvar i = 0; i <= BLOCKS; i++) begin : g_bank
      localparam int WIDTH = i < BLOCKS ? ROWS : ROWS - 1;
      lut_ram #(.WIDTH(WIDTH), .DEPTH(STEPS)) bank (
          .clk_i, .write_i(write[i]), .write_at_i(address[i]), .word_i(word_i[WIDTH-1:0]),
          .read_at_i(step_i), .word_o(window[i*ROWS+:WIDTH])
      );
    end
    firekite_split_key #(.ROWS(ROWS), .LEVELS(LEVELS), .BLOCKS(BLOCKS)) splitter (
        .window_i(window_d1), .leaves_o(split)
    );
    always_ff @(posedge clk_i) {key_o, window_d1} <= {split, window};
  end
endmodule
