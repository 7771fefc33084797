// Joins the rounds' blocks into one stream of bits, where a block's last word has only SHORT of them. Latency: 1 cycle.
module firekite_packer #(
    parameter int ROWS  = 128,
    parameter int SHORT = 104   // from 1 to ROWS - 1
) (
    input  logic            clk_i,
    input  logic            restart_i,
    input  logic            valid_i,
    input  logic            last_i,
    input  logic [ROWS-1:0] word_i,
    output logic            valid_o,
    output logic [ROWS-1:0] word_o
);
  // The number of bits held is a multiple of 2^GRAIN, which shortens the shifter.
  localparam int GRAIN = $clog2(SHORT & -SHORT), FILL_BITS = $clog2(ROWS) - GRAIN;
  logic [FILL_BITS-1:0] fill, next_fill;
  logic [ROWS-1:0] word, held, low, high;
  logic full;

  assign word = last_i ? ROWS'(word_i[SHORT-1:0]) : word_i;
  assign {high, low} = (2 * ROWS)'(word) << ($clog2(ROWS)'(fill) << GRAIN) | (2 * ROWS)'(held);
  assign {full, next_fill} = last_i ? {1'b0, fill} + (FILL_BITS + 1)'(SHORT >> GRAIN) : {1'b1, fill};

  always_ff @(posedge clk_i) begin
    if (valid_i) {held, fill} <= {full ? high : low, next_fill};
    {word_o, valid_o} <= {low, valid_i && full};
    if (restart_i) {held, fill, valid_o} <= '0;
  end
endmodule
