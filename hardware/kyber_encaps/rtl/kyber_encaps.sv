// Encapsulation of ML-KEM-768 (FIPS 203, Algorithm 17) or, with ROUND3, of Kyber-768.
//
// A job is a frame of 304 words, ek || m, and its answer a frame of 280, c || K; the first byte is a word's lowest.
// A job that is refused is answered by one word, a refusal_t. The next job is taken when the answer has left.
module kyber_encaps
  import kyber_encaps_pkg::*;
#(
    parameter int ROUND3 = 0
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
  // Every job starts from a reset.
  logic answered, restart;
  always_ff @(posedge clk_i) answered <= m_axis_tvalid && m_axis_tready && m_axis_tlast;
  assign restart = rst_i || answered;

  logic [31:0] input_word, ciphertext_word, secret_word, hashed_word;
  logic input_valid, ciphertext_valid, t_valid, bad_modulus, accepted;
  candidates_t t, candidates;
  refusal_t refusal;

  kyber_encaps_input receiver (
      .clk_i,
      .rst_i(restart),
      .s_axis_tdata,
      .s_axis_tvalid,
      .s_axis_tready,
      .s_axis_tlast,
      .word_o(input_word),
      .word_valid_o(input_valid),
      .t_o(t),
      .t_valid_o(t_valid),
      .bad_modulus_i(bad_modulus),
      .accepted_o(accepted),
      .refusal_o(refusal)
  );

  // Hashing and sampling.
  lane_address_t appended, hash_address, destination;
  logic [63:0] stored_lane, squeezed_lane;
  logic squeezed, new_entry, entry_full;
  sink_t sink;

  assign hashed_word = input_valid ? input_word : ciphertext_word;

  kyber_encaps_hash_memory hash_memory (
      .clk_i,
      .rst_i(restart),
      .word_i(hashed_word),
      .word_valid_i(input_valid || ciphertext_valid),
      .accepted_i(accepted),
      .appended_o(appended),
      .digest_i(squeezed_lane),
      .digest_valid_i(squeezed && sink == TO_MEMORY),
      .digest_address_i(destination),
      .address_i(hash_address),
      .lane_o(stored_lane)
  );

  kyber_encaps_sponge #(.ROUND3(ROUND3)) sponge (
      .clk_i,
      .rst_i(restart),
      .appended_i(appended),
      .address_o(hash_address),
      .lane_i(stored_lane),
      .new_entry_o(new_entry),
      .entry_full_i(entry_full),
      .valid_o(squeezed),
      .sink_o(sink),
      .destination_o(destination),
      .lane_o(squeezed_lane),
      .word_o(secret_word),
      .candidates_o(candidates)
  );

  logic [10:0] matrix_pairs, matrix_address;
  pair_t matrix_pair;

  kyber_encaps_matrix matrix (
      .clk_i,
      .rst_i(restart),
      .candidates_i(t_valid ? t : candidates),
      .valid_i(t_valid || squeezed && sink == TO_MATRIX),
      .from_key_i(t_valid),
      .new_entry_i(new_entry),
      .entry_full_o(entry_full),
      .bad_modulus_o(bad_modulus),
      .pairs_o(matrix_pairs),
      .address_i(matrix_address),
      .pair_o(matrix_pair)
  );

  // The transforms of y have read their noise before the encoder reads its own.
  operation_t operation;
  logic [2:0] noise_polys, error_poly;
  logic [4:0] error_pair;
  logic [3:0][7:0] noise_pairs;
  logic encoding;

  kyber_encaps_noise noise (
      .clk_i,
      .rst_i  (restart),
      .lane_i (squeezed_lane),
      .valid_i(squeezed && sink == TO_NOISE),
      .polys_o(noise_polys),
      .poly_i (encoding ? error_poly : 3'(operation.poly)),
      .pair_i (encoding ? error_pair : operation.pair[6:2]),
      .pairs_o(noise_pairs)
  );

  // Arithmetic.
  pair_t [3:0] row;
  logic [4:0] row_index;
  logic issued, row_valid;

  kyber_encaps_schedule schedule (
      .clk_i,
      .rst_i(restart),
      .noise_polys_i(noise_polys),
      .matrix_pairs_i(matrix_pairs),
      .matrix_address_o(matrix_address),
      .operation_o(operation),
      .valid_o(issued)
  );

  kyber_encaps_arithmetic arithmetic (
      .clk_i,
      .rst_i(restart),
      .operation_i(operation),
      .valid_i(issued),
      .noise_i(noise_pairs),
      .matrix_i(matrix_pair),
      .result_o(row),
      .result_index_o(row_index),
      .result_valid_o(row_valid)
  );

  // The encoder copies the message as the sponge reads it. The last reader is G, which in round 3 reads H(m).
  lane_address_t stored_address;
  always_ff @(posedge clk_i) stored_address <= hash_address;

  kyber_encaps_encoder encoder (
      .clk_i,
      .rst_i(restart),
      .row_i(row),
      .row_index_i(row_index),
      .row_valid_i(row_valid),
      .message_i(stored_lane),
      .message_index_i(stored_address[1:0]),
      .message_valid_i(stored_address[8:2] == 7'(AT_MESSAGE / SEED_LANES)),
      .busy_o(encoding),
      .noise_poly_o(error_poly),
      .noise_pair_o(error_pair),
      .noise_i(noise_pairs),
      .word_o(ciphertext_word),
      .word_valid_o(ciphertext_valid)
  );

  kyber_encaps_output sender (
      .clk_i,
      .rst_i(restart),
      .word_i(ciphertext_valid ? ciphertext_word : secret_word),
      .word_valid_i(ciphertext_valid || squeezed && sink == TO_OUTPUT),
      .refusal_i(refusal),
      .m_axis_tdata,
      .m_axis_tvalid,
      .m_axis_tready,
      .m_axis_tlast
  );
endmodule
