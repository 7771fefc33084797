// Reads 128-bit words from memory, BUS bits at a time, and queues them for a stream.
module dma_reader #(
    parameter int BUS          = 128,
    parameter int ADDRESS_BITS = 16,
    parameter int DEPTH        = 32
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  logic                    start_i,
    input  logic [ADDRESS_BITS-1:0] source_i,
    input  logic [ADDRESS_BITS-1:0] words_i,
    input  logic                    fetch_i,    // allows reads
    output logic                    fetched_o,  // a word's last read is accepted in this cycle
    output logic                    more_o,     // some reads are still to be made
    output logic                    landed_o,   // no read is in flight

    output logic                    read_o,
    output logic [ADDRESS_BITS+3:0] address_o,
    input  logic                    wait_i,
    input  logic [         BUS-1:0] data_i,
    input  logic                    data_valid_i,

    input  logic         release_i,  // allows the stream to move
    output logic [127:0] m_axis_tdata,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic         m_axis_tlast
);
  localparam logic [3:0] BYTES = 4'(BUS / 8);  // modulo a word
  logic [ADDRESS_BITS-1:0] to_fetch, to_send;
  logic [$clog2(DEPTH):0] level, booked;  // booked: queued or in flight, since the memory's answers cannot be held up
  logic [3:0] arrived;
  logic [127:0] word;
  logic sent;

  assign more_o = to_fetch != 0;
  assign read_o = fetch_i && more_o && 32'(booked) < DEPTH;
  assign fetched_o = read_o && !wait_i && 4'(address_o[3:0] + BYTES) == 0;
  assign landed_o = booked == level;
  assign m_axis_tvalid = release_i && level != 0;
  assign m_axis_tlast = to_send == 1;
  assign sent = m_axis_tvalid && m_axis_tready;

  if (BUS == 128) begin : g_whole
    assign word = data_i;
  end else begin : g_gather
    logic [127-BUS:0] earlier;
    assign word = {data_i, earlier};
    always_ff @(posedge clk_i) if (data_valid_i) earlier <= word[127:BUS];
  end
  word_queue #(.WIDTH(128), .DEPTH(DEPTH)) queue (
      .clk_i, .clear_i(rst_i), .push_i(data_valid_i && 4'(arrived + BYTES) == 0), .word_i(word), .pop_i(sent),
      .word_o(m_axis_tdata), .level_o(level)
  );

  always_ff @(posedge clk_i) begin
    if (read_o && !wait_i) address_o <= address_o + (ADDRESS_BITS + 4)'(BUS / 8);
    if (data_valid_i) arrived <= arrived + BYTES;
    if (fetched_o) to_fetch <= to_fetch - 1'b1;
    if (sent) to_send <= to_send - 1'b1;
    if (fetched_o != sent) booked <= sent ? booked - 1'b1 : booked + 1'b1;
    if (start_i) {address_o, to_fetch, to_send} <= {source_i, 4'b0, words_i, words_i};
    if (rst_i) {to_fetch, booked, arrived} <= '0;
  end
endmodule
