/* From a polynomial's values X_j at the roots 3^(2j + 1) to its coefficients c_i = sum_j X_j z^((2j + 1) i) / 128,
 * where z = 1/3. It is exact for every unit.
 *
 * With j = j0 + 2 j1 + 16 j2 and i = i0 + 8 i1 + 64 i2, the exponent is 32 j2 i0 + 4 j1 i0 + 32 j1 i1 + (2 j0 + 1) i
 * mod 256. So there are four layers:
 *   1. transforms of size 8 over j2, with the root z^32 = -4, which need only shifts;
 *   2. the twiddle factors z^(4 j1 i0) / 128, and a transposition;
 *   3. transforms of size 8 over j1;
 *   4. c_i = z^i u + z^(3i) v, where u has j0 = 0 and v has j0 = 1.
 * Each j0 is an 8 x 8 matrix with a row in each segment. These are the two layouts of Section 4: 128-bit vectors take
 * the matrices in turn, and 256-bit vectors take both at once. A 512-bit vector holds two blocks side by side. */
#ifndef SPRING_TRANSFORM_H
#define SPRING_TRANSFORM_H

#ifdef SPRING_PAPER
#include "arithmetic_paper.h"
#else
#include "arithmetic_fast.h"
#endif

enum {
  VECTORS = N / LANES,
  WIDTH = LANES == 8 ? 8 : 16, /* lanes of a vector that belong to one block */
  ROWS = N / WIDTH,
  PASSES = 16 / WIDTH,
  BLOCKS_AT_ONCE = LANES / WIDTH,
  LOG_OF_INVERSE_N = 80 /* z^80 = 3^176 = -2 = 1/128 */
};

/* X_j is in lane 16 j2 + 8 j0 + j1, as as_value() gives it. */
typedef struct {
  vec at[VECTORS];
} values;

typedef struct {
  vec twiddles[8][PASSES], u_factors[ROWS], v_factors[ROWS];
} transform_tables;

static inline size_t root_in_lane(size_t lane)
{
  return lane / 16 * 16 + lane % 8 * 2 + lane / 8 % 2;
}

/* Here and below, `powers` are those of 3. */
static inline uint16_t power_of_z(const uint16_t powers[Q - 1], size_t exponent)
{
  return powers[-exponent % (Q - 1)];
}

static inline void fill_transform_tables(transform_tables *t, const uint16_t powers[Q - 1])
{
  for (size_t row = 0; row < ROWS; row++) {
    vec twiddles, u_factors, v_factors;
    for (size_t lane = 0; lane < LANES; lane++) {
      size_t i = row * WIDTH + lane % WIDTH, i0 = row / PASSES, j1 = lane % 8;
      twiddles[lane] = power_of_z(powers, 4 * j1 * i0 + LOG_OF_INVERSE_N);
      u_factors[lane] = power_of_z(powers, i);
      v_factors[lane] = power_of_z(powers, 3 * i);
    }
    t->twiddles[row / PASSES][row % PASSES] = as_factor(centre(twiddles));
    t->u_factors[row] = as_factor(centre(u_factors));
    t->v_factors[row] = as_factor(centre(v_factors));
  }
}

/* y_k = bias + sum_j x_j (-4)^(jk), with each power taken in -64..64, and no reduction. For k > 0 the weights cancel,
 * and the positive ones add up to 1 + 4 + 16 + 64 = 85 at most: inputs within D of each other give |y_k| <= 85 D. */
INLINE void transform8(vec x[8], uint16_t bias)
{
  vec first = x[0] + bias;
  vec s0 = first + x[4], s1 = x[1] + x[5], s2 = x[2] + x[6], s3 = x[3] + x[7];
  vec d0 = first - x[4], d1 = x[1] - x[5], d2 = x[2] - x[6], d3 = x[3] - x[7];
  vec even = s0 + s2, odd = s1 + s3, real = s0 - s2, imaginary = (s1 - s3) << 4;
  x[0] = even + odd;
  x[4] = even - odd;
  x[2] = real + imaginary;
  x[6] = real - imaginary;
  vec plus = d0 + (d2 << 4), minus = d0 - (d2 << 4), low = (d1 << 2) + (d3 << 6), high = (d1 << 6) + (d3 << 2);
  x[1] = plus - low;
  x[5] = plus + low;
  x[3] = minus - high;
  x[7] = minus + high;
}

