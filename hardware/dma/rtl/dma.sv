// Feeds a cipher from memory and stores its answer (Section 5.2). A job is any commands, and then one message.
//
// With DUAL_PORT, words go to the cipher as they arrive, and reads and writes overlap. Without it the work is not
// pipelined: a batch is read, then encrypted, then written, so read_o and write_o are never high together.
module dma #(
    parameter int BUS          = 128,  // 32, 64 or 128
    parameter int DUAL_PORT    = 1,
    parameter int ADDRESS_BITS = 16
) (
    input logic clk_i,
    input logic rst_i,

    // Addresses and lengths here count 128-bit words.
    input  logic                    start_i,          // only while idle_o
    input  logic [ADDRESS_BITS-1:0] source_i,
    input  logic [ADDRESS_BITS-1:0] destination_i,
    input  logic [ADDRESS_BITS-1:0] words_i,          // to read
    input  logic [ADDRESS_BITS-1:0] command_words_i,  // the first of them, which get no answer; fewer than words_i
    input  logic [             5:0] batch_i,          // from 1 to 32, and steady during a job; for a single port
    output logic                    idle_o,

    // Byte addresses. A request stays until its wait is low. Reads are answered in order, after any delay.
    output logic                    read_o,
    output logic [ADDRESS_BITS+3:0] read_address_o,
    input  logic                    read_wait_i,
    input  logic [         BUS-1:0] read_data_i,
    input  logic                    read_valid_i,
    output logic                    write_o,
    output logic [ADDRESS_BITS+3:0] write_address_o,
    output logic [         BUS-1:0] write_data_o,
    input  logic                    write_wait_i,

    output logic [127:0] m_axis_tdata,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic         m_axis_tlast,
    input  logic [127:0] s_axis_tdata,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic         s_axis_tlast
);
  localparam int DEPTH = 32;
  logic fetch, fetched, more, landed, encrypt, store, stored, ended;
  logic [5:0] answers;

  dma_reader #(.BUS(BUS), .ADDRESS_BITS(ADDRESS_BITS), .DEPTH(DEPTH)) reader (
      .clk_i, .rst_i, .start_i, .source_i, .words_i, .fetch_i(fetch), .fetched_o(fetched), .more_o(more),
      .landed_o(landed), .read_o, .address_o(read_address_o), .wait_i(read_wait_i), .data_i(read_data_i),
      .data_valid_i(read_valid_i), .release_i(encrypt), .m_axis_tdata, .m_axis_tvalid, .m_axis_tready, .m_axis_tlast
  );
  dma_writer #(.BUS(BUS), .ADDRESS_BITS(ADDRESS_BITS), .DEPTH(DEPTH)) writer (
      .clk_i, .rst_i, .start_i, .destination_i, .store_i(store), .level_o(answers), .stored_o(stored),
      .ended_o(ended), .write_o, .address_o(write_address_o), .data_o(write_data_o), .wait_i(write_wait_i),
      .s_axis_tdata, .s_axis_tvalid, .s_axis_tready, .s_axis_tlast
  );
  assign idle_o = ended && answers == 0;

  if (DUAL_PORT != 0) begin : g_pipelined
    logic unused;
    assign {fetch, encrypt, store} = '1;
    assign unused = ^{command_words_i, batch_i, fetched, more, landed, stored};
  end else begin : g_batches
    enum logic [1:0] {READ, ENCRYPT, WRITE} phase;
    logic [ADDRESS_BITS-1:0] commands;  // still to be read
    logic [5:0] batched, due;  // the words read in this batch, and those of them that get an answer

    assign {fetch, encrypt, store} = {phase == READ, phase == ENCRYPT && landed, phase == WRITE};
    always_ff @(posedge clk_i) begin
      if (fetched) begin
        batched <= batched + 1'b1;
        if (commands != 0) commands <= commands - 1'b1;
        else due <= due + 1'b1;
      end
      case (phase)
        READ:    if (fetched && batched + 1'b1 == batch_i || !more && batched != 0) phase <= ENCRYPT;
        ENCRYPT: if (landed && !m_axis_tvalid && answers == due) phase <= WRITE;
        default: if (answers == 6'(stored)) {phase, batched, due} <= {READ, 12'b0};
      endcase
      if (start_i) commands <= command_words_i;
      if (rst_i) {phase, batched, due} <= {READ, 12'b0};
    end
  end
endmodule
