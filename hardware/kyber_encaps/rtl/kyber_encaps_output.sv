// Holds the whole answer, so that back-pressure never reaches the arithmetic.
module kyber_encaps_output
  import kyber_encaps_pkg::*;
(
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic     [31:0] word_i,
    input  logic            word_valid_i,
    input  refusal_t        refusal_i,
    output logic     [31:0] m_axis_tdata,
    output logic            m_axis_tvalid,
    input  logic            m_axis_tready,
    output logic            m_axis_tlast
);
  logic [31:0] words[512];
  logic [8:0] written, read;
  logic refusing, refused, writing, advance;

  assign refusing = refusal_i != NOT_REFUSED;
  assign writing  = word_valid_i || refusing;
  assign advance  = !m_axis_tvalid || m_axis_tready;

  always_ff @(posedge clk_i) begin
    if (writing) words[written] <= refusing ? 32'(refusal_i) : word_i;
    if (advance && read != written) m_axis_tdata <= words[read];
  end

  always_ff @(posedge clk_i) begin
    written <= written + 9'(writing);
    refused <= refused || refusing;
    if (advance) begin
      m_axis_tvalid <= read != written;
      m_axis_tlast <= refused || read == 9'(OUTPUT_WORDS - 1);
      read <= read + 9'(read != written);
    end
    if (rst_i) {written, read, refused, m_axis_tvalid} <= '0;
  end
endmodule
