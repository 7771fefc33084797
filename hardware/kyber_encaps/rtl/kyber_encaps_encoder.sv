// Turns each row into words of the ciphertext, a pair a cycle: adds the noise and the message, compresses and packs.
//
// It starts as soon as the last inverse layer does, and cannot overtake it, since that layer never waits.
module kyber_encaps_encoder
  import kyber_encaps_pkg::*;
(
    input  logic              clk_i,
    input  logic              rst_i,
    input  pair_t [ 3:0]      row_i,              // a spread access
    input  logic  [ 4:0]      row_index_i,
    input  logic              row_valid_i,
    input  logic  [63:0]      message_i,
    input  logic  [ 1:0]      message_index_i,
    input  logic              message_valid_i,
    output logic              busy_o,             // it reads the noise
    output logic  [ 2:0]      noise_poly_o,
    output logic  [ 4:0]      noise_pair_o,
    input  logic  [ 3:0][7:0] noise_i,
    output logic  [31:0]      word_o,
    output logic              word_valid_o
);
  logic [3:0][$bits(pair_t)-1:0] row[32];
  logic [31:0][1:0] message[4];
  logic [1:0] poly;
  logic [6:0] pair;

  always_ff @(posedge clk_i) begin
    if (row_valid_i) row[row_index_i] <= row_i;
    if (message_valid_i) message[message_index_i] <= message_i;

    busy_o <= !rst_i && (row_valid_i || busy_o && pair != '1);
    {poly, pair} <= rst_i ? '0 : {poly, pair} + 9'(busy_o);
  end

  assign noise_poly_o = 3'(K) + 3'(poly);
  assign noise_pair_o = pair[4:0];

  pair_t coefficients;
  logic [1:0] message_bits, quarter;
  logic [3:1] valid, is_v;
  logic [1:0][DU-1:0] compressed;

  always_ff @(posedge clk_i) begin
    coefficients <= row[pair[5:1]][{pair[6], pair[0]}];
    message_bits <= message[pair[6:5]][pair[4:0]];
    quarter <= pair[6:5];
    valid <= rst_i ? '0 : {valid[2:1], busy_o};
    is_v <= {is_v[2:1], poly == 2'(K)};
  end

  for (genvar i = 0; i < 2; i++) begin : g_coefficient
    kyber_encaps_compress compress (
        .clk_i,
        .x_i(coefficients[i]),
        .noise_i(noise_i[quarter][4*i+:4]),
        .is_v_i(is_v[1]),
        .message_i(message_bits[i]),
        .compressed_o(compressed[i])
    );
  end

  // A pair is five nibbles of u or two of v. The newest are shifted in at the top, and a word is cut from below them.
  logic [47:0] recent;
  logic [2:0] spare;  // nibbles that no word has taken
  logic word_complete;

  always_ff @(posedge clk_i) begin
    word_complete <= 1'b0;
    if (valid[3]) begin
      if (is_v[3]) recent <= {compressed[1][DU-1-:DV], compressed[0][DU-1-:DV], recent[47:2*DV]};
      else recent <= {compressed, recent[47:2*DU]};
      {word_complete, spare} <= 4'(spare) + 4'(is_v[3] ? DV / 2 : DU / 2);
    end
    unique case (spare)
      0: word_o <= recent[47:16];
      1: word_o <= recent[43:12];
      2: word_o <= recent[39:8];
      3: word_o <= recent[35:4];
      default: word_o <= recent[31:0];
    endcase
    word_valid_o <= word_complete;
    if (rst_i) {spare, word_complete, word_valid_o} <= '0;
  end
endmodule
