// AES-128 encryption in CBC mode, the sequential design of Section 5.2: a block in 10 cycles.
module aes_cbc (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic [127:0] s_axis_tdata,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic         s_axis_tlast,
    output logic [127:0] m_axis_tdata,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic         m_axis_tlast
);
  logic take, message, loading, loading_iv, idle, finishing, chained;
  logic [127:0] key, iv;

  assign s_axis_tready = idle && (!m_axis_tvalid || m_axis_tready);
  assign take = s_axis_tvalid && s_axis_tready;

  aes_commands commands (
      .clk_i, .rst_i, .word_i(s_axis_tdata), .take_i(take), .last_i(s_axis_tlast),
      .message_o(message), .loading_o(loading), .iv_o(loading_iv), .key_o(key)
  );
  aes_lanes #(.LANES(1)) cipher (
      .clk_i, .stop_i(rst_i), .key_i(key), .start_i(take && message),
      .blocks_i(s_axis_tdata ^ (chained ? m_axis_tdata : iv)), .idle_o(idle), .last_o(finishing),
      .blocks_o(m_axis_tdata)
  );

  always_ff @(posedge clk_i) begin
    if (loading_iv) iv <= s_axis_tdata;
    if (loading) chained <= 0;
    if (take && message) {chained, m_axis_tlast} <= {1'b1, s_axis_tlast};
    m_axis_tvalid <= !rst_i && (finishing || m_axis_tvalid && !m_axis_tready);
  end
endmodule
