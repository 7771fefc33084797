// Every DMA of Figure 5 and every cipher, so that one build serves all its systems. Three inputs pick a pair.
// With a BUS other than 0, it holds only that DMA, and AES-CBC.
module dma_systems #(
    parameter int BUS       = 0,
    parameter int DUAL_PORT = 0
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic [  7:0] bus_i,
    input  logic         dual_port_i,
    input  logic [  1:0] cipher_i,     // CBC, CTR on 4 lanes, CTR on 32, Firekite
    input  logic         start_i,
    input  logic [ 15:0] source_i,
    input  logic [ 15:0] destination_i,
    input  logic [ 15:0] words_i,
    input  logic [ 15:0] command_words_i,
    input  logic [  5:0] batch_i,
    output logic         idle_o,
    output logic         read_o,
    output logic [ 19:0] read_address_o,
    input  logic         read_wait_i,
    input  logic [127:0] read_data_i,
    input  logic         read_valid_i,
    output logic         write_o,
    output logic [ 19:0] write_address_o,
    output logic [127:0] write_data_o,
    input  logic         write_wait_i
);
  // What one side drives, of both streams.
  typedef struct packed {
    logic [127:0] data;
    logic valid, last, ready;
  } side_t;
  typedef struct packed {
    logic [127:0] data;
    logic [19:0]  read_address, write_address;
    logic idle, read, write;
  } port_t;

  side_t dmas[6], ciphers[4], plain, answer;
  port_t ports[6];
  logic [2:0] chosen;

  assign chosen = (dual_port_i ? 3'd3 : 3'd0) + 3'(bus_i >> 6);
  assign plain = dmas[chosen];
  assign answer = ciphers[cipher_i];
  assign {write_data_o, read_address_o, write_address_o, idle_o, read_o, write_o} = ports[chosen];

  for (genvar d = 0; d < 6; d++) begin : g_dma
    localparam int BITS = 32 << d % 3;
    if (BUS == 0 || BUS == BITS && DUAL_PORT == d / 3) begin : g_present
      dma #(.BUS(BITS), .DUAL_PORT(d / 3)) unit (
          .clk_i(clk_i && chosen == d), .rst_i, .start_i, .source_i, .destination_i, .words_i, .command_words_i,
          .batch_i, .idle_o(ports[d].idle), .read_o(ports[d].read), .read_address_o(ports[d].read_address),
          .read_wait_i, .read_data_i(read_data_i[BITS-1:0]), .read_valid_i, .write_o(ports[d].write),
          .write_address_o(ports[d].write_address), .write_data_o(ports[d].data[BITS-1:0]), .write_wait_i,
          .m_axis_tdata(dmas[d].data), .m_axis_tvalid(dmas[d].valid), .m_axis_tlast(dmas[d].last),
          .m_axis_tready(answer.ready), .s_axis_tdata(answer.data), .s_axis_tvalid(answer.valid),
          .s_axis_tlast(answer.last), .s_axis_tready(dmas[d].ready)
      );
    end
  end

  // Only the chosen cipher has a clock, so the others cost the simulation nothing.
  for (genvar c = 0; c < (BUS == 0 ? 4 : 1); c++) begin : g_cipher
    logic clock, s_axis_tvalid, s_axis_tready, s_axis_tlast, m_axis_tvalid, m_axis_tready, m_axis_tlast;
    logic [127:0] s_axis_tdata, m_axis_tdata;

    assign clock = clk_i && cipher_i == c;
    assign {s_axis_tdata, s_axis_tvalid, s_axis_tlast, m_axis_tready} = plain;
    assign ciphers[c] = {m_axis_tdata, m_axis_tvalid, m_axis_tlast, s_axis_tready};
    case (c)
      0: begin : g_cbc
        aes_cbc unit (.clk_i(clock), .*);
      end
      1, 2: begin : g_ctr
        aes_ctr #(.LANES(c == 1 ? 4 : 32)) unit (.clk_i(clock), .*);
      end
      default: begin : g_firekite
        firekite unit (.clk_i(clock), .*);  // its defaults are the set of Section 5.2
      end
    endcase
  end
endmodule
