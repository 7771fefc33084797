/* The widest vector of the instruction set being built, and the few operations that C's operators do not give. */
#ifndef FIREKITE_VECTOR_H
#define FIREKITE_VECTOR_H

#include "codegen.h"
#include "intrinsics.h"
#include "noisebench.h"

#if defined(NB_HAS_AVX512BW)
#define VECTOR_BYTES ((size_t)64)
#elif defined(NB_HAS_AVX2)
#define VECTOR_BYTES ((size_t)32)
#else
#define VECTOR_BYTES ((size_t)16)
#endif
#define VECTOR_BITS (8 * VECTOR_BYTES)
#define LANES (VECTOR_BYTES / 4)

/* For a loop whose count is a constant once its function has been inlined. */
#if defined(__clang__)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

typedef uint32_t vec __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int32_t vec_signed __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t vec_bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t vec_words __attribute__((vector_size(VECTOR_BYTES)));

static inline vec vec_load(const void *from)
{
  vec x;
  memcpy(&x, from, sizeof x);
  return x;
}

static inline void vec_store(void *to, vec x)
{
  memcpy(to, &x, sizeof x);
}

static inline vec vec_all(uint32_t value)
{
  return (vec){0} + value;
}

/* 0, 1, 2, ... */
static inline vec vec_lane_numbers(void)
{
  static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return vec_load(numbers);
}

/* x, with one 128-bit part taken from `other`. */
static inline vec vec_with_part(vec x, size_t part, vec other)
{
  vec here = (vec)(vec_lane_numbers() / 4 == (uint32_t)part);
  return (x & ~here) | (other & here);
}

/* vec_repeat:  16 bytes, in every 128-bit part.
 * vec_lookup:  byte i is byte at[i] < 16 of the same 128-bit part of the table.
 * vec_permute: lane i is lane from[i] of x.
 * vec_min, vec_max: of signed lanes.
 * None of them takes a time that depends on its data. */
#if defined(NB_HAS_AVX512BW)
#define HAS_LOOKUP
static inline vec vec_repeat(const void *from)
{
  return (vec)_mm512_broadcast_i32x4(_mm_loadu_si128(from));
}

static inline vec vec_lookup(vec table, vec at)
{
  return (vec)_mm512_shuffle_epi8((__m512i)table, (__m512i)at);
}

static inline vec vec_permute(vec x, vec from)
{
  return (vec)_mm512_permutexvar_epi32((__m512i)from, (__m512i)x);
}

static inline vec vec_min(vec a, vec b)
{
  return (vec)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

static inline vec vec_max(vec a, vec b)
{
  return (vec)_mm512_max_epi32((__m512i)a, (__m512i)b);
}
#elif defined(NB_HAS_AVX2)
#define HAS_LOOKUP
static inline vec vec_repeat(const void *from)
{
  return (vec)_mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

static inline vec vec_lookup(vec table, vec at)
{
  return (vec)_mm256_shuffle_epi8((__m256i)table, (__m256i)at);
}

static inline vec vec_permute(vec x, vec from)
{
  return (vec)_mm256_permutevar8x32_epi32((__m256i)x, (__m256i)from);
}

static inline vec vec_min(vec a, vec b)
{
  return (vec)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

static inline vec vec_max(vec a, vec b)
{
  return (vec)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
#elif defined(NB_HAS_SSSE3) || defined(NB_HAS_ASIMD)
#define HAS_LOOKUP
static inline vec vec_repeat(const void *from)
{
  return vec_load(from);
}

static inline vec vec_lookup(vec table, vec at)
{
#if defined(NB_HAS_ASIMD)
  return (vec)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)at);
#else
  return (vec)_mm_shuffle_epi8((__m128i)table, (__m128i)at);
#endif
}

static inline vec vec_permute(vec x, vec from)
{
  return vec_lookup(x, from * 0x04040404 + 0x03020100);
}

static inline vec vec_min(vec a, vec b)
{
#if defined(NB_HAS_ASIMD)
  return (vec)vminq_s32((int32x4_t)a, (int32x4_t)b);
#else
  return a ^ ((a ^ b) & (vec)((vec_signed)a > (vec_signed)b));
#endif
}

static inline vec vec_max(vec a, vec b)
{
#if defined(NB_HAS_ASIMD)
  return (vec)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
#else
  return b ^ ((a ^ b) & (vec)((vec_signed)a > (vec_signed)b));
#endif
}
#endif

#endif
