/* Subset products P(x) = a * prod s_i^(x_i) in Z_257[X]/(X^128 + 1), which all three variants round.
 * ring_ref.c and ring_vector.c implement this. The key is secret; x and the counter are not. */
#ifndef SPRING_RING_H
#define SPRING_RING_H

#include "noisebench.h"

enum {
  N = 128,
  Q = 257,
  GENERATOR = 3,       /* of Z_257^*. Its odd powers are the roots of X^128 + 1; root j is 3^(2j + 1). */
  COUNTER_BITS = 64,   /* the low bits of x; the rest are the IV */
  MAX_UNITS = 1 + 128, /* unit 0 is a, and unit 1 + i is s_i */
  BATCH = 32           /* blocks that are made at a time */
};

typedef unsigned __int128 bits128;

typedef struct {
  _Alignas(64) uint16_t at[N]; /* coefficients in 0..256, constant term first */
} polynomial;

static inline uint64_t gray(uint64_t counter)
{
  return counter ^ counter >> 1;
}

/* The i for which block `counter` differs from the next by s_i, or by its inverse if `*inverse` is set.
 * The step after block 2^64 - 1 gets some valid index; its result is never output. */
static inline unsigned gray_step(uint64_t counter, unsigned *inverse)
{
  unsigned i = (unsigned)__builtin_ctzll((counter + 1) | (uint64_t)1 << 63);
  *inverse = gray(counter) >> i & 1;
  return i;
}

typedef struct ring ring;

ring *ring_open(void); /* for free() */

/* Returns whether the polynomial is a unit. */
int ring_set_unit(ring *r, size_t index, const polynomial *unit);

/* The unit whose value at root j is bytes[j] + 1. */
void ring_forge_unit(ring *r, size_t index, const uint8_t bytes[N]);

void ring_product(const ring *r, polynomial *out, bits128 x);

/* Starts counter mode at x = gray(counter) || iv. */
void ring_seek(ring *r, bits128 x);

/* Blocks counter, counter + 1, ..., carrying on from ring_seek or the last walk. They may not cross a multiple of
 * BATCH, and if they end before one, the next call must be ring_seek. For `fast`, see lanes.h instead. */
void ring_walk(ring *r, polynomial *out, uint64_t counter, size_t count);

#endif
