/* GF(2)[X]/(X^128 + 1), where SPRING-BCH encodes and SPRING-CRT keeps half of its product. No branch or address
 * depends on the data. */
#ifndef SPRING_BINARY_H
#define SPRING_BINARY_H

#include "ring.h"
#if defined(NB_HAS_SSE2) || defined(NB_HAS_ASIMD)
#include "vector.h"
#endif

/* Bit i of the 128 is the coefficient of X^i. */
typedef uint64_t binary __attribute__((vector_size(16)));

static inline binary as_binary(bits128 bits)
{
  return (binary){(uint64_t)bits, (uint64_t)(bits >> 64)};
}

/* Times X^64. */
static inline binary swap_halves(binary a)
{
  return __builtin_shufflevector(a, a, 1, 0);
}

/* CARRYLESS(a, i, b, j) is the product of half i of a and half j of b. */
#if defined(NB_HAS_PCLMULQDQ)
#define CARRYLESS(a, i, b, j) ((binary)_mm_clmulepi64_si128((__m128i)(a), (__m128i)(b), (i) | (j) << 4))
#elif defined(NB_HAS_PMULL)
#define CARRYLESS(a, i, b, j) ((binary)vreinterpretq_u64_p128(vmull_p64((a)[i], (b)[j])))
#else
#define CARRYLESS(a, i, b, j) carryless((a)[i], (b)[j])

/* Integer products of every fifth bit: at most 13 terms meet in a place, so no carry reaches the next such place. */
static inline binary carryless(uint64_t a, uint64_t b)
{
  const uint64_t fifths = 0x1084210842108421;
  const bits128 wide_fifths = (bits128)fifths << 65 | fifths;
  bits128 product = 0;
  for (int place = 0; place < 5; place++) {
    bits128 sum = 0;
    for (int i = 0; i < 5; i++) {
      sum ^= (bits128)(a & fifths << i) * (b & fifths << (place + 5 - i) % 5);
    }
    product |= sum & wide_fifths << place;
  }
  return as_binary(product);
}
#endif

static inline binary binary_multiply(binary a, binary b)
{
  return CARRYLESS(a, 0, b, 0) ^ CARRYLESS(a, 1, b, 1) ^ swap_halves(CARRYLESS(a, 0, b, 1) ^ CARRYLESS(a, 1, b, 0));
}

#endif
