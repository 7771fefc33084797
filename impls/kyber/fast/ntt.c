/* Layer l pairs coefficients that are 2^(l + 1) apart. In layers 3 to 6 those are in different vectors. For layers 0
 * to 2, two neighbouring vectors are shuffled until they are.
 *
 * A butterfly's latency is that of about six in a row, so each layer is finished for all eight pairs before the next
 * begins. A few vectors then spill, which costs less than the wait. */
#include "ntt.h"

enum { SHUFFLED_LAYERS = 3 };

/* x c / 2^16 mod q, of size at most |x| q / 2^17 + q/2. */
NB_INLINE vector montgomery_multiply(vector x, const factor *c)
{
  vector multiple = _mm256_mullo_epi16(x, c->times_q_inverse);
  return _mm256_sub_epi16(_mm256_mulhi_epi16(x, c->value), _mm256_mulhi_epi16(multiple, splat(Q)));
}

/* Sums of 32 bits over 2^16 mod q, interleaved. */
NB_INLINE vector montgomery_reduce(vector even, vector odd)
{
  vector low = _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa);
  vector high = _mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0xaa);
  return _mm256_sub_epi16(high, _mm256_mulhi_epi16(_mm256_mullo_epi16(low, splat(Q_INVERSE)), splat(Q)));
}

NB_INLINE void add_and_subtract(vector *a, vector *b, vector term)
{
  NB_IN_REGISTER(term); /* or GCC takes the product apart, and needs four additions where three do */
  *b = _mm256_sub_epi16(*a, term);
  *a = _mm256_add_epi16(*a, term);
  NB_IN_ORDER(*a);
  NB_IN_ORDER(*b);
}

NB_INLINE void butterfly(vector *a, vector *b, const factor *root)
{
  add_and_subtract(a, b, montgomery_multiply(*b, root));
}

NB_INLINE void swap_halves(vector pair[2])
{
  vector low = _mm256_inserti128_si256(pair[0], _mm256_castsi256_si128(pair[1]), 1);
  pair[1] = _mm256_permute2x128_si256(pair[0], pair[1], 0x31);
  pair[0] = low;
}

NB_INLINE void interleave(vector pair[2])
{
  vector low = _mm256_unpacklo_epi32(pair[0], pair[1]);
  pair[1] = _mm256_unpackhi_epi32(pair[0], pair[1]);
  pair[0] = low;
}

NB_INLINE void deinterleave(vector pair[2])
{
  __m256 a = _mm256_castsi256_ps(pair[0]), b = _mm256_castsi256_ps(pair[1]);
  pair[0] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88));
  pair[1] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xdd));
}

/* In layers 3 to 6: the distance in vectors, and the lower vector of a pair. */
NB_INLINE size_t distance(int layer)
{
  return (size_t)1 << (layer - SHUFFLED_LAYERS);
}

NB_INLINE size_t lower(int layer, size_t pair)
{
  return pair + (pair & -distance(layer));
}

/* Algorithm 9. Its roots depend on a coefficient's block, so neighbouring pairs share one. */
void ntt_forward(poly *out, const poly *in, const ntt_tables *tables)
{
  vector v[VECTORS];
  UNROLLED for (size_t i = 0; i < PAIRS; i++)
  {
    v[i] = get(in->at, i);
    v[i + PAIRS] = get(in->at, i + PAIRS);
    butterfly(&v[i], &v[i + PAIRS], &tables->forward[LAYERS - 1][0]);
  }
  UNROLLED for (int layer = LAYERS - 2; layer >= 0; layer--)
  {
    UNROLLED for (size_t i = 0; i < PAIRS; i++)
    {
      if (layer >= SHUFFLED_LAYERS) {
        vector *a = &v[lower(layer, i)];
        butterfly(a, a + distance(layer), &tables->forward[layer][i & -distance(layer)]);
      } else {
        layer == SHUFFLED_LAYERS - 1 ? swap_halves(&v[2 * i]) : interleave(&v[2 * i]);
        butterfly(&v[2 * i], &v[2 * i + 1], &tables->forward[layer][i]);
      }
    }
  }
  UNROLLED for (size_t i = 0; i < VECTORS; i += 2)
  {
    interleave(&v[i]);
    swap_halves(&v[i]);
    put(out->at, i, v[i]);
    put(out->at, i + 1, v[i + 1]);
  }
}

/* Not Algorithm 10, whose sums double in each layer and must be reduced. This is a cyclic transform, decimated in time,
 * and then a twist by powers of 1/zeta. Its roots depend on the place within a block, and are 1 in layer 0. */