#if LANES == 32
typedef uint64_t half_vec __attribute__((vector_size(32)));
#endif

/* Row `row` of each of BLOCKS_AT_ONCE blocks. */
INLINE vec load_row(const values *blocks, size_t row)
{
#if LANES == 32
  word_vec first = (word_vec)blocks[0].at[row / 2], second = (word_vec)blocks[1].at[row / 2];
  return (vec)(row % 2 ? __builtin_shufflevector(first, second, 4, 5, 6, 7, 12, 13, 14, 15)
                       : __builtin_shufflevector(first, second, 0, 1, 2, 3, 8, 9, 10, 11));
#else
  return blocks->at[row];
#endif
}

INLINE void store_row(polynomial *blocks, size_t row, vec x)
{
#if LANES == 32
  half_vec first = __builtin_shufflevector((word_vec)x, (word_vec)x, 0, 1, 2, 3);
  half_vec second = __builtin_shufflevector((word_vec)x, (word_vec)x, 4, 5, 6, 7);
  memcpy(blocks[0].at + row * WIDTH, &first, sizeof first);
  memcpy(blocks[1].at + row * WIDTH, &second, sizeof second);
#else
  store(blocks->at + row * WIDTH, x);
#endif
}

/* Gathers the u and the v of output row `row`. On AVX2, this is the VPERM2I128 of Section 4. */
INLINE void split(vec x[PASSES][8], size_t row, vec *u, vec *v)
{
#if LANES == 8
  *u = x[0][row];
  *v = x[1][row];
#else
  word_vec a = (word_vec)x[0][2 * row], b = (word_vec)x[0][2 * row + 1];
#if LANES == 16
  *u = (vec)__builtin_shufflevector(a, b, 0, 1, 4, 5);
  *v = (vec)__builtin_shufflevector(a, b, 2, 3, 6, 7);
#else
  *u = (vec)__builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
  *v = (vec)__builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
#endif
#endif
}

/* The transform comes in two halves, each on BLOCKS_AT_ONCE blocks. Run over a batch one after the other, they have
 * shorter chains of dependent instructions than the whole has, so the CPU overlaps more blocks. */

/* Layers 1 and 2. `out` only stores the vectors for finish_transform. */
INLINE void begin_transform(const transform_tables *t, polynomial *out, const values *in)
{
  UNROLL
  for (size_t pass = 0; pass < PASSES; pass++) {
    vec x[8];
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      x[i] = load_row(in, i * PASSES + pass);
    }
    transform8(x, FIRST_BIAS);
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      x[i] = twiddle(x[i], t->twiddles[i][pass]);
    }
    transpose(x);
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      store((vec *)out + 8 * pass + i, x[i]);
    }
  }
}

/* Layers 3 and 4, in place. */
INLINE void finish_transform(const transform_tables *t, polynomial *blocks)
{
  vec x[PASSES][8];
  UNROLL
  for (size_t pass = 0; pass < PASSES; pass++) {
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      x[pass][i] = load((vec *)blocks + 8 * pass + i);
    }
    transform8(x[pass], SECOND_BIAS);
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      x[pass][i] = shrink(x[pass][i]);
    }
  }
  UNROLL
  for (size_t low = 0; low < ROWS / 2; low++) {
    size_t high = low + ROWS / 2;
    vec u, v;
    split(x, low, &u, &v);
    store_row(blocks, low, combine(u, t->u_factors[low], v, t->v_factors[low]));
    store_row(blocks, high, combine(u, t->u_factors[high], v, t->v_factors[high]));
  }
}

#endif
