/* Counter mode in `fast`: the transform of transform.h on LANES consecutive blocks, with one block in each lane. Its
 * layers and their ranges are the same, but none of them moves a word between lanes. Layer 2 takes over the
 * factor z^((2 j0 + 1) i0) from layer 4, so that eight coefficients in a row share their last factors.
 *
 * From a counter that is a multiple of LANES, those blocks differ only in the low bits of x. So each is a product that
 * they all share, times an entry of a table that is fixed for the key. */
#ifndef SPRING_LANES_H
#define SPRING_LANES_H

#include "transform.h"

_Static_assert(BATCH % LANES == 0, "a batch must not end between lanes");

enum { COLUMNS = 16 }; /* numbered 8 j0 + j1, and after layer 3, 8 j0 + i1 */

typedef struct {
  vec own[2][N];            /* that table, for even and odd counter / LANES: in the order of `values`, scaled */
  vec twiddles[COLUMNS][8]; /* by i0 */
  vec factors[N / 8][2];    /* of layer 4, by i div 8 and j0 */
  vec work[8][COLUMNS];     /* by i0 */
} lanes;

/* `powers` are those of 3. */
void lanes_prepare(lanes *l, const uint16_t powers[Q - 1]);

/* Takes the product of the s_i that gray(counter) selects, without a, for a counter below LANES. */
void lanes_set_own(lanes *l, size_t counter, const values *product);

/* Layers 1 to 3 of the LANES blocks among which block `counter` is. */
void lanes_transform(lanes *l, const values *shared, uint64_t counter);

/* In place of ring_walk. It takes all LANES blocks among which block `counter` is, times a factor in 1..256, and leaves
 * layer 4 to the caller. */
const lanes *ring_walk_lanes(ring *r, uint64_t counter, uint16_t factor);

/* Layer 4 for coefficient 8 row + i0 of each block, before it is reduced: the scaled form of a number within 30702. */
INLINE vec scaled_coefficient(const lanes *l, size_t row, size_t i0)
{
  return l->work[i0][row % 8] * l->factors[row][0] + l->work[i0][8 + row % 8] * l->factors[row][1];
}

/* Out: 0..256. */
INLINE vec coefficient(const lanes *l, size_t row, size_t i0)
{
  return reduce_less_one(scaled_coefficient(l, row, i0) + BIAS);
}

/* Writes each lane's words of x[0] to x[7] side by side. The lanes go `stride` bytes apart. */
INLINE void store_by_lane(void *to, size_t stride, vec x[8])
{
  transpose(x);
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    store_segments((uint8_t *)to + i * stride, 8 * stride, x[i]);
  }
}

#endif
