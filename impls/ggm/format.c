/* Rounding, and the paper's Reformat. docs/ggm.md gives both layouts. */
#include "ggm.h"
#include "keccak.h"

enum {
  GROUP = 8, /* rounded coefficients that fill a whole number of bytes, whatever log p is */
  LANES = 16 /* the authors' layout follows their vectors of 16 words */
};

typedef uint16_t words __attribute__((vector_size(2 * LANES), aligned(1), may_alias));

/* The low `width` bits of each half of a word. */
static uint64_t mask32(size_t width)
{
  return 0x0000000100000001u * ((UINT64_C(1) << width) - 1);
}

/* The top log p bits of four coefficients, side by side. */
static inline uint64_t round_four(const uint16_t *t, size_t log_p)
{
  uint64_t word = nb_load64((const uint8_t *)t) >> (GGM_LOG_Q - log_p);
  word = (word & mask32(log_p)) | (word >> 16 & mask32(log_p)) << log_p;
  return (word & UINT32_MAX) | (word >> 32) << 2 * log_p;
}

/* The rounded coefficients as one bit string. It may read to the end of a group, and write 8 bytes past that. */
static void round_to_bits(uint8_t *bits, const uint16_t *t, size_t count, size_t log_p)
{
  for (size_t k = 0; k < count; k += GROUP, bits += log_p) {
    uint64_t low = round_four(t + k, log_p), high = round_four(t + k + 4, log_p);
    nb_store64(bits, low | high << 4 * log_p);
    nb_store64(bits + 8, high >> (64 - 4 * log_p));
  }
}

/* From 0..B - 1 to the secret's range. */
static void centre(const ggm_shape *shape, int16_t *s)
{
  const int16_t half = (int16_t)(1 << (shape->log_b - 1)), gap = (int16_t)shape->zero_free;
  for (size_t k = 0, count = shape->secret_stride; k < count; k++) {
    int16_t value = (int16_t)(s[k] - half);
    s[k] = (int16_t)(value + (gap & ~(value >> 15)));
  }
}

/* n d values of log B bits, from bit `start` on. */
static void read_secret(const ggm_shape *shape, int16_t *s, const uint8_t *bits, size_t start)
{
  const size_t width = shape->log_b, count = shape->n * shape->d;
  const uint64_t pair = (UINT64_C(1) << 2 * width) - 1, values = mask32(width);
  size_t k = 0;
#ifdef GGM_FAST /* the loop below, four turns at once, while one load holds their bits */
  typedef uint64_t four __attribute__((vector_size(32), may_alias));
  for (; width <= 3 && k < count; k += 16, start += 16 * width) {
    four word = ((four){0} + (nb_load64(bits + start / 8) >> start % 8)) >> (four){0, 4, 8, 12} * width;
    word = (word & pair) | (word >> 2 * width & pair) << 32;
    *(four *)(s + k) = (word & values) | (word >> width & values) << 16;
  }
#endif
  for (; k < count; k += 4, start += 4 * width) {
    uint64_t word = nb_load64(bits + start / 8) >> start % 8;
    word = (word & pair) | (word >> 2 * width & pair) << 32;
    nb_store64((uint8_t *)(s + k), (word & values) | (word >> width & values) << 16);
  }
  centre(shape, s);
}

size_t ggm_scratch_bytes(const ggm_shape *shape)
{
  return 2 * shape->product_stride + 2 * sizeof(uint64_t);
}

void ggm_root_secret(const ggm_shape *shape, int16_t *s, const uint8_t key[GGM_KEY_BYTES], uint8_t *scratch)
{
  const size_t count = shape->n * shape->d;
  shake128(scratch, (count * shape->log_b + 7) / 8, key, GGM_KEY_BYTES);
  if (!shape->authors_layout) {
    read_secret(shape, s, scratch, 0);
    return;
  }
  for (size_t k = 0; k < count; k += 4 * LANES) {
    for (int u = 0; u < 4; u++) {
      ((words *)(s + k))[u] = *(const words *)(scratch + k / 2) >> 4 * u & 15;
    }
  }
  centre(shape, s);
}

static size_t first_bit(const ggm_shape *shape, size_t c)
{
  return c * (shape->m * shape->d * shape->log_p >> shape->log_omega);
}

static size_t end_bit(const ggm_shape *shape, size_t c)
{
  return first_bit(shape, c) + shape->n * shape->d * shape->log_b;
}

ggm_rows ggm_child_rows(const ggm_shape *shape, size_t c, size_t count)
{
  const size_t row_bits = shape->d * shape->log_p;
  return (ggm_rows){first_bit(shape, c) / row_bits, (end_bit(shape, c + count - 1) - 1) / row_bits + 1};
}

void ggm_child_secret(const ggm_shape *shape, int16_t *restrict s, const uint16_t *restrict t, size_t c,
                      uint8_t *scratch)
{
  const size_t d = shape->d, log_p = shape->log_p;
  if (shape->authors_layout) {
    for (size_t k = 0; k < d; k++) {
      s[k] = (int16_t)(t[c * d + k] >> 4 & 15);
      s[d + k] = (int16_t)(t[c * d + k] >> 8 & 15);
      s[2 * d + k] = (int16_t)(t[c * d + k] >> 12);
    }
    centre(shape, s);
    return;
  }
  size_t first = first_bit(shape, c) / log_p / GROUP * GROUP, end = (end_bit(shape, c) - 1) / log_p + 1;
  round_to_bits(scratch, t + first, end - first, log_p);
  read_secret(shape, s, scratch, first_bit(shape, c) - first * log_p);
}

void ggm_pack_block(const ggm_shape *shape, uint8_t *restrict out, const uint16_t *restrict t, uint8_t *scratch)
{
  const size_t count = shape->m * shape->d;
  if (!shape->authors_layout) {
    round_to_bits(scratch, t, count, shape->log_p);
    memcpy(out, scratch, shape->block_bytes);
    return;
  }
  for (size_t k = 0; k < count; k += 4 * LANES) {
    const words *group = (const words *)(t + k);
    for (int u = 1; u < 4; u++, out += sizeof(words)) {
      *(words *)out = (group[u] & 0xfff0) | (group[0] >> 4 * u & 15);
    }
  }
}
