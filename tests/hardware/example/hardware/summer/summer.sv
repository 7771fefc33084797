// Answers each word with the sum of its job's words so far, DELAY cycles later. FAULT plants a bug.
module summer #(
    parameter int DELAY = 9,
    parameter int FAULT = 0
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic [31:0] s_axis_tdata,
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic        s_axis_tlast,
    output logic [31:0] m_axis_tdata,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic        m_axis_tlast
);
  logic [31:0] sum;
  if (FAULT == 3) begin : g_power_up
    initial sum = 0;
  end
  logic [ 3:0] left;
  logic        busy;

  assign s_axis_tready = !busy;
  assign m_axis_tvalid = busy && left == 0;
  assign m_axis_tdata  = FAULT == 1 ? {sum[7:0], sum[15:8], sum[23:16], sum[31:24]} : sum;  // the byte order reversed

  always_ff @(posedge clk_i) begin
    if (left != 0) left <= left - 1;
    if (s_axis_tvalid && !busy) begin
      {sum, left, busy, m_axis_tlast} <= {sum + s_axis_tdata, 4'(DELAY - 1), 1'b1, s_axis_tlast};
    end
    if (m_axis_tvalid && (m_axis_tready || FAULT == 2)) begin  // deaf to back-pressure
      busy <= 0;
      if (m_axis_tlast) sum <= 0;
    end
    if (rst_i) begin
      busy <= 0;
      if (FAULT != 3) sum <= 0;  // a reset leaves the sum
    end
  end
endmodule
