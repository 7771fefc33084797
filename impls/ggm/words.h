/* Vectors of 16-bit words, for plain LWR's `fast`. */
#ifndef GGM_WORDS_H
#define GGM_WORDS_H

#include "noisebench.h"

#if defined(NB_HAS_AVX512BW)
#define VECTOR_BYTES 64
#elif defined(NB_HAS_AVX2)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum { LANES = VECTOR_BYTES / 2 };

typedef uint16_t words __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint16_t eight_words __attribute__((vector_size(16), may_alias));

static inline uint16_t total(words x)
{
  uint16_t sum = 0;
  for (size_t lane = 0; lane < LANES; lane++) {
    sum += x[lane];
  }
  return sum;
}

/* An 8-by-8 matrix, by three perfect shuffles. The strides are in words, and all rows are aligned to 16 bytes. */
static inline void transpose_words(uint16_t *to, size_t to_stride, const uint16_t *from, size_t from_stride)
{
  eight_words rows[4][8];
  for (size_t i = 0; i < 8; i++) {
    rows[0][i] = *(const eight_words *)(from + i * from_stride);
  }
  for (size_t round = 0; round < 3; round++) {
    for (size_t i = 0; i < 4; i++) {
      const eight_words a = rows[round][i], b = rows[round][i + 4];
      rows[round + 1][2 * i] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
      rows[round + 1][2 * i + 1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  for (size_t i = 0; i < 8; i++) {
    *(eight_words *)(to + i * to_stride) = rows[3][i];
  }
}

#endif
