/* Module-LWR by a double-precision FFT. The paper rules out an NTT because q is even, but the secret is small: over
 * the integers, a coefficient of A_i s is at most n d 2^15 B/2, which is below 2^28 in the main set. So it can be
 * computed in floating point and rounded, exactly. docs/ggm.md bounds the error for every accepted set.
 *
 * A real polynomial modulo X^d + 1 is a complex one modulo X^(d/2) - i, with coefficients a_k + i a_(k + d/2). That
 * modulus is node 1 of a binary tree, in which X^2L - w^2 at node k has the children X^L - w and X^L + w. */
#include "butterflies.h"
#include "ggm.h"
#include "intrinsics.h"

struct ggm_matrix {
  ggm_shape shape;
  size_t length;     /* of a polynomial, in `complexes`: d/8 */
  twiddles *by_node; /* for the nodes of degree 16 and more, the same in every lane */
  twiddles *by_lane; /* for the nodes of degree 4, one in each lane */
  complexes *rows;   /* the transform of A, times the 2/d that the inverse leaves out */
  complexes *secret; /* the transform of s */
  complexes *sum;    /* of one row */
};

const size_t ggm_batch = 16;

/* The angle of the constant in a node's modulus, from 0 to 2 pi. */
static long double node_angle(size_t node)
{
  const long double pi = 3.14159265358979323846264338327950288L;
  return node == 1 ? pi / 2 : node_angle(node / 2) / 2 + (long double)(node % 2) * pi;
}

/* By the exponential series, at an angle below pi/2. A long double has 11 spare bits, which absorb its errors. */
static void set_twiddles(twiddles *w, int lane, size_t node)
{
  const long double angle = node_angle(node) / 4;
  long double parts[2] = {0, 0}, term = 1;
  for (int k = 0; k < 30; k++) {
    parts[k % 2] += k % 4 < 2 ? term : -term;
    term *= angle / (k + 1);
  }
  long double re = 1, im = 0;
  for (int k = 0; k < 3; k++) {
    long double next_re = re * parts[0] - im * parts[1];
    im = im * parts[0] + re * parts[1];
    re = next_re;
    w->power[k].re[lane] = (double)re;
    w->power[k].im[lane] = (double)im;
  }
}

/* With an odd number of levels, the root is split in two, and every other node in four. */
static int has_odd_levels(size_t length)
{
  return __builtin_ctzll(length) % 2;
}

/* `step` on the four quarters of each node that has `span` vectors. */
GGM_INLINE void pass(const ggm_matrix *a, complexes *x, size_t length, size_t span,
                     void (*step)(complexes[4], const twiddles *))
{
  const size_t quarter = span / 4;
  for (size_t node = length / span, start = 0; start < length; node++, start += span) {
    for (complexes *at = x + start; at < x + start + quarter; at++) {
      complexes y[4] = {at[0], at[quarter], at[2 * quarter], at[3 * quarter]};
      step(y, &a->by_node[node]);
      for (size_t k = 0; k < 4; k++) {
        at[k * quarter] = y[k];
      }
    }
  }
}

typedef int16_t four_words __attribute__((vector_size(8), may_alias));
typedef int32_t four_ints __attribute__((vector_size(16)));
typedef uint64_t four_longs __attribute__((vector_size(32)));

GGM_INLINE reals widen(const int16_t *from)
{
#ifdef NB_HAS_AVX2
  return _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(_mm_loadl_epi64((const __m128i *)from)));
#else
  return __builtin_convertvector(__builtin_convertvector(*(const four_words *)from, four_ints), reals);
#endif
}

/* The nearest integers to 16 reals, modulo 2^16. Adding 1.5 * 2^52 leaves them in the low bits of the mantissas. */
GGM_INLINE void narrow(uint16_t *to, reals w, reals x, reals y, reals z)
{
  const double shift = 0x1.8p52;
#ifdef NB_HAS_AVX2
  const __m256i low_half = _mm256_set1_epi32(0xffff);
  __m256i wx = (__m256i)_mm256_shuffle_ps((__m256)(w + shift), (__m256)(x + shift), _MM_SHUFFLE(2, 0, 2, 0));
  __m256i yz = (__m256i)_mm256_shuffle_ps((__m256)(y + shift), (__m256)(z + shift), _MM_SHUFFLE(2, 0, 2, 0));
  __m256i packed = _mm256_packus_epi32(wx & low_half, yz & low_half);
  *(__m256i *)to = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
#else
  const reals all[4] = {w, x, y, z};
  for (size_t k = 0; k < 4; k++) {
    ((four_words *)to)[k] = __builtin_convertvector((four_longs)(all[k] + shift), four_words);
  }
#endif
}

/* Vector k of a polynomial that has `length` of them. */
GGM_INLINE complexes get_coefficients(const int16_t *f, size_t length, size_t k)
{
  return (complexes){widen(f + 4 * k), widen(f + 4 * (length + k))};
}