void ntt_inverse(poly *out, const poly *in, const ntt_tables *tables)
{
  vector v[VECTORS];
  UNROLLED for (size_t i = 0; i < VECTORS; i += 2)
  {
    /* swap_halves, by loads and blends, which leave the shuffle ports free. */
    v[i] = _mm256_blend_epi32(get(in->at, i), twice(&in->at[(i + 1) * WIDTH]), 0xf0);
    v[i + 1] = _mm256_blend_epi32(twice(&in->at[i * WIDTH + WIDTH / 2]), get(in->at, i + 1), 0xf0);
    deinterleave(&v[i]);
    add_and_subtract(&v[i], &v[i + 1], v[i + 1]);
  }
  UNROLLED for (int layer = 1; layer < LAYERS - 1; layer++)
  {
    UNROLLED for (size_t i = 0; i < PAIRS; i++)
    {
      if (layer <= SHUFFLED_LAYERS) {
        layer == SHUFFLED_LAYERS ? swap_halves(&v[2 * i]) : deinterleave(&v[2 * i]);
        butterfly(&v[2 * i], &v[2 * i + 1], &tables->inverse[layer][0]);
      } else {
        vector *a = &v[lower(layer, i)];
        butterfly(a, a + distance(layer), &tables->inverse[layer][i & (distance(layer) - 1)]);
      }
    }
  }
  UNROLLED for (size_t i = 0; i < PAIRS; i++)
  {
    butterfly(&v[i], &v[i + PAIRS], &tables->inverse[LAYERS - 1][i]);
    put(out->at, i, montgomery_multiply(v[i], &tables->twist[i]));
    put(out->at, i + PAIRS, montgomery_multiply(v[i + PAIRS], &tables->twist[i + PAIRS]));
  }
}

void ntt_prepare(multiplier *b, const poly *transformed, const ntt_tables *tables)
{
  static const uint8_t swap_neighbours[16] = {2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13};
  UNROLLED for (size_t i = 0; i < VECTORS; i++)
  {
    vector x = get(transformed->at, i);
    put(b->even.at, i, montgomery_multiply(x, &tables->gamma[i]));
    put(b->odd.at, i, _mm256_shuffle_epi8(x, twice(swap_neighbours)));
  }
}

NB_INLINE void dot(poly *sum, const multiplicand *a, const multiplier *b, size_t k)
{
  for (size_t i = 0; i < VECTORS; i++) {
    vector even = _mm256_setzero_si256(), odd = even;
    UNROLLED for (size_t j = 0; j < k; j++)
    {
      vector x = get(a[j].f.at, i);
      even = _mm256_add_epi32(even, _mm256_madd_epi16(x, get(b[j].even.at, i)));
      odd = _mm256_add_epi32(odd, _mm256_madd_epi16(x, get(b[j].odd.at, i)));
    }
    put(sum->at, i, montgomery_reduce(even, odd));
  }
}

void ntt_dot(poly *sum, const multiplicand *a, const multiplier *b, size_t k)
{
  UNROLLED for (size_t constant = 1; constant <= MAX_K; constant++)
  {
    if (k == constant) {
      dot(sum, a, b, constant);
    }
  }
}

void ntt_rescale_add(poly *f, const poly *g, const ntt_tables *tables)
{
  for (size_t i = 0; i < VECTORS; i++) {
    put(f->at, i, _mm256_add_epi16(montgomery_multiply(get(f->at, i), &tables->radix), get(g->at, i)));
  }
}

static factor make_factor(vector value)
{
  return (factor){value, _mm256_mullo_epi16(value, splat(Q_INVERSE))};
}

/* The roots of one vector of butterflies. `places` says which coefficient each lane of the lower vector holds. */
static void set_roots(ntt_tables *tables, int layer, size_t pair, vector places)
{
  _Alignas(32) int16_t place[WIDTH], forward[WIDTH], inverse[WIDTH];
  put(place, 0, places);
  for (size_t lane = 0; lane < WIDTH; lane++) {
    forward[lane] = scaled_root(MONTGOMERY_R, reverse7((N + place[lane]) >> (layer + 2)));
    inverse[lane] = scaled_root(MONTGOMERY_R, -(place[lane] >> 1 & ((1 << layer) - 1)) * (N / 2 >> layer));
  }
  tables->forward[layer][pair] = make_factor(get(forward, 0));
  tables->inverse[layer][pair] = make_factor(get(inverse, 0));
}

/* The places go through the shuffles of ntt_forward. The inverse meets the same arrangements, backwards. */
void ntt_init(ntt_tables *tables)
{
  poly places, twist, gamma;
  for (int i = 0; i < N; i++) {
    places.at[i] = (int16_t)i;
    twist.at[i] = scaled_root(INVERSE_SCALE, -(i >> 1));
    gamma.at[i] = scaled_root(MONTGOMERY_R, i & 1 ? 2 * reverse7(i >> 1) + 1 : 0);
  }
  for (size_t i = 0; i < VECTORS; i++) {
    tables->twist[i] = make_factor(get(twist.at, i));
    tables->gamma[i] = make_factor(get(gamma.at, i));
  }
  tables->radix = make_factor(splat(scaled_root(MONTGOMERY_R * MONTGOMERY_R, 0)));
  for (size_t i = 0; i < PAIRS; i++) {
    for (int layer = SHUFFLED_LAYERS; layer < LAYERS; layer++) {
      set_roots(tables, layer, i, get(places.at, lower(layer, i)));
    }
    vector pair[2] = {get(places.at, 2 * i), get(places.at, 2 * i + 1)};
    swap_halves(pair);
    for (int layer = SHUFFLED_LAYERS - 1; layer >= 0; layer--) {
      set_roots(tables, layer, i, pair[0]);
      interleave(pair);
    }
  }
}
