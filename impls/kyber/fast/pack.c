/* Each half of a vector holds eight values, which fill a whole number of bytes. The functions copy their layout, since
 * a store of bytes might otherwise change it, as far as the compiler knows. */
#include "pack.h"

enum { ZERO_BYTE = 0x80 }; /* in a shuffle */

void packing_init(packing *layout, size_t d)
{
  layout->d = d;
  layout->reciprocal = (int16_t)quotient(((1u << d) << 14) + Q / 2);
  for (size_t i = 0; i < 16; i++) {
    layout->from_low[i] = i < 8 ? (uint8_t)i : ZERO_BYTE;
    layout->from_high[i] = i >= d / 2 && i < d ? (uint8_t)(8 + i - d / 2) : ZERO_BYTE;
  }
  for (size_t i = 0; i < 8; i++) {
    uint8_t byte = (uint8_t)(i * d / 8);
    layout->first_byte[2 * i] = ZERO_BYTE;
    layout->first_byte[2 * i + 1] = byte;
    layout->next_bytes[2 * i] = byte + 1;
    layout->next_bytes[2 * i + 1] = byte + 2;
    layout->alignment[i] = (int16_t)(256 >> i * d % 8);
  }
}

/* Writes the i-th vector, whose values are below 2^d: two values to 32 bits, four to 64, and eight to d bytes. If d is
 * odd, the upper four begin in the middle of a byte. */
NB_INLINE void pack(uint8_t *bytes, size_t i, vector x, const packing *layout)
{
  const size_t d = layout->d;
  const long long gap = 32 - 2 * (long long)d, upper_gap = gap - 4 * (long long)(d & 1);
  x = _mm256_madd_epi16(x, _mm256_set1_epi32(1 | 1 << (16 + d)));
  x = _mm256_sllv_epi32(x, _mm256_set1_epi64x(gap));
  x = _mm256_srlv_epi64(x, _mm256_set_epi64x(upper_gap, gap, upper_gap, gap));
  x = _mm256_or_si256(_mm256_shuffle_epi8(x, twice(layout->from_low)),
                      _mm256_shuffle_epi8(x, twice(layout->from_high)));
  _mm_storeu_si128((__m128i *)(bytes + 2 * i * d), _mm256_castsi256_si128(x));
  _mm_storeu_si128((__m128i *)(bytes + (2 * i + 1) * d), _mm256_extracti128_si256(x, 1));
}

/* Products stand in for the 16-bit shifts by a count for each lane, which AVX2 lacks. */
NB_INLINE vector unpack(const uint8_t *bytes, size_t i, const packing *layout)
{
  const size_t d = layout->d;
  vector raw = halves(bytes + 2 * i * d, bytes + (2 * i + 1) * d), alignment = twice(layout->alignment);
  vector low = _mm256_mulhi_epu16(_mm256_shuffle_epi8(raw, twice(layout->first_byte)), alignment);
  vector high = _mm256_mullo_epi16(_mm256_shuffle_epi8(raw, twice(layout->next_bytes)), alignment);
  return _mm256_and_si256(_mm256_or_si256(low, high), splat((1 << d) - 1));
}

void pack_encode(uint8_t *bytes, const poly *f, const packing *twelve)
{
  const packing layout = *twelve;
  for (size_t i = 0; i < VECTORS; i++) {
    /* 10 / 2^15 is within 2% of 1 / q, so the remainder is below 0.7 q in size. */
    vector x = get(f->at, i);
    x = _mm256_sub_epi16(x, _mm256_mullo_epi16(_mm256_mulhrs_epi16(x, splat(10)), splat(Q)));
    pack(bytes, i, _mm256_min_epu16(x, _mm256_add_epi16(x, splat(Q))), &layout);
  }
}

bool pack_decode(poly *f, const uint8_t *bytes, const packing *twelve)
{
  const packing layout = *twelve;
  vector below_q = splat(-1); /* in the sign bits */
  for (size_t i = 0; i < VECTORS; i++) {
    vector x = unpack(bytes, i, &layout), less = _mm256_sub_epi16(x, splat(Q));
    below_q = _mm256_and_si256(below_q, less);
    put(f->at, i, _mm256_min_epu16(x, less));
  }
  return _mm256_movemask_epi8(_mm256_srai_epi16(below_q, 15)) == -1;
}

/* Adding q to x adds 2^d to the result, so x need not be reduced. The estimate of 2^d x / q is off by at most 1/4
 * before it is rounded down: it is the nearest integer or one less, and the remainder says which. */
void pack_compress_sum(uint8_t *bytes, const poly *f, const poly *g, const packing *given)
{
  const packing layout = *given;
  for (size_t i = 0; i < VECTORS; i++) {
    vector x = _mm256_add_epi16(get(f->at, i), get(g->at, i));
    vector estimate = _mm256_mulhi_epi16(_mm256_slli_epi16(x, 2), splat(layout.reciprocal));
    vector remainder =
        _mm256_sub_epi16(_mm256_mullo_epi16(x, splat(1 << layout.d)), _mm256_mullo_epi16(estimate, splat(Q)));
    vector nearest = _mm256_sub_epi16(estimate, _mm256_cmpgt_epi16(remainder, splat(Q / 2)));
    pack(bytes, i, _mm256_and_si256(nearest, splat((1 << layout.d) - 1)), &layout);
  }
}

void pack_decompress(poly *f, const uint8_t *bytes, const packing *given)
{
  const packing layout = *given;
  for (size_t i = 0; i < VECTORS; i++) {
    vector fraction = _mm256_mullo_epi16(unpack(bytes, i, &layout), splat(1 << (15 - layout.d)));
    put(f->at, i, _mm256_mulhrs_epi16(fraction, splat(Q)));
  }
}

/* With eta = 2 a coefficient is a function of one nibble. Such tables are in registers, so no address is secret. */
static void sample_nibbles(poly *f, const uint8_t *bytes)
{
  static const int8_t difference[16] = {0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0};
  UNROLLED for (size_t i = 0; i < VECTORS; i++)
  {
    vector x = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(bytes + 8 * i)));
    /* Each nibble goes to the top byte of its lane, from where a shift extends the sign. */
    x = _mm256_and_si256(_mm256_or_si256(_mm256_slli_epi32(x, 8), _mm256_slli_epi32(x, 20)), splat(0x0f00));
    put(f->at, i, _mm256_srai_epi16(_mm256_shuffle_epi8(twice(difference), x), 8));
  }
}

void sample_noise(poly *f, const uint8_t *bytes, const packing *given)
{
  static const uint8_t weight[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  const int eta = (int)(given->d / 2);
  if (eta == 2) {
    sample_nibbles(f, bytes);
    return;
  }
  const packing layout = *given;
  for (size_t i = 0; i < VECTORS; i++) {
    vector x = unpack(bytes, i, &layout);
    vector plus = _mm256_shuffle_epi8(twice(weight), _mm256_and_si256(x, splat((1 << eta) - 1)));
    vector minus = _mm256_shuffle_epi8(twice(weight), _mm256_srl_epi16(x, _mm_cvtsi32_si128(eta)));
    put(f->at, i, _mm256_sub_epi16(plus, minus));
  }
}
