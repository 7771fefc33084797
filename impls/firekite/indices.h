/* Unpacks the noise indices of a reversed state, a vector at a time. They come out last first, which is all the same to
 * their OR. */
#ifndef FIREKITE_INDICES_H
#define FIREKITE_INDICES_H

#include "bits.h"
#include "method.h"

typedef struct {
  vec bytes, shifts; /* for each lane, the four bytes that hold its index, and where the index starts in them */
  uint32_t mask;
  size_t log_n;
} index_reader;

#if defined(NB_HAS_AVX2)
/* Eight indices are log n whole bytes. A 128-bit part of the vector has four of them. */
static inline size_t part_start(size_t part, size_t log_n)
{
  return part * 4 * log_n / 8;
}
#endif

static inline index_reader index_reader_for(const shape *p)
{
  index_reader self = {.mask = (uint32_t)p->n - 1, .log_n = p->log_n};
#if defined(NB_HAS_AVX2)
  for (size_t lane = 0; lane < LANES; lane++) {
    size_t start = lane * p->log_n - 8 * part_start(lane / 4, p->log_n);
    self.bytes[lane] = (uint32_t)(start / 8 * 0x01010101 + 0x03020100);
    self.shifts[lane] = (uint32_t)(start % 8);
  }
#endif
  return self;
}

/* Indices number LANES * group and on. Those from number k on are below n, and otherwise anything. */
static inline vec read_indices(const index_reader *self, const uint8_t *reversed_state, size_t group)
{
#if defined(NB_HAS_AVX2)
  const uint8_t *from = reversed_state + group * (LANES / 8) * self->log_n;
  vec parts = vec_repeat(from);
  UNROLLED
  for (size_t part = 1; part < LANES / 4; part++) {
    parts = vec_with_part(parts, part, vec_repeat(from + part_start(part, self->log_n)));
  }
  return vec_lookup(parts, self->bytes) >> self->shifts & self->mask;
#else
  vec indices = {0};
  UNROLLED
  for (size_t lane = 0; lane < LANES; lane++) {
    indices[lane] = (uint32_t)bits_at(reversed_state, (LANES * group + lane) * self->log_n);
  }
  return indices & self->mask;
#endif
}

#endif
