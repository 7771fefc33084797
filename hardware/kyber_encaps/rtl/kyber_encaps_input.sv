// Takes one frame, ek || m, and then nothing until it is reset. Latency: 1 cycle.
module kyber_encaps_input
  import kyber_encaps_pkg::*;
(
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic        [31:0] s_axis_tdata,
    input  logic               s_axis_tvalid,
    output logic               s_axis_tready,
    input  logic               s_axis_tlast,
    output logic        [31:0] word_o,
    output logic               word_valid_o,
    output candidates_t        t_o,            // four coefficients of the key
    output logic               t_valid_o,
    input  logic               bad_modulus_i,  // settled long before the frame ends, since rho and m follow t
    output logic               accepted_o,     // for one cycle, with the last word
    output refusal_t           refusal_o       // likewise
);
  logic [8:0] count;  // stops at INPUT_WORDS
  logic [1:0] phase;  // three words hold two groups of four coefficients
  logic closed, take, room;

  assign s_axis_tready = !closed && !rst_i;
  assign take = s_axis_tvalid && s_axis_tready;
  assign room = count != 9'(INPUT_WORDS);

  always_ff @(posedge clk_i) begin
    word_valid_o <= take && room;
    t_valid_o <= take && phase != 0 && count < 9'(T_WORDS);
    accepted_o <= 1'b0;
    refusal_o <= NOT_REFUSED;

    if (take) begin
      word_o <= s_axis_tdata;
      t_o <= phase[0] ? {s_axis_tdata[15:0], word_o} : {s_axis_tdata, word_o[31:16]};
      count <= count + 9'(room);
      phase <= phase[1] ? '0 : phase + 1;
      closed <= s_axis_tlast;
      if (s_axis_tlast) begin
        if (count != 9'(INPUT_WORDS - 1)) refusal_o <= WRONG_LENGTH;
        else if (bad_modulus_i) refusal_o <= BAD_MODULUS;
        else accepted_o <= 1'b1;
      end
    end

    if (rst_i) {count, phase, closed} <= '0;
  end
endmodule
