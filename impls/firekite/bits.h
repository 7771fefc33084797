/* Strings of bits: bit i is bit i mod 8 of byte i / 8. */
#ifndef FIREKITE_BITS_H
#define FIREKITE_BITS_H

#include "sizes.h"
#include "vector.h"

static inline unsigned get_bit(const uint8_t *bits, size_t i)
{
  return bits[i / 8] >> i % 8 & 1;
}

/* Bits start to start + 56, and then anything. Reads 8 bytes. */
static inline uint64_t bits_at(const uint8_t *bits, size_t start)
{
  return nb_load64(bits + start / 8) >> start % 8;
}

/* Copies count bits. It keeps the bits of `to` before them, clears the rest of their last byte, and writes no further.
 * It may read 8 bytes past the last bit of `from`. */
static inline void copy_bits(uint8_t *to, size_t to_start, const uint8_t *from, size_t from_start, size_t count)
{
  to += to_start / 8;
  if (to_start % 8 && count) {
    size_t kept = to_start % 8, taken = smaller(8 - kept, count);
    *to = (uint8_t)((*to & ((1u << kept) - 1)) | (bits_at(from, from_start) & ((1u << taken) - 1)) << kept);
    to++;
    from_start += taken;
    count -= taken;
  }
  from += from_start / 8;
  size_t shift = from_start % 8, size = count / 8;
  if (size < VECTOR_BYTES) {
    for (size_t i = 0; i < size; i++) {
      to[i] = (uint8_t)bits_at(from + i, shift);
    }
  } else if (shift == 0) {
    for (size_t i = 0; i + VECTOR_BYTES < size; i += VECTOR_BYTES) {
      vec x = vec_load(from + i);
      NB_IN_REGISTER(x);
      vec_store(to + i, x);
    }
    vec_store(to + size - VECTOR_BYTES, vec_load(from + size - VECTOR_BYTES));
  } else {
    for (size_t next = 0; next < size; next += VECTOR_BYTES) {
      size_t i = smaller(next, size - VECTOR_BYTES);
      vec_store(to + i,
                (vec)((vec_words)vec_load(from + i) >> shift | (vec_words)vec_load(from + i + 1) << (8 - shift)));
    }
  }
  if (count % 8) {
    to[size] = (uint8_t)(bits_at(from + size, shift) & ((1u << count % 8) - 1));
  }
}

static inline vec vec_reverse_bits(vec x)
{
#if defined(NB_HAS_ASIMD)
  return (vec)vrbitq_u8((uint8x16_t)vec_lookup(x, 0x0c0d0e0f - vec_lane_numbers() * 0x04040404));
#elif defined(HAS_LOOKUP)
  static const uint8_t reversed_nibbles[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
  const vec table = vec_repeat(reversed_nibbles), lanes = vec_lane_numbers();
  x = vec_lookup(vec_permute(x, lanes ^ (uint32_t)(LANES - 1)), 0x00010203 + (lanes & 3) * 0x04040404);
  return vec_lookup(table << 4, x & 0x0f0f0f0f) | vec_lookup(table, x >> 4 & 0x0f0f0f0f);
#else
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
  return (vec){__builtin_bswap32(x[3]), __builtin_bswap32(x[2]), __builtin_bswap32(x[1]), __builtin_bswap32(x[0])};
#endif
}

/* The bits before `end`, last first: count of them, rounded up to whole vectors. */
static inline void reverse_bits(uint8_t *to, const uint8_t *end, size_t count)
{
  for (size_t done = 0; 8 * done < count; done += VECTOR_BYTES) {
    vec_store(to + done, vec_reverse_bits(vec_load(end - done - VECTOR_BYTES)));
  }
}

/* count bits of the endless repetition of a b-bit key, from bit `start` on. Writes whole bytes. */
static inline void repeat_key(uint8_t *to, const uint8_t *key, size_t b, size_t start, size_t count)
{
  memset(to, 0, divide_up(count, 8));
  for (size_t i = 0, at = start % b; i < count; i++, at = at + 1 < b ? at + 1 : 0) {
    to[i / 8] |= (uint8_t)(get_bit(key, at) << i % 8);
  }
}

#endif
