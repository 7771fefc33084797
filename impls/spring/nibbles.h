/* SPRING-RS's counter mode in `fast`, for p = 16, `top-bits` and groups of 8 or 16. A group is then whole bytes, so it
 * is rounded and tested in its block's lane, and only a quarter of the words have to leave their lanes. */
#ifndef SPRING_NIBBLES_H
#define SPRING_NIBBLES_H

#include "lanes.h"

/* Groups go in pairs, and where the first of a pair is rejected, the second takes its place. */
typedef struct {
  _Alignas(64) uint8_t bytes[BATCH][N / 2];
  uint16_t sizes[N / 16][BATCH]; /* the bytes that each pair keeps */
} rounded_batch;

/* Bits 4 to 7 of four coefficients as two bytes, the first of each pair on top. Nonsense if one of them is 256. */
INLINE vec join_nibbles(const vec c[4])
{
  return ((c[0] | c[2] << 8) & 0xf0f0) | ((c[1] | c[3] << 8) >> 4 & 0x0f0f);
}

/* The d/4 words of the group from coefficient `start` on, and a mask of the lanes that keep it. */
INLINE vec round_group(vec *words, const lanes *l, size_t quarter, size_t start, size_t d)
{
  vec seen = {0};
  UNROLL
  for (size_t at = start; at < start + d; at += 4) {
    vec c[4];
    UNROLL
    for (size_t i = 0; i < 4; i++) {
      c[i] = coefficient(l, 4 * quarter + at / 8, at % 8 + i);
      seen |= c[i]; /* only 256 has bit 8 */
    }
    words[at / 4] = join_nibbles(c);
  }
  return (vec)((signed_vec)seen < Q - 1);
}

INLINE void round_lanes(rounded_batch *out, size_t first, const lanes *l, size_t d)
{
  for (size_t quarter = 0; quarter < 4; quarter++) {
    vec words[8];
    UNROLL
    for (size_t start = 0; start < 32; start += 2 * d) {
      vec keep = round_group(words, l, quarter, start, d), keep_next = round_group(words, l, quarter, start + d, d);
      UNROLL
      for (size_t i = start / 4; i < (start + d) / 4; i++) {
        words[i] = (words[i] & keep) | (words[i + d / 4] & ~keep);
      }
      store(&out->sizes[(32 * quarter + start) / (2 * d)][first], (keep + keep_next) * (uint16_t)-(d / 2));
    }
    store_by_lane(&out->bytes[first][16 * quarter], sizeof *out->bytes, words);
  }
}

/* As round_blocks. Each pair is written whole, and the next one overwrites what was rejected. */
INLINE size_t keep_nibbles(uint8_t *out, ring *products, uint64_t counter, size_t count, size_t d)
{
  const size_t first = counter % LANES;
  rounded_batch batch;
  for (size_t done = 0; done < first + count; done += LANES) {
    round_lanes(&batch, done, ring_walk_lanes(products, counter + done, 1), d);
  }
  NB_DECLARED_LEAK(batch.sizes, N / (2 * d) * sizeof *batch.sizes, "which coefficients are rejected");
  size_t size = 0;
  for (size_t block = first; block < first + count; block++) {
    UNROLL
    for (size_t pair = 0; pair < N / (2 * d); pair++) {
      memcpy(out + size, batch.bytes[block] + pair * d, d);
      size += batch.sizes[pair][block];
    }
  }
  return size;
}

#endif
