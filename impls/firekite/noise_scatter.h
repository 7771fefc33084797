/* The noise in variable time: each bit is set where its index says, so the addresses written are secret. */
#ifndef FIREKITE_NOISE_SCATTER_H
#define FIREKITE_NOISE_SCATTER_H

#include "indices.h"

typedef struct {
  index_reader reader;
  size_t first, end, vectors;
  uint32_t *places, *bits; /* by index; whole words, as a processor changes them faster than bytes */
} noise_scatter;

/* For the indices from number `first` to before `end`. */
static inline noise_scatter noise_scatter_open(arena *memory, const shape *p, size_t first, size_t end)
{
  noise_scatter self = {
      .reader = index_reader_for(p), .first = first, .end = end, .vectors = divide_up(p->n, VECTOR_BITS)};
  self.places = arena_take(memory, round_up(end, LANES) * sizeof(uint32_t));
  self.bits = arena_take(memory, round_up(end, LANES) * sizeof(uint32_t));
  return self;
}

static inline void noise_scatter_decode(const noise_scatter *self, vec *e, const uint8_t *reversed_state)
{
  const noise_scatter my = *self;
  for (size_t group = my.first / LANES; LANES * group < my.end; group++) {
    vec indices = read_indices(&my.reader, reversed_state, group);
    vec_store(my.places + LANES * group, indices >> 5);
    vec_store(my.bits + LANES * group, 1 << (indices & 31));
  }
  vec zero = {0};
  NB_IN_REGISTER(zero);
#pragma GCC unroll 4
  for (size_t i = 0; i < my.vectors; i++) {
    e[i] = zero;
  }
  uint32_t *words = (uint32_t *)e;
#pragma GCC unroll 8
  for (size_t j = my.first; j < my.end; j++) {
    words[my.places[j]] |= my.bits[j];
  }
}

#endif
