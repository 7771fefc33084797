// Queues 128-bit words from a stream, and writes them to memory, BUS bits at a time.
module dma_writer #(
    parameter int BUS          = 128,
    parameter int ADDRESS_BITS = 16,
    parameter int DEPTH        = 32
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  logic                    start_i,
    input  logic [ADDRESS_BITS-1:0] destination_i,
    input  logic                    store_i,        // allows writes
    output logic [ $clog2(DEPTH):0] level_o,
    output logic                    stored_o,       // a word's last write is accepted in this cycle
    output logic                    ended_o,        // the stream's last word has come

    output logic                    write_o,
    output logic [ADDRESS_BITS+3:0] address_o,
    output logic [         BUS-1:0] data_o,
    input  logic                    wait_i,

    input  logic [127:0] s_axis_tdata,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic         s_axis_tlast
);
  logic [127:0] word;

  assign s_axis_tready = 32'(level_o) < DEPTH;
  assign write_o = store_i && level_o != 0;
  assign stored_o = write_o && !wait_i && 4'(address_o[3:0] + 4'(BUS / 8)) == 0;
  assign data_o = word[32'(address_o[3:0])/(BUS/8)*BUS+:BUS];

  word_queue #(.WIDTH(128), .DEPTH(DEPTH)) queue (
      .clk_i, .clear_i(rst_i), .push_i(s_axis_tvalid && s_axis_tready), .word_i(s_axis_tdata), .pop_i(stored_o),
      .word_o(word), .level_o
  );

  always_ff @(posedge clk_i) begin
    if (write_o && !wait_i) address_o <= address_o + (ADDRESS_BITS + 4)'(BUS / 8);
    if (s_axis_tvalid && s_axis_tready && s_axis_tlast) ended_o <= 1;
    if (start_i) {address_o, ended_o} <= {destination_i, 4'b0, 1'b0};
    if (rst_i) ended_o <= 1;
  end
endmodule
