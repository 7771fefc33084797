/* Products with a fixed key. A work-group keeps the multiples of one or two key elements in local memory, by every
 * polynomial of degree below WINDOW and already reduced. A team of lanes then makes a product from n/WINDOW rows.
 */
#define WORDS (N / 32)
#define QUADS (N / 128)
#define LANES (WORDS / CHUNK)
#define TEAM (LANES / SIMD)
#define TEAMS (GROUP / TEAM)
#define TABLE_WORDS (WORDS << WINDOW)
#define EXCHANGE_STRIDE (2 * LANES + 1)

/* Chunk c of a row, times chunk `step` of the factor, starts at chunk c + step of the product. Lane l takes the c with
 * c + step = l modulo LANES, so every lane has work at every step. A thread reads the chunk that it needs. A vector
 * holds all lanes and reads them in order, so its sums turn by one lane after each step, and come full circle. */
#if SIMD == 1
#define CHUNK_TO_READ(member, step) (((member) + LANES - (step)) % LANES)
#define TURNED(words) (words)
#else
#define CHUNK_TO_READ(member, step) 0
#define TURNED(words) turned(words)

FUNCTION lanes turned(lanes words)
{
  lanes result;
  UNROLL
  for (int i = 0; i < SIMD; i++) {
    result[i] = words[(i + 1) % SIMD];
  }
  return result;
}
#endif

FUNCTION void load_chunk(uint words[CHUNK], GLOBAL const uint *source)
{
#if CHUNK == 4
  const uint4 quad = *(GLOBAL const uint4 *)source;
  words[0] = quad.x;
  words[1] = quad.y;
  words[2] = quad.z;
  words[3] = quad.w;
#else
  words[0] = source[0];
  words[1] = source[1];
#endif
}

/* One chunk of each table's rows, times one chunk of its factor: less than two chunks. */
FUNCTION void chunk_products(lanes part[2 * CHUNK], LOCAL const uint *tables, uint factors[TERMS][CHUNK], uint chunk)
{
  UNROLL
  for (int shift = 32 - WINDOW; shift >= 0; shift -= WINDOW) {
    UNROLL
    for (int i = 2 * CHUNK - 1; i > 0; i--) {
      part[i] = FUNNEL_LEFT(part[i], part[i - 1], WINDOW);
    }
    part[0] <<= WINDOW;
    UNROLL
    for (int term = 0; term < TERMS; term++) {
      UNROLL
      for (int i = 0; i < CHUNK; i++) {
        const uint digit = digit_at(factors[term][i], shift, WINDOW);
        add_chunk(part + i, tables + term * TABLE_WORDS + digit * WORDS, chunk, LANES);
      }
    }
  }
}

/* Leaves the double-length sum of products in `exchange`. Word i of those that start at chunk c is at
 * i EXCHANGE_STRIDE + c + 1, and the words that start at chunk -1 are zero. */
FUNCTION void add_products(LOCAL uint *exchange, LOCAL const uint *tables, GLOBAL const uint *factors[TERMS],
                           uint member)
{
  lanes total[2 * CHUNK] = {0}, low[2 * CHUNK] = {0};
  UNROLL_BY(1)
  for (uint step = 0; step < LANES; step++) {
    uint chunks[TERMS][CHUNK];
    UNROLL
    for (int term = 0; term < TERMS; term++) {
      load_chunk(chunks[term], factors[term] + step * CHUNK);
    }
    lanes part[2 * CHUNK] = {0};
    const uint chunk = CHUNK_TO_READ(member, step);
    chunk_products(part, tables, chunks, chunk);
    UNROLL
    for (int i = 0; i < 2 * CHUNK; i++) {
      total[i] ^= part[i];
      /* After a lane has read chunk 0, its steps belong to chunk l + LANES. */
      low[i] = TURNED(LANE_NUMBERS + chunk == 0 ? total[i] : low[i]);
      total[i] = TURNED(total[i]);
    }
  }
  UNROLL
  for (int i = 0; i < 2 * CHUNK; i++) {
    LOCAL uint *row = exchange + i * EXCHANGE_STRIDE;
    LANES_AT(row + 1 + member) = low[i];
    LANES_AT(row + 1 + LANES + member) = total[i] ^ low[i];
    if (member == 0) {
      row[0] = 0;
    }
  }
}

FUNCTION lanes wide_word(LOCAL const uint *exchange, int word, uint chunk)
{
  LOCAL const uint *own = exchange + word * EXCHANGE_STRIDE + 1 + chunk;
  return LANES_AT(own) ^ LANES_AT(own + CHUNK * EXCHANGE_STRIDE - 1);
}

/* Modulo f = X^n + g. What the upper half times g pushes beyond X^n is added to the upper half first. */
FUNCTION void reduce(lanes sum[CHUNK], LOCAL const uint *exchange, uint member)
{
  const int taps[3] = {TAPS};
  const uint top = exchange[CHUNK * EXCHANGE_STRIDE - 1] ^ exchange[2 * CHUNK * EXCHANGE_STRIDE - 2];
  const lanes overflow = top >> (32 - taps[0]) ^ top >> (32 - taps[1]) ^ top >> (32 - taps[2]), none = 0;
  lanes below = LANE_NUMBERS + member == 0 ? none : wide_word(exchange, CHUNK - 1, LANES + member - 1);
  UNROLL
  for (int i = 0; i < CHUNK; i++) {
    const lanes upper = wide_word(exchange, i, LANES + member) ^ (LANE_NUMBERS + member + i == 0 ? overflow : none);
    sum[i] = wide_word(exchange, i, member) ^ upper;
    UNROLL
    for (int tap = 0; tap < 3; tap++) {
      sum[i] ^= FUNNEL_LEFT(upper, below, taps[tap]);
    }
    below = upper;
  }
}
