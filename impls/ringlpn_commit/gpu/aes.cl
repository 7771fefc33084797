/* AES-256 in counter mode (FIPS 197), the generator of the CPU implementations. A word is a column, first row lowest.
 *
 * One table holds the S-box and MixColumns. A GPU has a copy of it in each bank, so no two threads collide. */
#if ON_GPU
#define COPIES 32
typedef uint table_entry;
#else
#define COPIES 1
typedef volatile uint table_entry; /* or the compiler joins the lookups into gathers, which are slower */
#endif

typedef struct {
  uint keys[60];
  LOCAL const uchar *table; /* in bytes, which saves an instruction for each address */
} generator;

/* The whole work-group calls this. */
FUNCTION void prepare_generators(LOCAL uint *table, GLOBAL const uint *source)
{
  for (uint i = THREAD; i < 256 * COPIES; i += ITEM_GROUP) {
    table[i] = source[i / COPIES];
  }
  BARRIER();
}

/* (2 s, s, s, 3 s) for the S-box value s of one byte of x. */
FUNCTION uint look_up(const generator *g, uint x, int byte)
{
  return *(LOCAL const table_entry *)(g->table + digit_at(x, 8 * byte, 8) * 4 * COPIES);
}

/* The S-box on byte 0 of a, byte 1 of b, and so on. */
FUNCTION uint substitute(const generator *g, uint a, uint b, uint c, uint d)
{
  return (look_up(g, a, 0) >> 8 & 0xffu) | (look_up(g, b, 1) & 0xff00u) | (look_up(g, c, 2) & 0xff0000u) |
         (look_up(g, d, 3) << 8 & 0xff000000u);
}

FUNCTION void start(generator *g, GLOBAL const uint *seed, LOCAL const uint *table)
{
  g->table = (LOCAL const uchar *)table + THREAD % COPIES * 4;
  UNROLL
  for (int i = 0; i < 8; i++) {
    g->keys[i] = seed[i];
  }
  UNROLL_ON_GPU
  for (int i = 8; i < 60; i++) {
    uint last = g->keys[i - 1];
    if (i % 4 == 0) {
      last = substitute(g, last, last, last, last);
    }
    g->keys[i] = g->keys[i - 8] ^ (i % 8 ? last : rotate(last, 24u) ^ 1u << (i / 8 - 1));
  }
}

/* Bytes 64 index to 64 index + 63 of the stream. */
FUNCTION void generate(const generator *g, uint index, uint words[16])
{
  UNROLL_BY(1)
  for (uint block = 0; block < 4; block++) {
    uint s[4] = {g->keys[0], g->keys[1], g->keys[2], g->keys[3] ^ reverse_bytes(4 * index + block)};
    UNROLL_ON_GPU
    for (int round = 1; round < 14; round++) {
      const uint t[4] = {s[0], s[1], s[2], s[3]};
      UNROLL
      for (int i = 0; i < 4; i++) {
        s[i] = look_up(g, t[i], 0) ^ rotate(look_up(g, t[(i + 1) % 4], 1), 8u) ^
               rotate(look_up(g, t[(i + 2) % 4], 2), 16u) ^ rotate(look_up(g, t[(i + 3) % 4], 3), 24u) ^
               g->keys[4 * round + i];
      }
    }
    UNROLL
    for (int i = 0; i < 12; i++) {
      words[i] = words[i + 4];
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
      words[12 + i] = substitute(g, s[i], s[(i + 1) % 4], s[(i + 2) % 4], s[(i + 3) % 4]) ^ g->keys[56 + i];
    }
  }
}
