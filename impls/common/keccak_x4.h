/* Four Keccak-f[1600] permutations at once: state[i][j] is lane i of the j-th state. It is meant for AVX2 and later:
 * on narrower registers it is correct, but no faster than four calls. The caller absorbs and pads. */
#ifndef NB_KECCAK_X4_H
#define NB_KECCAK_X4_H

#include "keccak.h"

typedef uint64_t keccak_x4_lane __attribute__((vector_size(32)));

NB_INLINE keccak_x4_lane keccak_x4_rotate(keccak_x4_lane lane, int count)
{
#if defined(NB_HAS_AVX2) && !defined(NB_HAS_AVX512VL)
  /* AVX2 has no rotation: it takes three operations, but a shuffle does whole bytes in one. */
  typedef uint8_t bytes __attribute__((vector_size(32)));
#define KECCAK_FROM(first, n)                                                                                          \
  (first) + (n) % 8, (first) + ((n) + 1) % 8, (first) + ((n) + 2) % 8, (first) + ((n) + 3) % 8,                        \
      (first) + ((n) + 4) % 8, (first) + ((n) + 5) % 8, (first) + ((n) + 6) % 8, (first) + ((n) + 7) % 8
#define KECCAK_BYTES_RIGHT(n)                                                                                          \
  (keccak_x4_lane) __builtin_shufflevector((bytes)lane, (bytes)lane, KECCAK_FROM(0, n), KECCAK_FROM(8, n),             \
                                           KECCAK_FROM(16, n), KECCAK_FROM(24, n))
  if (count == 8) {
    return KECCAK_BYTES_RIGHT(7);
  }
  if (count == 56) {
    return KECCAK_BYTES_RIGHT(1);
  }
  if (count == 1) { /* more ports add than shift */
    return (lane + lane) | lane >> 63;
  }
#endif
  return lane << count | lane >> (-count & 63);
}

KECCAK_DEFINE_ROUND(keccak_x4_round, keccak_x4_lane, keccak_x4_rotate)

static __attribute__((noinline, unused)) void keccak_x4_f1600(keccak_x4_lane state[KECCAK_LANES])
{
  keccak_x4_lane other[KECCAK_LANES];
  for (int round = 0; round < KECCAK_ROUNDS; round += 2) {
    keccak_x4_round(other, state, round);
    keccak_x4_round(state, other, round + 1);
  }
}

#endif
