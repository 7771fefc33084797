/* The Bernoulli sampler that noise.py specifies, on many columns at once. No branch or address depends on the stream.
 */
#ifndef RINGLPN_NOISE_H
#define RINGLPN_NOISE_H

#include "aes.h"

enum { THRESHOLD_BITS = 32, TAIL_BATCHES = 3 }; /* a head is one batch */

typedef struct {
  aes_vector steps[THRESHOLD_BITS + 1]; /* masks: whether a digit of the threshold differs from the one above it */
  size_t rows, spares;
  aes_vector *queue; /* for each column, what `pick` makes of its unused tails, the next one first */
} sampler;

static inline void sampler_open(sampler *s, size_t size, uint32_t threshold, size_t spares)
{
  const uint64_t steps = (uint64_t)threshold << 1 ^ threshold; /* with a zero digit at either end */
  for (int i = 0; i <= THRESHOLD_BITS; i++) {
    s->steps[i] = (aes_vector){0} - (uint32_t)(steps >> (THRESHOLD_BITS - i) & 1);
  }
  s->rows = (size + PLANE_BYTES - 1) / PLANE_BYTES;
  s->spares = spares;
  s->queue = nb_alloc(spares * sizeof *s->queue);
}

static inline void sampler_close(sampler *s)
{
  free(s->queue);
}

/* The digit under a word's leading one is the sum of the steps down to it: step_0 + ~x_0 (step_1 + ~x_1 (...)), where
 * x_i is plane i. This is a batch of that, around `inner`. */
static inline aes_vector pick(const aes_vector planes[AES_BATCH], const aes_vector *steps, aes_vector inner)
{
  for (int i = AES_BATCH - 1; i >= 0; i--) {
    inner = steps[i] ^ (~planes[i] & inner);
  }
  return inner;
}

static inline void fill_queue(const sampler *s, aes_stream *stream, size_t part)
{
  for (size_t spare = 0; spare < s->spares; spare++) {
    aes_vector planes[AES_BATCH], bits = s->steps[THRESHOLD_BITS];
    for (size_t i = TAIL_BATCHES; i-- > 0;) {
      aes_planes(stream, stream->batch + spare * TAIL_BATCHES + i, part, planes);
      bits = pick(planes, s->steps + (1 + i) * AES_BATCH, bits);
    }
    s->queue[spare] = bits;
  }
}

/* Writes s->rows whole planes. */
static inline void sample_bernoulli(const sampler *s, aes_stream *stream, uint8_t *noise)
{
  const size_t rows = s->rows, spares = s->spares;
  const uint64_t first_head = stream->batch + spares * TAIL_BATCHES;
  aes_vector *queue = s->queue;
  for (size_t part = 0; part < PLANE_PARTS; part++) {
    fill_queue(s, stream, part);
    for (size_t row = 0; row < rows; row++) {
      aes_vector planes[AES_BATCH], decided = {0}, ahead = queue[0];
      aes_planes(stream, first_head + row, part, planes);
      aes_vector bits = pick(planes, s->steps, ahead);
      memcpy(noise + row * PLANE_BYTES + part * sizeof bits, &bits, sizeof bits);
      for (int i = 0; i < AES_BATCH; i++) {
        decided |= planes[i];
      }
      /* The queue moves up in the columns that have taken a tail. */
#pragma GCC unroll 2
      for (size_t i = 1; i < spares; i++) {
        aes_vector behind = queue[i];
        queue[i - 1] = behind ^ ((behind ^ ahead) & decided);
        ahead = behind;
      }
    }
  }
  stream->batch = first_head + rows;
}

#endif
