/* What SPRING-BCH and SPRING-CRT take from a product mod 257: the parities of its centred coefficients. */
#ifndef SPRING_PARITIES_H
#define SPRING_PARITIES_H

#include "binary.h"
#ifdef SPRING_LANES
#include "lanes.h"
#endif

/* The parities of the centred coefficients. Centring takes the odd number 257 off each one above 128. */
static inline binary centred_parities(const polynomial *block)
{
  uint64_t words[2] = {0};
#ifdef LANES
  UNROLL
  for (size_t i = 0; i < N; i += (size_t)2 * LANES) {
    vec a = load(block->at + i), b = load(block->at + i + LANES);
    words[i / 64] |= signs(a << 15 ^ (Q / 2 - a), b << 15 ^ (Q / 2 - b)) << i % 64;
  }
#else
  for (size_t i = 0; i < N; i++) {
    words[i / 64] |= (uint64_t)((block->at[i] & 1) ^ (block->at[i] > Q / 2)) << i % 64;
  }
#endif
  return (binary){words[0], words[1]};
}

#ifdef SPRING_LANES

/* A centred c is odd exactly if c/2 mod 257 lies in 65..192. With 65 taken off, that is a scaled form below 32641, so
 * one comparison does for the reduction too. Both sides have their top bit flipped, since it is a signed one. */
enum { HALF = (Q + 1) / 2, ODD_BIAS = (BIAS - 65 * SCALE + 32768) % 65536, ODD_BOUND = 32641 - 32768 };

/* In: the blocks, halved. */
static inline void lane_parities(const lanes *halves, binary out[LANES])
{
  vec words[8];
  for (size_t word = 0; word < 8; word++) {
    vec bits = {0};
    UNROLL
    for (size_t i = 0; i < 16; i++) {
      signed_vec scaled = (signed_vec)(scaled_coefficient(halves, 2 * word + i / 8, i % 8) + ODD_BIAS);
      bits = shift_in(bits, (vec)(scaled < ODD_BOUND));
    }
    words[word] = bits;
  }
  store_by_lane(out, sizeof *out, words);
}

typedef binary walked_block;

/* As ring_walk. Returns the first block, which lies in `room`. */
static inline const walked_block *walk_blocks(ring *r, walked_block room[BATCH], uint64_t counter, size_t count)
{
  for (size_t done = 0; done < counter % LANES + count; done += LANES) {
    lane_parities(ring_walk_lanes(r, counter + done, HALF), room + done);
  }
  return room + counter % LANES;
}

static inline binary walked_parities(const walked_block *block)
{
  return *block;
}

#else

typedef polynomial walked_block;

static inline const walked_block *walk_blocks(ring *r, walked_block room[BATCH], uint64_t counter, size_t count)
{
  ring_walk(r, room, counter, count);
  return room;
}

static inline binary walked_parities(const walked_block *block)
{
  return centred_parities(block);
}

#endif

#endif
