/* AES-256 in counter mode, in constant time. The counter is the whole block, big-endian, and starts at zero.
 * The stream is read in batches of 8 planes of 32 bytes. A vector holds a whole plane, or one part of two. */
#ifndef RINGLPN_AES_H
#define RINGLPN_AES_H

#include "codegen.h"
#include "intrinsics.h"
#include "noisebench.h"

enum { AES_KEY_BYTES = 32, AES_ROUNDS = 14, AES_BATCH = 8, PLANE_BYTES = 32, BATCH_BYTES = AES_BATCH * PLANE_BYTES };
enum { BATCHES_A_BYTE = 256 * 16 / BATCH_BYTES }; /* until the counter's last byte wraps */

typedef uint32_t aes_block __attribute__((vector_size(16))); /* four columns */

#if defined(NB_HAS_VAES) && !defined(NB_SIMDE) /* SIMDe has no VAES */
#define AES_SHARES_ROUNDS
typedef uint32_t aes_vector __attribute__((vector_size(32)));
#define AES_BROADCAST(block) __builtin_shufflevector(block, block, 0, 1, 2, 3, 0, 1, 2, 3)
#define AES_SECOND_BLOCK ((aes_vector){0, 0, 0, 0, 0, 0, 0, 1u << 24})
#define AES_X86(instruction, x, key) ((aes_vector)_mm256_##instruction##_epi128((__m256i)(x), (__m256i)(key)))
#else
typedef aes_block aes_vector;
#define AES_BROADCAST(block) (block)
#define AES_SECOND_BLOCK 0u
#define AES_X86(instruction, x, key) ((aes_vector)_mm_##instruction##_si128((__m128i)(x), (__m128i)(key)))
#endif
enum { PLANE_PARTS = PLANE_BYTES / sizeof(aes_vector) };

/* Each variant gives aes_encrypt, and aes_sub_words: SubBytes on four equal columns, which ShiftRows leaves alone. */
#if defined(NB_HAS_AES) && defined(NB_HAS_SSE2)
static inline aes_block aes_sub_words(aes_block words)
{
  return (aes_block)_mm_aesenclast_si128((__m128i)words, _mm_setzero_si128());
}

static inline void aes_encrypt(aes_vector x[AES_BATCH], const aes_vector keys[AES_ROUNDS + 1])
{
  for (int i = 0; i < AES_BATCH; i++) {
    x[i] ^= keys[0];
  }
  /* Unrolled, GCC keeps the keys in registers and spills the blocks, which can halve the speed. */
#pragma GCC unroll 1
  for (int round = 1; round < AES_ROUNDS; round++) {
    for (int i = 0; i < AES_BATCH; i++) {
      x[i] = AES_X86(aesenc, x[i], keys[round]);
    }
  }
  for (int i = 0; i < AES_BATCH; i++) {
    x[i] = AES_X86(aesenclast, x[i], keys[AES_ROUNDS]);
  }
}
#elif defined(NB_HAS_AES)
static inline aes_block aes_sub_words(aes_block words)
{
  return (aes_block)vaeseq_u8((uint8x16_t)words, vdupq_n_u8(0));
}

static inline void aes_encrypt(aes_vector x[AES_BATCH], const aes_vector keys[AES_ROUNDS + 1])
{
  for (int round = 0; round < AES_ROUNDS - 1; round++) {
    for (int i = 0; i < AES_BATCH; i++) {
      x[i] = (aes_vector)vaesmcq_u8(vaeseq_u8((uint8x16_t)x[i], (uint8x16_t)keys[round]));
    }
  }
  for (int i = 0; i < AES_BATCH; i++) {
    x[i] = (aes_vector)vaeseq_u8((uint8x16_t)x[i], (uint8x16_t)keys[AES_ROUNDS - 1]) ^ keys[AES_ROUNDS];
  }
}
#else
#include "aes_portable.h"
#endif

typedef struct {
  aes_vector keys[AES_ROUNDS + 1];
  uint64_t batch; /* the next one to be read */
#ifdef AES_SHARES_ROUNDS
  aes_vector by_last_byte[BATCHES_A_BYTE][AES_BATCH];
  aes_vector by_other_bytes; /* for the BATCHES_A_BYTE batches from `since` on */
  uint64_t since;
#endif
} aes_stream;

/* The counters of one part of a batch's first plane, and what plane i adds to them: it is the blocks 2i and 2i + 1. */
static inline aes_block first_counter(uint64_t batch, size_t part)
{
  const uint64_t counter = __builtin_bswap64(batch * (BATCH_BYTES / 16) + part);
  return (aes_block){0, 0, (uint32_t)counter, (uint32_t)(counter >> 32)};
}

