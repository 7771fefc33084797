// Answers each word with the sum of its job's words so far, DELAY cycles later. A word's top byte can plant a bug.
module summer #(
    parameter int DELAY = 9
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
  localparam logic [7:0] REVERSED = 1, DEAF = 2, UNRESET = 3, STUCK = 4;

  logic [31:0] sum;
  logic [7:0] bug;
  logic [3:0] left;
  logic busy;

  assign s_axis_tready = !busy;
  assign m_axis_tvalid = busy && left == 0 && bug != STUCK;
  assign m_axis_tdata  = bug == REVERSED ? {sum[7:0], sum[15:8], sum[23:16], sum[31:24]} : sum;

  always_ff @(posedge clk_i) begin
    if (left != 0) left <= left - 1;
    if (s_axis_tvalid && !busy) begin
      {sum, left, busy} <= {sum + 32'(s_axis_tdata[23:0]), 4'(DELAY - 1), 1'b1};
      {bug, m_axis_tlast} <= {s_axis_tdata[31:24], s_axis_tlast};
    end
    if (m_axis_tvalid && (m_axis_tready || bug == DEAF)) begin
      busy <= 0;
      if (m_axis_tlast) sum <= 0;
    end
    if (rst_i) begin
      busy <= 0;
      if (bug != UNRESET) sum <= 0;
    end
  end
endmodule
