/* The three uses of products.cl. Each work-group serves one of the BLOCKS elements of the result, for many items.
 *
 *   operation   input        output
 *   multiply    x            M_1 x
 *   commit      m, seed      y, r: `sample` has left e in the place of y
 *   verify      m, r, y      1 or 0, by way of the weight of every four words in scratch */
#define MULTIPLY 0
#define COMMIT 1
#define VERIFY 2

FUNCTION void finish(GLOBAL const uint *in, GLOBAL uint *out, GLOBAL uint *weights, uint quad, uint4 codeword)
{
#if OPERATION == MULTIPLY
  ((GLOBAL uint4 *)out)[quad] = codeword;
#elif OPERATION == COMMIT
  ((GLOBAL uint4 *)out)[quad] = ((GLOBAL uint4 *)out)[quad] ^ codeword;
#else
  const uint4 e = ((GLOBAL const uint4 *)in)[2 * QUADS + quad] ^ codeword;
  weights[quad] = popcount(e.x) + popcount(e.y) + popcount(e.z) + popcount(e.w);
#endif
}

ENTRY(encode, GROUP)
{
  const uint block = GROUP_NUMBER % BLOCKS, team = THREAD / TEAM, member = THREAD % TEAM;
  LOCAL uint *tables = (LOCAL uint *)local_memory;
  LOCAL uint *exchange = tables + TERMS * TABLE_WORDS + team * 2 * CHUNK * EXCHANGE_STRIDE;
  load_tables(local_memory, key + block * TERMS * TABLE_WORDS, TERMS * TABLE_WORDS);

  for (uint first = GROUP_NUMBER / BLOCKS * TEAMS; first < count; first += GROUPS / BLOCKS * TEAMS) {
    const size_t item = min(first + team, count - 1); /* a spare team must still reach the barriers */
    GLOBAL const uint *in = input + item * INPUT_WORDS;
    GLOBAL uint *out = output + item * OUTPUT_WORDS;
    GLOBAL const uint *factors[2] = {in, OPERATION == COMMIT ? out + BLOCKS * WORDS : in + WORDS};
    BARRIER();
    add_products(exchange, tables, factors, member);
    BARRIER();
    if (first + team < count) {
      lanes sum[CHUNK];
      reduce(sum, exchange, member);
      UNROLL
      for (int i = 0; i < SIMD * CHUNK / 4; i++) {
        finish(in, out, scratch + item * SCRATCH_WORDS, block * QUADS + member + i, quad_of(sum, i));
      }
    }
  }
}

#if OPERATION == VERIFY
ENTRY(decide, ITEM_GROUP)
{
  const size_t item = GROUP_NUMBER * ITEM_GROUP + THREAD;
  if (item < count) {
    uint weight = 0;
    for (int i = 0; i < SCRATCH_WORDS; i++) {
      weight += scratch[item * SCRATCH_WORDS + i];
    }
    output[item] = weight <= MAX_WEIGHT;
  }
}
#endif
