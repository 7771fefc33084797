/* Rejection and rounding in vectors. Only the places of the rejected coefficients steer a branch or an address. */
#include "symbols.h"
#include "vector.h"
#ifdef SPRING_LANES
#include "lanes.h"
#endif

enum {
  SPAN = 2 * LANES, /* coefficients that narrow to one vector of bytes */
  WORD = 64         /* coefficients whose rejections fill one word */
};

/* Either biased rounding is the top bits of c, less 1 where c is above a threshold: the centred value of c > 128 is
 * c - 1 mod 256, and floor(256 c / 257) is c - 1 for c > 0. */
INLINE vec biased(rounding_kind kind, vec coefficients)
{
  const int16_t threshold = kind == AUTHORS ? Q / 2 : 0;
  const signed_vec c = (signed_vec)coefficients;
  return (vec)(c + ((c > threshold) & (c != Q - 1)));
}

static void apply_bias(rounding_kind kind, polynomial *blocks, size_t count)
{
  for (polynomial *block = blocks; block < blocks + count; block++) {
    for (size_t i = 0; i < N; i += LANES) {
      store(block->at + i, biased(kind, load(block->at + i)));
    }
  }
}

/* WORD coefficients as bytes. Bit i of the result is set if coefficient i is 256, which alone has bit 8. */
INLINE uint64_t narrow_word(uint8_t bytes[WORD], const uint16_t coefficients[WORD])
{
  uint64_t rejected = 0;
  UNROLL
  for (size_t i = 0; i < WORD; i += SPAN) {
    vec a = load(coefficients + i), b = load(coefficients + i + LANES);
    rejected |= signs(a << 7, b << 7) << i;
    store(bytes + i, narrow(a, b));
  }
  return rejected;
}

INLINE uint8_t *append_groups(uint8_t *out, const uint8_t bytes[WORD], uint64_t rejected, size_t d)
{
  UNROLL
  for (size_t i = 0; i < WORD; i += d) {
    int keep = (rejected >> i & (((uint64_t)1 << d) - 1)) == 0;
#ifdef SPRING_PAPER /* Algorithm 1 branches */
    if (__builtin_expect_with_probability(keep, 1, 0.94)) {
      memcpy(out, bytes + i, d);
      out += d;
    }
#else /* a rejected group is written too, and the next one overwrites it */
    memcpy(out, bytes + i, d);
    out += d * nb_opaque(keep);
#endif
  }
  return out;
}

/* Writes all the bytes, and then closes each gap by writing the rest again, one place further back. */
INLINE uint8_t *append_singly(uint8_t *out, const uint8_t bytes[2 * WORD], uint64_t rejected)
{
  memcpy(out, bytes, WORD);
  for (; rejected; rejected &= rejected - 1, out--) {
    size_t gap = (size_t)__builtin_ctzll(rejected);
    memcpy(out + gap, bytes + gap + 1, WORD);
  }
  return out + WORD;
}

INLINE uint8_t *append(uint8_t *out, const uint8_t *bytes, const uint64_t *rejected, size_t words, size_t d)
{
  for (size_t i = 0; i < words; i++, bytes += WORD) {
    out = d == 1 ? append_singly(out, bytes, rejected[i]) : append_groups(out, bytes, rejected[i], d);
  }
  return out;
}

INLINE size_t drop_rejected(symbol_rule rule, uint8_t *symbols, const uint8_t *bytes, uint64_t *rejected, size_t words)
{
  NB_DECLARED_LEAK(rejected, words * sizeof *rejected, "which coefficients are rejected");
  uint8_t *end = rule.d == 16  ? append(symbols, bytes, rejected, words, 16)
                 : rule.d == 8 ? append(symbols, bytes, rejected, words, 8)
                               : append(symbols, bytes, rejected, words, 1);
  return (size_t)(end - symbols);
}

/* Two passes, so that no store's address waits for vector work. In one pass, later loads can wait for those addresses
 * in turn: on Zen 3, that halves the speed for about one placement of the buffers in fifteen. */
