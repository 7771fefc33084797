/* Firekite's set-up and keystream (Algorithm 1, Section 3.3). A team of threads serves one nonce.
 *
 * Row i of M is the key moved down by i bits, so one table serves all of v: its entry d is the sum of the first WINDOW
 * rows that d selects, long enough to be moved down by up to m bits. A lane sums its own chunk of the entries, and
 * hands the bits that fall out of it to the lane below. So there is one lane more than y has chunks. */
#define WORDS (N / 32)
#define CHUNKS (N / 128)
#define TEAMS (GROUP / TEAM)
#define V_WORDS ((M + 31) / 32)
#define OUTPUT_BITS (N - M - K * LOG_N)
#define TABLE_WORDS (4 * ROW_LANES << WINDOW)

typedef struct {
  LOCAL uint *y;      /* word -1 is the last 32 bits of earlier output, and word WORDS is spare */
  LOCAL uint *noise;  /* zero between rounds */
  LOCAL uint4 *spill; /* what each lane hands down */
} team_memory;

#define TEAM_WORDS (WORDS + 8 + WORDS + 4 * TEAM * SIMD)

/* The 32 bits of y from `position`, which is -32 or more. */
FUNCTION uint bits_at(LOCAL const uint *y, int position)
{
  const int word = position >> 5;
  return (uint)(((ulong)y[word + 1] << 32 | y[word]) >> (position & 31));
}

/* The state holds an index with its most significant bit first. This turns one around. */
FUNCTION uint reversed_index(uint x)
{
#ifdef __OPENCL_VERSION__
  x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
  x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
  return reverse_bytes((x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu)) >> (32 - LOG_N);
#else
  return __brev(x) >> (32 - LOG_N);
#endif
}

/* M^T v from this lane's chunks: words 4 to 7 are its own, and words 0 to 3 belong to the lane below. */
FUNCTION void multiply(lanes sum[8], LOCAL const uint *table, uint v[V_WORDS], uint lane)
{
  v[V_WORDS - 1] &= 0xffffffffu >> (32 * V_WORDS - M);
  UNROLL_ON_GPU
  for (int shift = 32 - WINDOW; shift >= 0; shift -= WINDOW) {
    UNROLL
    for (int i = 0; i < 7; i++) {
      sum[i] = FUNNEL_RIGHT(sum[i + 1], sum[i], WINDOW);
    }
    sum[7] >>= WINDOW;
    UNROLL
    for (int i = 0; i < V_WORDS; i++) {
      const uint digit = digit_at(v[i], shift, WINDOW);
      add_chunk(sum + 4 - i % 4, table + digit * 4 * ROW_LANES, lane + i / 4, ROW_LANES);
    }
  }
}

/* The first round reads its state from the nonce, and the later ones from y. A repeated index counts once. */
FUNCTION void next_round(team_memory own, LOCAL const uint *table, GLOBAL const uint *nonce, bool first, uint member)
{
  uint v[V_WORDS];
  UNROLL
  for (int i = 0; i < V_WORDS; i++) {
    v[i] = first ? nonce[i] : bits_at(own.y, OUTPUT_BITS + 32 * i);
  }
  for (uint j = member; j < K; j += TEAM) {
    const uint index = first ? OUTPUT_BITS + j : reversed_index(bits_at(own.y, OUTPUT_BITS + M + j * LOG_N));
    atomic_or(own.noise + index / 32, 1u << index % 32);
  }
  const uint last_output = bits_at(own.y, OUTPUT_BITS - 32);
  lanes sum[8] = {0};
  multiply(sum, table, v, member * SIMD);
  UNROLL
  for (int i = 0; i < SIMD; i++) {
    own.spill[member * SIMD + i] = quad_of(sum, i);
  }
  BARRIER();
  UNROLL
  for (int i = 0; i < SIMD; i++) {
    const uint chunk = member * SIMD + i;
    if (chunk < CHUNKS) {
      LOCAL uint4 *noise = (LOCAL uint4 *)own.noise + chunk;
      ((LOCAL uint4 *)own.y)[chunk] = quad_of(sum + 4, i) ^ own.spill[chunk + 1] ^ *noise;
      *noise = make_uint4(0, 0, 0, 0);
    }
  }
  if (member == 0) {
    own.y[-1] = last_output;
  }
  BARRIER();
}

ENTRY(stream, GROUP)
{
  const uint team = THREAD / TEAM, member = THREAD % TEAM;
  LOCAL uint *table = (LOCAL uint *)local_memory, *base = table + TABLE_WORDS + team * TEAM_WORDS;
  const team_memory own = {base + 4, base + WORDS + 8, (LOCAL uint4 *)(base + 2 * WORDS + 8)};
  load_tables(local_memory, key, TABLE_WORDS);
  for (uint i = member; i < TEAM_WORDS; i += TEAM) {
    base[i] = 0;
  }
  BARRIER();

  const bool spare = GROUP_NUMBER * TEAMS + team >= count; /* it must still reach the barriers */
  const size_t item = spare ? 0 : GROUP_NUMBER * TEAMS + team;
  GLOBAL uint *out = output + item * OUTPUT_WORDS;
  for (int done = -WARM_UP_ROUNDS * OUTPUT_BITS; done < 32 * OUTPUT_WORDS; done += OUTPUT_BITS) {
    next_round(own, table, input + item * INPUT_WORDS, done == -WARM_UP_ROUNDS * OUTPUT_BITS, member);
    /* The blocks form one stream of bits. These are the words that this block completes. */
    const int end = spare || done < 0 ? 0 : min((done + OUTPUT_BITS) / 32, OUTPUT_WORDS);
    const int offset = max(done, 0) % 32, start = max(done, 0) / 32;
    for (int word = member; word < end - start; word += TEAM) {
      out[start + word] = bits_at(own.y + word, -offset);
    }
  }
}
