/* In 64-bit words, with u a chunk of w words of the reversed v (top word first) and K the repeated key:
 *
 *   z[t] = sum over i < w of K[t + i] u[i]     (128 bits)
 *   y[t] = the high word of z[t] + the low word of z[t + 1]
 *
 * A block of w values of z is a w x w Hankel matrix times u. Transposed Karatsuba does that in 3 products for w = 2 and
 * in 6 for w = 3, and nested, in 9, 18 and 27 for w = 4, 6 and 8. Each product is of a sum of key words, which is
 * stored, and a sum of words of u, which all blocks share. The parts of a vector hold neighbouring blocks: one step. */
#include "middle_product.h"

#include "bits.h"
#include "parts.h"

#define MAX_WORDS 8
#define MAX_PRODUCTS 27

struct middle_product {
  shape p;
  size_t words;         /* w */
  size_t chunks, steps; /* steps for each chunk, from the end of y down */
  size_t end;           /* the word at which the first step ends: on a whole vector, and at the end of y or later */
  uint64_t *masks;      /* for each word of the reversed v, its bits below m */
  uint64_t *key_words;  /* K, as far as one chunk needs it */
  wide *evaluated_key;  /* for each chunk: the words for z[end], then the sums for each step; two to a part */
};

static inline size_t products_for(size_t words)
{
  return words == 2 ? 3 : words == 3 ? 6 : words == 4 ? 9 : words == 6 ? 18 : 27;
}

static inline size_t vectors_for_step(size_t words)
{
  return (products_for(words) + 1) / 2;
}

/* The key's factor in each product, from the 2w - 1 words of a block. With halves K0, K1, K2 (which overlap):
 *
 *   (K0 K1) (u0)   (K1 (u0 + u1) + (K0 + K1) u0)
 *   (K1 K2) (u1) = (K1 (u0 + u1) + (K1 + K2) u1)
 *
 * For w = 3, z[i] is the sum of u[i] times row i's words, and of K[i + j] (u[i] + u[j]) for the two other j. */
static void evaluate_key(uint64_t *factors, const uint64_t *key, size_t words)
{
  if (words == 1) {
    factors[0] = key[0];
  } else if (words == 3) {
    for (size_t i = 0; i < 3; i++) {
      factors[i] = key[i] ^ key[i + 1] ^ key[i + 2];
      factors[3 + i] = key[i + 1];
    }
  } else {
    size_t half = words / 2, third = products_for(words) / 3;
    uint64_t first[MAX_WORDS], second[MAX_WORDS];
    for (size_t i = 0; i < words - 1; i++) {
      first[i] = key[i] ^ key[half + i];
      second[i] = key[half + i] ^ key[words + i];
    }
    evaluate_key(factors, first, half);
    evaluate_key(factors + third, second, half);
    evaluate_key(factors + 2 * third, key + half, half);
  }
}

/* The other factors, in the same order. C inlines no recursion, so a macro makes each size from its half. */
NB_INLINE void evaluate_1(wide *factors, const wide *u)
{
  factors[0] = u[0];
}

NB_INLINE void evaluate_3(wide *factors, const wide *u)
{
  factors[0] = u[0];
  factors[1] = u[1];
  factors[2] = u[2];
  factors[3] = u[0] ^ u[1];
  factors[4] = u[0] ^ u[2];
  factors[5] = u[1] ^ u[2];
}

/* z = a block, from the products that start at number `first`. The key's factors 2i and 2i + 1 share a vector. */
NB_INLINE void block_1(wide *z, const wide *key, const wide *u, size_t first)
{
  z[0] = first % 2 ? high_times_high(key[first / 2], u[first]) : low_times_low(key[first / 2], u[first]);
}

NB_INLINE void block_3(wide *z, const wide *key, const wide *u, size_t first)
{
  wide product[6];
  UNROLLED
  for (size_t i = 0; i < 6; i++) {
    block_1(product + i, key, u, first + i);
  }
  z[0] = product[0] ^ product[3] ^ product[4];
  z[1] = product[1] ^ product[3] ^ product[5];
  z[2] = product[2] ^ product[4] ^ product[5];
}

#define DEFINE_FROM_HALF(words, half)                                                                                  \
  NB_INLINE void evaluate_##words(wide *factors, const wide *u)                                                        \
  {                                                                                                                    \
    const size_t third = products_for(words) / 3;                                                                      \
    wide sum[half];                                                                                                    \
    UNROLLED                                                                                                           \
    for (size_t i = 0; i < (half); i++) {                                                                              \
      sum[i] = u[i] ^ u[(half) + i];                                                                                   \
    }                                                                                                                  \
    evaluate_##half(factors, u);                                                                                       \
    evaluate_##half(factors + third, u + (half));                                                                      \
    evaluate_##half(factors + 2 * third, sum);                                                                         \
  }                                                                                                                    \
                                                                                                                       \
  NB_INLINE void block_##words(wide *z, const wide *key, const wide *u, size_t first)                                  \
  {                                                                                                                    \
    const size_t third = products_for(words) / 3;                                                                      \
    wide shared[half];                                                                                                 \
    block_##half(shared, key, u, first + 2 * third);                                                                   \
    block_##half(z, key, u, first);                                                                                    \
    block_##half(z + (half), key, u, first + third);                                                                   \
    UNROLLED                                                                                                           \
    for (size_t i = 0; i < (words); i++) {                                                                             \
      z[i] ^= shared[i % (half)];                                                                                      \
    }                                                                                                                  \
  }