static inline aes_vector plane_counters(aes_block first, uint32_t i)
{
  const aes_block offset = {0, 0, 0, 2 * i << 24};
  return AES_BROADCAST(first) ^ (AES_BROADCAST(offset) | AES_SECOND_BLOCK);
}

/* aes_planes gives one part of each plane of a batch. */
#ifdef AES_SHARES_ROUNDS
/* Below 2^40, a counter's last byte and its other bytes reach different columns in round 1, and so different S-boxes in
 * round 2. The state after two rounds is therefore a term for the last byte, from a table, plus a term that 256
 * blocks share. The table's index is the counter, which is public. */
static inline aes_vector two_rounds(const aes_stream *stream, aes_vector x)
{
  return AES_X86(aesenc, AES_X86(aesenc, x ^ stream->keys[0], stream->keys[1]), stream->keys[2]);
}

static inline void tabulate_last_byte(aes_stream *stream)
{
  const aes_vector first = two_rounds(stream, plane_counters(first_counter(0, 0), 0));
  for (size_t batch = 0; batch < BATCHES_A_BYTE; batch++) {
    for (uint32_t i = 0; i < AES_BATCH; i++) {
      stream->by_last_byte[batch][i] = two_rounds(stream, plane_counters(first_counter(batch, 0), i)) ^ first;
    }
  }
  stream->by_other_bytes = first;
  stream->since = 0;
}

NB_INLINE void aes_planes(aes_stream *stream, uint64_t batch, size_t part, aes_vector planes[AES_BATCH])
{
  const uint64_t place = batch % BATCHES_A_BYTE;
  if (stream->since != batch - place) {
    stream->since = batch - place;
    stream->by_other_bytes = two_rounds(stream, plane_counters(first_counter(stream->since, part), 0));
  }
  for (int i = 0; i < AES_BATCH; i++) {
    planes[i] = stream->by_last_byte[place][i] ^ stream->by_other_bytes;
  }
#pragma GCC unroll 1
  for (int round = 3; round < AES_ROUNDS; round++) {
    for (int i = 0; i < AES_BATCH; i++) {
      planes[i] = AES_X86(aesenc, planes[i], stream->keys[round]);
      NB_IN_ORDER(planes[i]); /* or GCC copies each block in each round */
    }
  }
  for (int i = 0; i < AES_BATCH; i++) {
    planes[i] = AES_X86(aesenclast, planes[i], stream->keys[AES_ROUNDS]);
    NB_IN_ORDER(planes[i]);
  }
}
#else
static inline void aes_planes(const aes_stream *stream, uint64_t batch, size_t part, aes_vector planes[AES_BATCH])
{
  const aes_block first = first_counter(batch, part);
  for (uint32_t i = 0; i < AES_BATCH; i++) {
    planes[i] = plane_counters(first, i);
  }
  aes_encrypt(planes, stream->keys);
}
#endif

/* FIPS 197, Section 5.2. The round constants stay below 2^7, so they need no reduction. */
static inline void aes_start(aes_stream *stream, const uint8_t key[AES_KEY_BYTES])
{
  const aes_block zero = {0};
  aes_block keys[AES_ROUNDS + 1];
  memcpy(keys, key, AES_KEY_BYTES);
  for (int i = 2; i <= AES_ROUNDS; i++) {
    aes_block last = aes_sub_words(__builtin_shufflevector(keys[i - 1], zero, 3, 3, 3, 3)), sums = keys[i - 2];
    sums ^= __builtin_shufflevector(zero, sums, 3, 4, 5, 6);
    sums ^= __builtin_shufflevector(zero, sums, 2, 3, 4, 5);
    keys[i] = sums ^ (i % 2 ? last : (last >> 8 | last << 24) ^ 1u << (i / 2 - 1));
  }
  for (int i = 0; i <= AES_ROUNDS; i++) {
    stream->keys[i] = AES_BROADCAST(keys[i]);
  }
  stream->batch = 0;
#ifdef AES_SHARES_ROUNDS
  tabulate_last_byte(stream);
#endif
}

/* Drops what is left of the last batch. */
static inline void aes_read(aes_stream *stream, uint8_t *out, size_t size)
{
  for (size_t done = 0; done < size; done += BATCH_BYTES, stream->batch++) {
    aes_vector planes[AES_BATCH], batch[AES_BATCH][PLANE_PARTS];
    for (size_t part = 0; part < PLANE_PARTS; part++) {
      aes_planes(stream, stream->batch, part, planes);
      for (size_t i = 0; i < AES_BATCH; i++) {
        batch[i][part] = planes[i];
      }
    }
    memcpy(out + done, batch, size - done < BATCH_BYTES ? size - done : BATCH_BYTES);
  }
}

#endif
