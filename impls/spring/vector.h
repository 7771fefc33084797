/* Vectors of 16-bit lanes on SSE2, AVX2, AVX-512 and NEON. The C operators work on them, modulo 2^16; this file adds
 * what has no operator. A "segment" is 128 bits of a vector. */
#ifndef SPRING_VECTOR_H
#define SPRING_VECTOR_H

#include "intrinsics.h"
#include "noisebench.h"

#if defined(NB_HAS_AVX512BW)
#define LANES 32
#define X86(name, a, b) ((vec)_mm512_##name((__m512i)(a), (__m512i)(b)))
#elif defined(NB_HAS_AVX2)
#define LANES 16
#define X86(name, a, b) ((vec)_mm256_##name((__m256i)(a), (__m256i)(b)))
#elif defined(NB_HAS_SSE2)
#define LANES 8
#define X86(name, a, b) ((vec)_mm_##name((__m128i)(a), (__m128i)(b)))
#else
#define LANES 8
#endif

#ifdef NB_SANITIZE /* unrolled and instrumented, the transform takes many times as long to compile */
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
#define INLINE static inline __attribute__((always_inline))

typedef uint16_t vec __attribute__((vector_size(2 * LANES)));
typedef int16_t signed_vec __attribute__((vector_size(2 * LANES)));
typedef uint8_t byte_vec __attribute__((vector_size(2 * LANES)));
typedef uint64_t word_vec __attribute__((vector_size(2 * LANES)));

INLINE vec load(const void *from)
{
  vec x;
  memcpy(&x, from, sizeof x);
  return x;
}

INLINE void store(void *to, vec x)
{
  memcpy(to, &x, sizeof x);
}

/* The segments go `stride` bytes apart. */
INLINE void store_segments(uint8_t *to, size_t stride, vec x)
{
#if LANES == 16 /* in the general form, GCC would pass them through the stack */
  _mm256_storeu2_m128i((__m128i *)(to + stride), (__m128i *)to, (__m256i)x);
#else
  for (size_t i = 0; i < LANES / 8; i++) {
    memcpy(to + i * stride, (uint8_t *)&x + 16 * i, 16);
  }
#endif
}

INLINE vec splat(uint16_t value)
{
  return (vec){0} + value;
}

#ifdef X86

/* The high half of each product. */
INLINE vec high_signed(vec a, vec b)
{
  return X86(mulhi_epi16, a, b);
}

INLINE vec high_unsigned(vec a, vec b)
{
#ifdef NB_SIMDE /* which lacks this instruction */
  return high_signed(a, b) + ((vec)((signed_vec)a >> 15) & b) + ((vec)((signed_vec)b >> 15) & a);
#else
  return X86(mulhi_epu16, a, b);
#endif
}

/* Halves an even `bits`, and sets its top bit where the mask is set: that is their average, rounded up. */
INLINE vec shift_in(vec bits, vec mask)
{
  return X86(avg_epu16, bits, mask);
}

/* Within each segment, the items of a and b in turn: the first half of them, or the second. */
#define ZIP_LOW(bits, a, b) X86(unpacklo_epi##bits, a, b)
#define ZIP_HIGH(bits, a, b) X86(unpackhi_epi##bits, a, b)

/* The pack instructions work segment by segment. This puts all of the first operand before the second. */
INLINE vec in_order(vec packed)
{
#if LANES == 32
  return (vec)__builtin_shufflevector((word_vec)packed, (word_vec)packed, 0, 2, 4, 6, 1, 3, 5, 7);
#elif LANES == 16
  return (vec)__builtin_shufflevector((word_vec)packed, (word_vec)packed, 0, 2, 1, 3);
#else
  return packed;
#endif
}

/* The lanes of a and then of b as bytes, each clamped to 0..255. */
INLINE vec narrow(vec a, vec b)
{
  return in_order(X86(packus_epi16, a, b));
}

/* The top bit of each lane of a and then of b, from bit 0 up. */
INLINE uint64_t signs(vec a, vec b)
{
  vec bytes = in_order(X86(packs_epi16, a, b));
#if LANES == 32
  return _mm512_movepi8_mask((__m512i)bytes);
#elif LANES == 16
  return (uint32_t)_mm256_movemask_epi8((__m256i)bytes);
#else
  return (uint32_t)_mm_movemask_epi8((__m128i)bytes);
#endif
}

#else

INLINE vec high_signed(vec a, vec b)
{
  int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
  return (vec)vuzp2q_s16((int16x8_t)vmull_s16(vget_low_s16(x), vget_low_s16(y)), (int16x8_t)vmull_high_s16(x, y));
}

INLINE vec high_unsigned(vec a, vec b)
{
  uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
  return (vec)vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16(x), vget_low_u16(y)), (uint16x8_t)vmull_high_u16(x, y));
}

INLINE vec shift_in(vec bits, vec mask)
{
  return (vec)vrhaddq_u16((uint16x8_t)bits, (uint16x8_t)mask);
}

typedef uint16x8_t items16;
typedef uint32x4_t items32;
typedef uint64x2_t items64;
#define ZIP_LOW(bits, a, b) ((vec)vzip1q_u##bits((items##bits)(a), (items##bits)(b)))
#define ZIP_HIGH(bits, a, b) ((vec)vzip2q_u##bits((items##bits)(a), (items##bits)(b)))

INLINE vec narrow(vec a, vec b)
{
  return (vec)vqmovun_high_s16(vqmovun_s16((int16x8_t)a), (int16x8_t)b);
}

/* NEON has no instruction for this, so each lane gets its own weight, and they are summed. */
INLINE uint64_t signs(vec a, vec b)
{
  const vec weights = {1, 2, 4, 8, 16, 32, 64, 128};
  return vaddvq_u16((uint16x8_t)(((vec)((signed_vec)a >> 15) & weights) | ((vec)((signed_vec)b >> 15) & weights << 8)));
}

#endif

/* Byte `index` of the table, for indices in 0..15, with no secret address. Every segment holds the same 16 bytes,
 * and the first of them is 0. */
INLINE vec look_up(vec table, vec index)
{
#if defined(NB_HAS_AVX2) || defined(NB_HAS_SSSE3)
  return X86(shuffle_epi8, table, index);
#elif defined(NB_HAS_ASIMD)
  return (vec)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)index);
#else
  vec found = {0};
  for (uint16_t i = 1; i < 16; i++) {
    found |= (vec)(index == i) & splat(((byte_vec)table)[i]);
  }
  return found;
#endif
}

/* Transposes the 8 x 8 matrix in each segment. */
INLINE void transpose(vec x[8])
{
  vec pairs[8], quads[8];
  UNROLL
  for (size_t i = 0; i < 4; i++) {
    pairs[i] = ZIP_LOW(16, x[2 * i], x[2 * i + 1]);
    pairs[i + 4] = ZIP_HIGH(16, x[2 * i], x[2 * i + 1]);
  }
  UNROLL
  for (size_t i = 0; i < 4; i++) {
    size_t to = i / 2 * 4 + i % 2;
    quads[to] = ZIP_LOW(32, pairs[2 * i], pairs[2 * i + 1]);
    quads[to + 2] = ZIP_HIGH(32, pairs[2 * i], pairs[2 * i + 1]);
  }
  UNROLL
  for (size_t i = 0; i < 8; i += 2) {
    x[i] = ZIP_LOW(64, quads[i], quads[i + 1]);
    x[i + 1] = ZIP_HIGH(64, quads[i], quads[i + 1]);
  }
}

#endif
