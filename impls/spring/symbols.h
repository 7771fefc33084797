/* SPRING-RS's rejection and rounding (Section 2.1). symbols_ref.c and symbols_vector.c implement this.
 * A symbol is held in the top bits of a byte; the bits below them mean nothing. */
#ifndef SPRING_SYMBOLS_H
#define SPRING_SYMBOLS_H

#include "ring.h"

/* These functions may read and write this many bytes past the end of their data. */
enum { SYMBOL_SLACK = 128 };

typedef enum { TOP_BITS, AUTHORS, PRINTED } rounding_kind;

typedef struct {
  unsigned bits; /* log2(p) */
  unsigned d;    /* coefficients that are rejected together */
  rounding_kind kind;
} symbol_rule;

/* Rounds each group of d coefficients that has no 256 in it, and returns the number of symbols.
 * It takes at most BATCH blocks, and may overwrite them. */
size_t keep_symbols(symbol_rule rule, uint8_t *symbols, polynomial *blocks, size_t count);

#ifdef SPRING_LANES
/* The same, for the blocks that ring_walk would give. */
size_t keep_symbols_in_lanes(symbol_rule rule, uint8_t *symbols, ring *products, uint64_t counter, size_t count);
#endif

/* Joins a multiple of 8 symbols, most significant bit first. `out` needs room for count / 2 bytes. */
void pack_symbols(uint8_t *out, const uint8_t *symbols, size_t count, unsigned bits);

#endif
