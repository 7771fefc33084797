/* What sets a variant apart: how it turns products into output. rs.c, bch.c and crt.c implement this. */
#ifndef SPRING_ROUNDING_H
#define SPRING_ROUNDING_H

#include "ring.h"

/* Room for the output of a batch, and for the vectors that are stored past its end. */
enum { BATCH_BYTES = BATCH * N / 2 + 128 };

typedef struct rounding rounding;

rounding *rounding_open(const nb_setup *setup); /* for free() */

/* Walks the ring over a batch, as ring_walk does, and returns the number of whole bytes that it gives. */
size_t round_blocks(rounding *r, uint8_t out[BATCH_BYTES], ring *products, uint64_t counter, size_t count);

/* The PRF's output, given P(x) mod 257. It may overwrite the product. */
void round_prf(const rounding *r, uint8_t *out, polynomial *product, bits128 x);

/* The next three matter only to a variant that keeps a state of its own. */

/* Takes a unit's coefficients mod 2, and returns whether they are acceptable. */
int rounding_set_unit(rounding *r, size_t index, bits128 parities);

void rounding_seek(rounding *r, bits128 x);

/* Writes what round_blocks held back, padded with zeros to a byte, and returns the number of bits. */
size_t round_rest(rounding *r, uint8_t *out);

#endif