static void forward(const ggm_matrix *a, complexes *x, const int16_t *f)
{
  const size_t length = a->length;
  size_t span = length;
  if (has_odd_levels(length)) {
    const complexes w = a->by_node[1].power[1];
    span /= 2;
    for (size_t k = 0; k < span; k++) {
      complexes low = get_coefficients(f, length, k), high = times(get_coefficients(f, length, span + k), w);
      x[k] = plus(low, high);
      x[span + k] = minus(low, high);
    }
  } else {
    for (size_t k = 0; k < length; k++) {
      x[k] = get_coefficients(f, length, k);
    }
  }
  for (; span > 4; span /= 4) {
    pass(a, x, length, span, split_four);
  }
  for (size_t k = 0; k < length / 4; k++, x += 4) {
    complexes y[4] = {x[0], x[1], x[2], x[3]};
    split_four(y, &a->by_node[length / 4 + k]);
    transpose(y);
    split_four(y, &a->by_lane[k]);
    for (size_t l = 0; l < 4; l++) {
      x[l] = y[l];
    }
  }
}

/* Rounds the vectors k to k + 3 of a polynomial into their places. */
GGM_INLINE void put_coefficients(uint16_t *t, size_t length, size_t k, const complexes x[4])
{
  narrow(t + 4 * k, x[0].re, x[1].re, x[2].re, x[3].re);
  narrow(t + 4 * (length + k), x[0].im, x[1].im, x[2].im, x[3].im);
}

/* The products are summed in the transform's domain, so a row takes one inverse transform. */
static void row_product(const ggm_matrix *a, uint16_t *t, const complexes *row)
{
  const size_t n = a->shape.n, length = a->length;
  const complexes *secret = a->secret;
  complexes *x = a->sum;
  for (size_t k = 0; k < length; k += 4) {
    complexes y[4];
    for (size_t l = 0; l < 4; l++) {
      y[l] = times(row[k + l], secret[k + l]);
    }
    for (size_t at = length + k; at < n * length; at += length) {
      for (size_t l = 0; l < 4; l++) {
        y[l] = plus_product(y[l], row[at + l], secret[at + l]);
      }
    }
    join_four(y, &a->by_lane[k / 4]);
    transpose(y);
    join_four(y, &a->by_node[length / 4 + k / 4]);
    for (size_t l = 0; l < 4; l++) {
      x[k + l] = y[l];
    }
  }
  for (size_t span = 16; span <= length; span *= 4) {
    pass(a, x, length, span, join_four);
  }
  if (!has_odd_levels(length)) {
    for (size_t k = 0; k < length; k += 4) {
      put_coefficients(t, length, k, x + k);
    }
    return;
  }
  const complexes w = a->by_node[1].power[1];
  for (size_t k = 0; k < length / 2; k += 4) {
    complexes low[4], high[4];
    for (size_t l = 0; l < 4; l++) {
      low[l] = plus(x[k + l], x[length / 2 + k + l]);
      high[l] = over(minus(x[k + l], x[length / 2 + k + l]), w);
    }
    put_coefficients(t, length, k, low);
    put_coefficients(t, length, length / 2 + k, high);
  }
}

ggm_matrix *ggm_matrix_open(const ggm_shape *shape)
{
  ggm_matrix *a = nb_alloc(sizeof *a);
  const size_t length = shape->d / 8;
  a->shape = *shape;
  a->length = length;
  a->by_node = nb_alloc(length / 2 * sizeof *a->by_node);
  a->by_lane = nb_alloc(length / 4 * sizeof *a->by_lane);
  a->rows = nb_alloc(shape->m * shape->n * length * sizeof *a->rows);
  a->secret = nb_alloc(shape->n * length * sizeof *a->secret);
  a->sum = nb_alloc(length * sizeof *a->sum);
  for (int lane = 0; lane < 4; lane++) {
    for (size_t node = 1; node < length / 2; node++) {
      set_twiddles(&a->by_node[node], lane, node);
    }
    for (size_t k = 0; k < length / 4; k++) {
      set_twiddles(&a->by_lane[k], lane, length + 4 * k + lane);
    }
  }
  return a;
}

void ggm_matrix_close(ggm_matrix *a)
{
  free(a->by_node);
  free(a->by_lane);
  free(a->rows);
  free(a->secret);
  free(a->sum);
  free(a);
}

void ggm_set_row(ggm_matrix *a, size_t i, const uint16_t *row)
{
  const size_t n = a->shape.n, length = a->length;
  const double scale = 2 / (double)a->shape.d;
  for (size_t j = 0; j < n; j++) {
    complexes *x = a->rows + (i * n + j) * length;
    forward(a, x, (const int16_t *)row + j * a->shape.d); /* read as signed, a coefficient is at most 2^15 */
    for (size_t k = 0; k < length; k++) {
      x[k] = (complexes){x[k].re * scale, x[k].im * scale};
    }
  }
}

void ggm_multiply(ggm_matrix *a, uint16_t *t, const int16_t *secrets, const ggm_rows *wanted, size_t count)
{
  const ggm_shape *shape = &a->shape;
  for (size_t k = 0; k < count; k++, t += shape->product_stride, secrets += shape->secret_stride) {
    for (size_t j = 0; j < shape->n; j++) {
      forward(a, a->secret + j * a->length, secrets + j * shape->d);
    }
    for (size_t i = wanted[k].first; i < wanted[k].end; i++) {
      row_product(a, t + i * shape->d, a->rows + i * shape->n * a->length);
    }
  }
}
