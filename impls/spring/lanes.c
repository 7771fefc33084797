#include "lanes.h"

typedef uint32_t pair_vec __attribute__((vector_size(2 * LANES)));

static vec factor(const uint16_t powers[Q - 1], size_t exponent)
{
  return as_factor(centre(splat(power_of_z(powers, exponent))));
}

void lanes_prepare(lanes *l, const uint16_t powers[Q - 1])
{
  for (size_t j0 = 0; j0 < 2; j0++) {
    for (size_t j1 = 0; j1 < 8; j1++) {
      for (size_t i0 = 0; i0 < 8; i0++) {
        l->twiddles[8 * j0 + j1][i0] = factor(powers, (4 * j1 + 2 * j0 + 1) * i0 + LOG_OF_INVERSE_N);
      }
    }
    for (size_t row = 0; row < N / 8; row++) {
      l->factors[row][j0] = factor(powers, (2 * j0 + 1) * 8 * row);
    }
  }
}

/* The low bits of a Gray code run forwards and backwards in turn. */
void lanes_set_own(lanes *l, size_t counter, const values *product)
{
  for (size_t k = 0; k < N; k++) {
    uint16_t scaled = (uint16_t)(product->at[k / LANES][k % LANES] * SCALE);
    l->own[0][k][counter] = l->own[1][k][LANES - 1 - counter] = scaled;
  }
}

/* Where lane k of `values` is, once its vectors have been zipped with themselves. This only moves the bits of k. */
INLINE size_t zipped_place(size_t k)
{
  return k / LANES * LANES + k / 4 % 2 * (LANES / 2) + k % LANES / 8 * 4 + k % 4;
}

/* The blocks' value in place 16 j2 + column of `values`, less 1: 0..255. */
INLINE vec value_less_one(const uint32_t pairs[N], const vec own[N], size_t column, size_t j2)
{
  const uint32_t pair = pairs[zipped_place(column) + zipped_place(16 * j2)];
  return reduce_less_one((vec)((pair_vec){0} + pair) * own[16 * j2 + column]);
}

/* Layers 1 and 2. Each column's values are made a turn early, so that the CPU has work while a chain finishes. */
INLINE void transform_columns(lanes *l, const uint32_t pairs[N], const vec own[N])
{
  vec next[8];
  UNROLL
  for (size_t j2 = 0; j2 < 8; j2++) {
    next[j2] = value_less_one(pairs, own, 0, j2);
  }
  for (size_t column = 0; column < COLUMNS; column++) {
    vec x[8];
    UNROLL
    for (size_t j2 = 0; j2 < 8; j2++) {
      x[j2] = next[j2];
    }
    transform8(x, FIRST_BIAS);
    x[0] += 8; /* the 1 that each input lacks cancels in the other outputs */
    UNROLL
    for (size_t k = 0; k < 8; k++) {
      next[k] = value_less_one(pairs, own, (column + 1) % COLUMNS, k);
      l->work[k][column] = twiddle(x[k], l->twiddles[column][k]);
    }
  }
}

/* Layer 3, in place. */
INLINE void transform_row(vec row[8])
{
  vec x[8];
  UNROLL
  for (size_t j1 = 0; j1 < 8; j1++) {
    x[j1] = row[j1];
  }
  transform8(x, SECOND_BIAS);
  UNROLL
  for (size_t i1 = 0; i1 < 8; i1++) {
    row[i1] = shrink(x[i1]);
  }
}

void lanes_transform(lanes *l, const values *shared, uint64_t counter)
{
  /* Each value twice over: broadcasting 32 bits is a plain load, where 16 bits would take a shuffle. */
  _Alignas(vec) uint32_t pairs[N];
  UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    store(pairs + i * LANES, ZIP_LOW(16, shared->at[i], shared->at[i]));
    store(pairs + i * LANES + LANES / 2, ZIP_HIGH(16, shared->at[i], shared->at[i]));
  }
  transform_columns(l, pairs, l->own[counter / LANES % 2]);
  for (size_t i0 = 0; i0 < 8; i0++) {
    transform_row(l->work[i0]);
    transform_row(l->work[i0] + 8);
  }
}