size_t keep_symbols(symbol_rule rule, uint8_t *symbols, polynomial *blocks, size_t count)
{
  _Alignas(64) uint8_t bytes[BATCH * N + WORD];
  uint64_t rejected[BATCH * N / WORD];
  size_t words = 0;
  if (rule.kind != TOP_BITS) {
    apply_bias(rule.kind, blocks, count);
  }
  for (const polynomial *block = blocks; block < blocks + count; block++) {
    UNROLL
    for (size_t i = 0; i < N; i += WORD, words++) {
      rejected[words] = narrow_word(bytes + words * WORD, block->at + i);
    }
  }
  return drop_rejected(rule, symbols, bytes, rejected, words);
}

#ifdef SPRING_LANES

/* As narrow_word, for whole blocks. A rejected coefficient spills into the lowest bit of its neighbour, which is in no
 * symbol. */
INLINE void narrow_lanes(rounding_kind kind, uint8_t *bytes, uint64_t *rejected, const lanes *l)
{
  vec flags[8];
  for (size_t part = 0; part < 8; part++) {
    vec pairs[8], bits = {0};
    UNROLL
    for (size_t i = 0; i < 16; i++) {
      vec c = coefficient(l, 2 * part + i / 8, i % 8);
      bits = shift_in(bits, (vec)(c == Q - 1));
      c = kind == TOP_BITS ? c : biased(kind, c);
      pairs[i / 2] = i % 2 ? pairs[i / 2] | c << 8 : c;
    }
    store_by_lane(bytes + 16 * part, N, pairs);
    flags[part] = bits;
  }
  store_by_lane(rejected, N / 8, flags);
}

size_t keep_symbols_in_lanes(symbol_rule rule, uint8_t *symbols, ring *products, uint64_t counter, size_t count)
{
  _Alignas(64) uint8_t bytes[BATCH * N + WORD];
  uint64_t rejected[BATCH * N / WORD];
  const size_t first = counter % LANES;
  for (size_t done = 0; done < first + count; done += LANES) {
    const lanes *l = ring_walk_lanes(products, counter + done, 1);
    if (rule.kind == TOP_BITS) { /* a copy of its own, with no test in its loop */
      narrow_lanes(TOP_BITS, bytes + done * N, rejected + done * N / WORD, l);
    } else {
      narrow_lanes(rule.kind, bytes + done * N, rejected + done * N / WORD, l);
    }
  }
  return drop_rejected(rule, symbols, bytes + first * N, rejected + first * N / WORD, count * N / WORD);
}

#endif

/* The two symbols of each lane become one of twice the width, in its low byte. */
INLINE vec join_pairs(vec x, int bits)
{
  const uint16_t top = 0xff00 >> bits & 0xff;
  return (x & top) | (x >> (8 + bits) & (uint16_t)(top >> bits));
}

/* Halves the number of symbols. `out` may be `symbols`. */
INLINE void join(uint8_t *out, const uint8_t *symbols, size_t count, int bits)
{
  for (size_t i = 0; i < count; i += 2 * SPAN) {
    store(out + i / 2, narrow(join_pairs(load(symbols + i), bits), join_pairs(load(symbols + i + SPAN), bits)));
  }
}

/* Symbols of 6 bits, in place: 8 of them become 6 bytes. */
static void close_up(uint8_t *symbols, size_t count)
{
  for (size_t i = 0; i < count; i += 8) {
    uint64_t x = __builtin_bswap64(nb_load64(symbols + i));
    x = (x & 0xff00ff00ff00ff00) | (x & 0x00ff00ff00ff00ff) << 2;
    x = (x & 0xffff0000ffff0000) | (x & 0x0000ffff0000ffff) << 4;
    x = (x & 0xffffffff00000000) | (x & 0x00000000ffffffff) << 8;
    nb_store64(symbols + i / 8 * 6, __builtin_bswap64(x));
  }
}

void pack_symbols(uint8_t *out, const uint8_t *symbols, size_t count, unsigned bits)
{
  switch (bits) {
  case 1:
    join(out, symbols, count, 1);
    join(out, out, count / 2, 2);
    join(out, out, count / 4, 4);
    break;
  case 2:
    join(out, symbols, count, 2);
    join(out, out, count / 2, 4);
    break;
  case 3:
    join(out, symbols, count, 3);
    close_up(out, count / 2);
    break;
  default:
    join(out, symbols, count, 4);
  }
}