DEFINE_FROM_HALF(2, 1)
DEFINE_FROM_HALF(4, 2)
DEFINE_FROM_HALF(6, 3)
DEFINE_FROM_HALF(8, 4)

/* Every word of u[i] is word w - 1 - i of the chunk. The loads are aligned, so that they can take their data from the
 * stores that have just made it. */
NB_INLINE void load_chunk(wide *u, reversed_v v, const uint64_t *masks, size_t words)
{
  const uint8_t *from = v.bits + v.start / 64 * 8;
  const wide down = wide_all(v.start % 64), up = 63 - down;
  wide low = wide_all(nb_load64(from));
  UNROLLED
  for (size_t i = 0; i < words; i++) {
    wide high = wide_all(nb_load64(from + 8 * i + 8));
    u[words - 1 - i] = (low >> down | (high + high) << up) & wide_all(masks[i]);
    low = high;
  }
}

NB_INLINE void add_chunks(const middle_product *self, uint8_t *y, reversed_v v, size_t words)
{
  const wide *key = self->evaluated_key;
  for (size_t chunk = 0; chunk < self->chunks; chunk++, v.start += 64 * words) {
    wide u[MAX_WORDS], factors[MAX_PRODUCTS];
    load_chunk(u, v, self->masks + chunk * words, words);
    (words == 4 ? evaluate_4 : words == 6 ? evaluate_6 : evaluate_8)(factors, u);

    wide above = {0}; /* its first part is the z just above this step, which y needs only if it ends here */
    if (self->end == self->p.n / 64) {
      UNROLLED
      for (size_t i = 0; i < words; i += 2) {
        above ^= low_times_low(key[i / 2], u[i]) ^ high_times_high(key[i / 2], u[i + 1]);
      }
    }
    key += words / 2;

    wide_in_bytes *to = (wide_in_bytes *)(y + 8 * self->end);
    for (size_t steps = self->steps; steps > 0; steps--, key += vectors_for_step(words)) {
      wide z[MAX_WORDS + 1], pairs[MAX_WORDS / 2];
      (words == 4 ? block_4 : words == 6 ? block_6 : block_8)(z, key, factors, 0);
      z[words] = wide_next_parts(z[0], above);
      above = z[0];
      UNROLLED
      for (size_t t = 0; t < words; t += 2) {
        pairs[t / 2] = z[t + 1] ^ straddle(z[t], z[t + 2]);
      }
      to -= words / 2;
      wide_add_parts(to, pairs, words / 2);
    }
  }
}

void middle_product_add(const middle_product *self, uint8_t *y, reversed_v v)
{
  if (self->words == 4) {
    add_chunks(self, y, v, 4);
  } else if (self->words == 6) {
    add_chunks(self, y, v, 6);
  } else {
    add_chunks(self, y, v, 8);
  }
}

static void store_factors(wide *to, size_t part, const uint64_t *factors, size_t count)
{
  for (size_t i = 0; i < count; i++) {
    to[i / 2][2 * part + i % 2] = factors[i];
  }
}

void middle_product_load_key(middle_product *self, const uint8_t *key)
{
  const shape *p = &self->p;
  const size_t words = self->words, covered = self->steps * PARTS * words;
  wide *to = self->evaluated_key;
  for (size_t chunk = 0; chunk < self->chunks; chunk++) {
    /* Bit j of y takes key bit j + m - 1 - a for bit a of the reversed v. So for the first word of y, K starts at key
     * bit m - 1 - 64 w (chunk + 1). The steps start lower, as they cover more than y. */
    size_t back = 1 + 64 * words * (chunk + 1) + 64 * (covered - self->end);
    repeat_key((uint8_t *)self->key_words, key, p->b, p->m + p->b - back % p->b, 64 * (covered + words));

    store_factors(to, 0, self->key_words + covered, words);
    to += words / 2;
    for (size_t step = self->steps; step-- > 0; to += vectors_for_step(words)) {
      for (size_t part = 0; part < PARTS; part++) {
        uint64_t factors[MAX_PRODUCTS] = {0};
        evaluate_key(factors, self->key_words + (step * PARTS + part) * words, words);
        store_factors(to, part, factors, products_for(words));
      }
    }
  }
}

middle_product *middle_product_open(arena *memory, const shape *p)
{
  middle_product *self = arena_take(memory, sizeof *self);
  self->p = *p;
  for (size_t words = 4, least = SIZE_MAX; words <= MAX_WORDS; words += 2) {
    size_t chunks = divide_up(p->m, 64 * words), steps = divide_up(p->n, 64 * words * PARTS);
    size_t products = chunks * (words + steps * products_for(words));
    if (products < least) {
      least = products;
      self->words = words;
      self->chunks = chunks;
      self->steps = steps;
    }
  }
  const size_t words = self->words;
  self->end = smaller(round_up(p->n / 64 + 1, 2 * PARTS), self->steps * PARTS * words);
  self->masks = arena_take(memory, self->chunks * words * sizeof(uint64_t));
  for (size_t i = 0; i < p->m; i++) {
    self->masks[i / 64] |= UINT64_C(1) << i % 64;
  }
  self->evaluated_key =
      arena_take(memory, self->chunks * (words / 2 + self->steps * vectors_for_step(words)) * sizeof(wide));
  self->key_words = arena_take(memory, (self->steps * PARTS + 1) * words * sizeof(uint64_t));
  return self;
}
