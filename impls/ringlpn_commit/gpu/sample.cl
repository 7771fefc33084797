/* r and e by the sampler that noise.py specifies, over either generator. A thread serves one commitment.
 *
 * A plane is 8 words, and a batch is 8 planes: four calls of `generate`. */
#define NOISE_QUADS (BLOCKS * QUADS)
#define ROWS ((NOISE_QUADS + 1) / 2)

/* A mask: whether digit `place` of the threshold, counted from the top, differs from the digit above it. */
FUNCTION uint step_mask(uint place)
{
  return 0u - (uint)(((ulong)THRESHOLD << 1 ^ THRESHOLD) >> (32 - place) & 1);
}

/* As `pick` in noise.h: wraps the steps from `place` on around `bits`. `decided` gains the columns that have a one. */
FUNCTION void pick(const generator *g, uint batch, uint place, uint bits[8], uint decided[8])
{
  UNROLL_BY(1)
  for (int pair = 3; pair >= 0; pair--) {
    uint planes[16] = {0};
    generate(g, 4 * batch + pair, planes);
    const uint outer = step_mask(place + 2 * pair), inner = step_mask(place + 2 * pair + 1);
    UNROLL
    for (int i = 0; i < 8; i++) {
      bits[i] = outer ^ (~planes[i] & (inner ^ (~planes[8 + i] & bits[i])));
      decided[i] |= planes[i] | planes[8 + i];
    }
  }
}

/* Moves the queue up, except in the columns that `kept` marks. */
FUNCTION void advance(uint queue[SPARES][8], const uint kept[8])
{
  UNROLL_ON_GPU
  for (int spare = 1; spare < SPARES; spare++) {
    UNROLL
    for (int i = 0; i < 8; i++) {
      queue[spare - 1][i] = (queue[spare - 1][i] & kept[i]) | (queue[spare][i] & ~kept[i]);
    }
  }
}

/* Writes one vector, from the batches that start at `batch`, and returns its weight. */
FUNCTION uint draw_noise(const generator *g, uint batch, GLOBAL uint4 *e)
{
  uint queue[SPARES][8] = {{0}}, weight = 0;
  UNROLL_BY(1)
  for (uint spare = 0; spare < SPARES; spare++) {
    uint decided[8] = {0};
    advance(queue, decided);
    UNROLL
    for (int i = 0; i < 8; i++) {
      queue[SPARES - 1][i] = step_mask(32);
    }
    UNROLL_BY(1)
    for (int part = 2; part >= 0; part--) {
      pick(g, batch + 3 * spare + part, 8 + 8 * part, queue[SPARES - 1], decided);
    }
  }
  UNROLL_BY(1)
  for (uint row = 0; row < ROWS; row++) {
    uint bits[8], decided[8] = {0};
    UNROLL
    for (int i = 0; i < 8; i++) {
      bits[i] = queue[0][i];
    }
    pick(g, batch + 3 * SPARES + row, 0, bits, decided);
    advance(queue, decided);
    UNROLL
    for (int i = 0; i < 8; i += 4) {
      if (2 * row + i / 4 < NOISE_QUADS) {
        e[2 * row + i / 4] = make_uint4(bits[i], bits[i + 1], bits[i + 2], bits[i + 3]);
        weight += popcount(bits[i]) + popcount(bits[i + 1]) + popcount(bits[i + 2]) + popcount(bits[i + 3]);
      }
    }
  }
  return weight;
}

/* The generator's table, if it has one, follows those of the key. */
ENTRY(sample, ITEM_GROUP)
{
  prepare_generators((LOCAL uint *)local_memory, key + BLOCKS * TERMS * TABLE_WORDS);
  const size_t item = GROUP_NUMBER * ITEM_GROUP + THREAD;
  if (item >= count) {
    return;
  }
  generator g;
  start(&g, input + item * INPUT_WORDS + WORDS, (LOCAL const uint *)local_memory);
  GLOBAL uint4 *e = (GLOBAL uint4 *)(output + item * OUTPUT_WORDS), *r = e + NOISE_QUADS;
  UNROLL_BY(1)
  for (uint quad = 0; quad < QUADS; quad += 4) {
    uint words[16] = {0};
    generate(&g, quad / 4, words);
    UNROLL
    for (int i = 0; i < 4; i++) {
      if (quad + i < QUADS) {
        r[quad + i] = make_uint4(words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]);
      }
    }
  }
  uint batch = (QUADS + 15) / 16;
  while (draw_noise(&g, batch, e) > MAX_WEIGHT) {
    batch += 3 * SPARES + ROWS;
  }
}
