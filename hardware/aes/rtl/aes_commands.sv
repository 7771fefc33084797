// Reads the commands on the input stream. They have the Firekite core's codes; 1 and 2 both load the IV or counter.
module aes_commands (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic [127:0] word_i,
    input  logic         take_i,
    input  logic         last_i,
    output logic         message_o,  // the input is now a message
    output logic         loading_o,  // or a key or an IV
    output logic         iv_o,
    output logic [127:0] key_o
);
  localparam logic [1:0] KEY = 0, MESSAGE = 3;
  logic [1:0] code;
  logic payload;

  assign message_o = payload && code == MESSAGE;
  assign loading_o = payload && code != MESSAGE;
  assign iv_o = loading_o && code != KEY;

  always_ff @(posedge clk_i) begin
    if (take_i) begin
      if (!payload) code <= word_i[1:0];
      if (payload && code == KEY) key_o <= word_i;
      payload <= !payload || message_o && !last_i;
    end
    if (rst_i) payload <= 0;
  end
endmodule
