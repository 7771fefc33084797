/* Sixteen coefficients in a 256-bit register. The AVX-512 build has the same code, and gains from its 32 registers,
 * and in Keccak from its rotations and three-input logic. */
#ifndef KYBER_VECTOR_H
#define KYBER_VECTOR_H

#include "../kem.h"
#include "codegen.h"
#include "intrinsics.h"

/* The bounds in ntt.h hold up to these. */
enum { MAX_K = 4, MAX_ETA = 4 };
enum { WIDTH = 16, VECTORS = N / WIDTH };

#define UNROLLED _Pragma("GCC unroll 16")

typedef __m256i vector;

NB_INLINE vector splat(int value)
{
  return _mm256_set1_epi16((int16_t)value);
}

NB_INLINE vector get(const int16_t *coefficients, size_t i)
{
  return _mm256_load_si256((const vector *)coefficients + i);
}

NB_INLINE void put(int16_t *coefficients, size_t i, vector x)
{
  _mm256_store_si256((vector *)coefficients + i, x);
}

/* The same 16 bytes in both halves. */
NB_INLINE vector twice(const void *bytes)
{
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
}

NB_INLINE vector halves(const void *low, const void *high)
{
  return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)), _mm_loadu_si128(high), 1);
}

#endif
