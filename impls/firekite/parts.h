/* The operations of the middle product that move data between the parts of a vector. */
#ifndef FIREKITE_PARTS_H
#define FIREKITE_PARTS_H

#include "clmul.h"
#include "vector.h"

typedef wide wide_in_bytes __attribute__((may_alias));

/* wide_next_parts: x from its second part on, then the first part of `after`.
 * wide_add_parts: y += part 0 of x[0] to x[count - 1], then part 1 of each, and so on. */
#if defined(NB_HAS_VPCLMULQDQ) && defined(NB_HAS_AVX512BW)
static inline wide wide_next_parts(wide x, wide after)
{
  return __builtin_shufflevector(x, after, 2, 3, 4, 5, 6, 7, 8, 9);
}

/* The parts of a and b in turn, as two vectors. */
#define ZIP_LOW(a, b) __builtin_shufflevector(a, b, 0, 1, 8, 9, 2, 3, 10, 11)
#define ZIP_HIGH(a, b) __builtin_shufflevector(a, b, 4, 5, 12, 13, 6, 7, 14, 15)

NB_INLINE void wide_add_parts(wide_in_bytes *y, const wide *x, size_t count)
{
  if (count == 2) {
    y[0] ^= ZIP_LOW(x[0], x[1]);
    y[1] ^= ZIP_HIGH(x[0], x[1]);
  } else if (count == 3) {
    wide first = __builtin_shufflevector(x[0], x[1], 0, 1, 8, 9, 0, 1, 2, 3);
    wide second = __builtin_shufflevector(x[0], x[1], 10, 11, 0, 1, 4, 5, 12, 13);
    wide third = __builtin_shufflevector(x[0], x[1], 0, 1, 6, 7, 14, 15, 0, 1);
    y[0] ^= __builtin_shufflevector(first, x[2], 0, 1, 2, 3, 8, 9, 6, 7);
    y[1] ^= __builtin_shufflevector(second, x[2], 0, 1, 10, 11, 4, 5, 6, 7);
    y[2] ^= __builtin_shufflevector(third, x[2], 12, 13, 2, 3, 4, 5, 14, 15);
  } else {
    wide even[2] = {ZIP_LOW(x[0], x[2]), ZIP_HIGH(x[0], x[2])}, odd[2] = {ZIP_LOW(x[1], x[3]), ZIP_HIGH(x[1], x[3])};
    y[0] ^= ZIP_LOW(even[0], odd[0]);
    y[1] ^= ZIP_HIGH(even[0], odd[0]);
    y[2] ^= ZIP_LOW(even[1], odd[1]);
    y[3] ^= ZIP_HIGH(even[1], odd[1]);
  }
}
#elif defined(NB_HAS_VPCLMULQDQ)
static inline wide wide_next_parts(wide x, wide after)
{
  return __builtin_shufflevector(x, after, 2, 3, 4, 5);
}

NB_INLINE void wide_add_parts(wide_in_bytes *y, const wide *x, size_t count)
{
  UNROLLED
  for (size_t i = 0; i < count / 2; i++) {
    y[i] ^= __builtin_shufflevector(x[2 * i], x[2 * i + 1], 0, 1, 4, 5);
    y[count - 1 - i] ^= __builtin_shufflevector(x[count - 2 - 2 * i], x[count - 1 - 2 * i], 2, 3, 6, 7);
  }
  if (count % 2) {
    y[count / 2] ^= __builtin_shufflevector(x[count - 1], x[0], 0, 1, 6, 7);
  }
}
#else
static inline wide wide_next_parts(wide x, wide after)
{
  (void)x;
  return after;
}

NB_INLINE void wide_add_parts(wide_in_bytes *y, const wide *x, size_t count)
{
  UNROLLED
  for (size_t i = 0; i < count; i++) {
    y[i] ^= x[i];
  }
}
#endif

#endif
