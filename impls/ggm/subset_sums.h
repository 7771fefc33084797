/* A times many small secrets, with no multiplication. A secret is a weighted sum of log B vectors of bits, less B/2.
 * For three columns of a row, the eight subset sums are a table of 16 bytes, and one byte shuffle looks it up for a bit
 * of another secret in each lane. The table is in a register, so no address is secret. */
#ifndef GGM_SUBSET_SUMS_H
#define GGM_SUBSET_SUMS_H

#include "ggm.h"

typedef struct subset_sums subset_sums;

/* Whether this takes fewer instructions than dot products do. Never for one secret, or without a byte shuffle. */
int subset_sums_pay(const ggm_shape *shape, size_t count);

subset_sums *subset_sums_open(const ggm_shape *shape);
void subset_sums_close(subset_sums *a);
void subset_sums_set_row(subset_sums *a, size_t i, const uint16_t *row);

/* As ggm_multiply, with the same rows for all. The secrets must lie in their range. Both arrays must have room
 * for `count` rounded up to a multiple of 8. */
void subset_sums_multiply(subset_sums *a, uint16_t *t, const int16_t *secrets, ggm_rows rows, size_t count);

#endif
