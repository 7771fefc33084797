// Sizes and types of the encapsulation core: k = 3, eta1 = eta2 = 2, du = 10, dv = 4.
package kyber_encaps_pkg;
  import kyber_field_pkg::*;

  localparam int K = 3;
  localparam int DU = 10;
  localparam int DV = 4;

  // In 32-bit words.
  localparam int SEED_WORDS = 8;
  localparam int T_WORDS = K * 96;
  localparam int KEY_WORDS = T_WORDS + SEED_WORDS;
  localparam int INPUT_WORDS = KEY_WORDS + SEED_WORDS;
  localparam int CIPHERTEXT_WORDS = 8 * (K * DU + DV);
  localparam int OUTPUT_WORDS = CIPHERTEXT_WORDS + SEED_WORDS;

  // The whole answer to a job that is refused.
  typedef enum logic [1:0] {
    NOT_REFUSED  = 0,
    BAD_MODULUS  = 1,
    WRONG_LENGTH = 2
  } refusal_t;

  // Where things lie in the memory of what is hashed, in 64-bit lanes. What is hashed together is adjacent.
  typedef logic [8:0] lane_address_t;
  localparam int SEED_LANES = SEED_WORDS / 2;
  localparam int AT_KEY = 0;
  localparam int AT_RHO = T_WORDS / 2;
  localparam int AT_MESSAGE = AT_RHO + SEED_LANES;
  localparam int AT_KEY_HASH = AT_MESSAGE + SEED_LANES;
  localparam int AT_SECRET = AT_KEY_HASH + SEED_LANES;
  localparam int AT_COINS = AT_SECRET + SEED_LANES;  // later H(c), in round 3
  localparam int AT_CIPHERTEXT = 256;

  // Where the output of a hash goes.
  typedef enum logic [1:0] {
    TO_MEMORY,
    TO_NOISE,
    TO_MATRIX,
    TO_OUTPUT
  } sink_t;

  typedef struct packed {
    logic [4:0]    last_lane;    // of the rate
    lane_address_t address;      // of the input's first lane; the sponge counts it on
    lane_address_t last;
    logic [23:0]   suffix;       // the bytes after the input: indices, the domain's bits and the padding's first bit
    sink_t         sink;
    logic [4:0]    last_beat;    // of the output, or of each of its blocks
    lane_address_t destination;  // if the sink is the memory
  } hash_t;

  // Coefficients 2 i and 2 i + 1. They meet the same twiddles, so a polynomial is handled as 128 pairs.
  typedef residue_t [1:0] pair_t;
  typedef residue_t [3:0] candidates_t;  // 48 bits of a key or of SHAKE128

  typedef enum logic [1:0] {
    FORWARD,
    PRODUCT,
    INVERSE
  } pass_t;

  // One cycle's work for the four butterflies.
  typedef struct packed {
    pass_t      pass;
    logic [1:0] poly;    // of y in a forward pass, else the row: three of u, and then v
    logic [2:0] layer;   // of a transform; layer l has 2^l twiddles
    logic [1:0] column;  // of a product
    logic [6:0] pair;    // the first of four in a transform
  } operation_t;

  // Until a butterfly's product is there, and until its results are.
  localparam int PRODUCT_LATENCY = MULTIPLIER_LATENCY + 1;
  localparam int BUTTERFLY_LATENCY = PRODUCT_LATENCY + 1;

  function automatic residue_t add(input residue_t a, input residue_t b);
    return lift(13'(a) + 13'(b) - 13'(Q));
  endfunction

  function automatic residue_t subtract(input residue_t a, input residue_t b);
    return lift(13'(a) - 13'(b));
  endfunction

  // For tables only: FIPS 203, Algorithm 8, with eta = 2.
  function automatic int binomial(input logic [3:0] bits);
    return int'(bits[0]) + int'(bits[1]) - int'(bits[2]) - int'(bits[3]);
  endfunction
endpackage
