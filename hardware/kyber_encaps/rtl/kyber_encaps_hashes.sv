// The hashes of one encapsulation, in the order in which the arithmetic needs them (FIPS 203, Algorithms 14 and 17).
module kyber_encaps_hashes
  import kyber_encaps_pkg::*;
#(
    parameter int ROUND3 = 0
) (
    input  logic [4:0] step_i,
    output hash_t      hash_o
);
  localparam logic [7:0] SHA3 = 8'h06, SHAKE = 8'h1f;

  function automatic hash_t absorbing(input int rate_bytes, first, lanes, input logic [23:0] suffix);
    absorbing = '0;
    absorbing.last_lane = 5'(rate_bytes / 8 - 1);
    absorbing.address = 9'(first);
    absorbing.last = 9'(first + lanes - 1);
    absorbing.suffix = suffix;
  endfunction

  function automatic hash_t into(input hash_t hash, input sink_t sink, input int beats, lane_address_t at = 0);
    into = hash;
    into.sink = sink;
    into.last_beat = 5'(beats - 1);
    into.destination = at;
  endfunction

  function automatic hash_t h(input int first, input int lanes, input lane_address_t destination);
    return into(absorbing(136, first, lanes, 24'(SHA3)), TO_MEMORY, SEED_LANES, destination);
  endfunction

  function automatic hash_t prf(input logic [7:0] nonce);
    return into(absorbing(136, AT_COINS, SEED_LANES, 24'({SHAKE, nonce})), TO_NOISE, 16);
  endfunction

  // An entry of the transposed matrix. A block is 28 beats of 48 bits.
  function automatic hash_t xof(input logic [7:0] row, input logic [7:0] column);
    return into(absorbing(168, AT_RHO, SEED_LANES, {SHAKE, column, row}), TO_MATRIX, 28);
  endfunction

  localparam hash_t G = absorbing(72, AT_MESSAGE, 2 * SEED_LANES, 24'(SHA3));
  localparam hash_t KDF = absorbing(136, AT_SECRET, 2 * SEED_LANES, 24'(SHAKE));

  function automatic hash_t [31:0] in_order();
    int step = 0;
    in_order = '0;
    in_order[step++] = h(AT_KEY, KEY_WORDS / 2, 9'(AT_KEY_HASH));
    if (ROUND3 != 0) in_order[step++] = h(AT_MESSAGE, SEED_LANES, 9'(AT_MESSAGE));
    in_order[step++] = into(G, TO_MEMORY, 2 * SEED_LANES, 9'(AT_SECRET));
    for (int i = 0; i < K; i++) in_order[step++] = prf(8'(i));
    for (int row = 0; row < K; row++) begin
      for (int column = 0; column < K; column++) in_order[step++] = xof(8'(row), 8'(column));
      in_order[step++] = prf(8'(K + row));
    end
    in_order[step++] = prf(8'(2 * K));
    if (ROUND3 != 0) in_order[step++] = h(AT_CIPHERTEXT, CIPHERTEXT_WORDS / 2, 9'(AT_COINS));
    // ML-KEM's key is the first half of G. The sponge is idle by now, and hashing again spares a path from the memory.
    in_order[step] = into(ROUND3 != 0 ? KDF : G, TO_OUTPUT, SEED_WORDS);
  endfunction
  localparam hash_t [31:0] HASHES = in_order();

  assign hash_o = HASHES[step_i];
endmodule
