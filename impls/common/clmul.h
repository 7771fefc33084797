/* The widest vector that has a carry-less multiplication. It is made of PARTS parts, each a pair of 64-bit words, and
 * every operation here keeps the parts apart. */
#ifndef NB_CLMUL_H
#define NB_CLMUL_H

#include "codegen.h"
#include "intrinsics.h"
#include "noisebench.h"

/* WIDE_EACH_PART lists words(w) for the first word w of each part. `halves` picks a's word by bit 0, and b's by bit 4.
 */
#if defined(NB_HAS_VPCLMULQDQ) && defined(NB_HAS_AVX512F)
#define PARTS ((size_t)4)
#define WIDE_EACH_PART(words) words(0), words(2), words(4), words(6)
#define WIDE_CLMUL(a, b, halves) _mm512_clmulepi64_epi128((__m512i)(a), (__m512i)(b), halves)
#elif defined(NB_HAS_VPCLMULQDQ)
#define PARTS ((size_t)2)
#define WIDE_EACH_PART(words) words(0), words(2)
#define WIDE_CLMUL(a, b, halves) _mm256_clmulepi64_epi128((__m256i)(a), (__m256i)(b), halves)
#elif defined(NB_HAS_PCLMULQDQ)
#define PARTS ((size_t)1)
#define WIDE_EACH_PART(words) words(0)
#define WIDE_CLMUL(a, b, halves) _mm_clmulepi64_si128((__m128i)(a), (__m128i)(b), halves)
#else
#define PARTS ((size_t)1)
#define WIDE_EACH_PART(words) words(0)
#define WIDE_CLMUL(a, b, halves)                                                                                       \
  vreinterpretq_u64_p128((halves) == 0x11 ? vmull_high_p64((poly64x2_t)(a), (poly64x2_t)(b))                           \
                                          : vmull_p64((a)[(halves) % 2], (b)[(halves) / 16]))
#endif

typedef uint64_t wide __attribute__((vector_size(16 * PARTS)));
typedef uint64_t wide_part __attribute__((vector_size(16)));

NB_INLINE wide low_times_low(wide a, wide b)
{
  return (wide)WIDE_CLMUL(a, b, 0x00);
}

NB_INLINE wide high_times_low(wide a, wide b)
{
  return (wide)WIDE_CLMUL(a, b, 0x01);
}

NB_INLINE wide high_times_high(wide a, wide b)
{
  return (wide)WIDE_CLMUL(a, b, 0x11);
}

/* The high word of `below`, then the low word of `above`. */
NB_INLINE wide straddle(wide below, wide above)
{
#define WIDE_MIDDLE_WORDS(first) (first) + 1, (first) + 2 * PARTS
  return __builtin_shufflevector(below, above, WIDE_EACH_PART(WIDE_MIDDLE_WORDS));
}

NB_INLINE wide wide_all(uint64_t word)
{
  wide x = (wide){0} + word;
  NB_IN_REGISTER(x);
  return x;
}

NB_INLINE wide wide_repeat(wide_part part)
{
#define WIDE_BOTH_WORDS(first) 0, 1
  return __builtin_shufflevector(part, part, WIDE_EACH_PART(WIDE_BOTH_WORDS));
}

#endif
