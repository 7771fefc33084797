/* ChaCha20 (RFC 8439) under the seed, with a zero nonce and a counter from zero. It needs no table. */
typedef struct {
  uint key[8];
} generator;

FUNCTION void prepare_generators(LOCAL uint *table, GLOBAL const uint *source)
{
}

FUNCTION void start(generator *g, GLOBAL const uint *seed, LOCAL const uint *table)
{
  UNROLL
  for (int i = 0; i < 8; i++) {
    g->key[i] = seed[i];
  }
}

FUNCTION void quarter_round(uint x[16], int a, int b, int c, int d)
{
  x[d] = rotate(x[d] ^ (x[a] += x[b]), 16u);
  x[b] = rotate(x[b] ^ (x[c] += x[d]), 12u);
  x[d] = rotate(x[d] ^ (x[a] += x[b]), 8u);
  x[b] = rotate(x[b] ^ (x[c] += x[d]), 7u);
}

/* Bytes 64 index to 64 index + 63 of the stream. */
FUNCTION void generate(const generator *g, uint index, uint words[16])
{
  const uint first[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, g->key[0], g->key[1], g->key[2], g->key[3],
                          g->key[4],  g->key[5],  g->key[6],  g->key[7],  index,     0,         0,         0};
  UNROLL
  for (int i = 0; i < 16; i++) {
    words[i] = first[i];
  }
  UNROLL_ON_GPU
  for (int round = 0; round < 20; round += 2) {
    UNROLL
    for (int i = 0; i < 4; i++) {
      quarter_round(words, i, 4 + i, 8 + i, 12 + i);
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
      quarter_round(words, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
  }
  UNROLL
  for (int i = 0; i < 16; i++) {
    words[i] += first[i];
  }
}
