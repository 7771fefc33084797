/* The fast multiplier, for n a multiple of 128 and f = X^n + g with g in one word.
 *
 * - Winograd's identity, M m + R r = (M + r)(R + m) + M R + m r, halves the work: M R belongs to the key, and m r is
 * the same for every i. So beta + 1 products replace 2 beta. Each has one part of a vector, its lane, and m r is that
 * of an all-zero key.
 * - Karatsuba's evaluation is linear, so the key is evaluated once, (r, m) once a call, and a product starts from their
 *   sum. The low and high words of a lane are the two factors.
 * - The outermost split is into even and odd words. The rest then works in Y = X^128 with one-word coefficients, whose
 *   products fill a lane exactly, so that only the last step shifts anything. */
#ifndef __clang__ /* GCC would put off the sums until all the products are made, and so spill more of them */
#pragma GCC optimize("no-tree-reassoc", "no-tree-ter")
#endif

#include "clmul.h"
#include "multiplier.h"

enum { MAX_TERMS = MAX_N / 128, LARGEST_UNROLLED = 8 };

struct multiplier {
  wide g;
  const field_shape *shape;
  size_t terms;        /* coefficients in Y of the even words of an element, and of the odd ones */
  size_t points;       /* of one evaluated pair of elements */
  size_t groups;       /* of PARTS products */
  wide *key;           /* [group][point] */
  wide *operands;      /* [point] */
  wide_part *products; /* [product][term] */
  wide_part *key_products;
};

/* A polynomial splits into ceil(terms/2) low terms and the high ones. Its points are those of the low part, of the high
 * part, and of their sum. A split of two terms is cheaper to redo than to load. */
static size_t count_points(size_t terms)
{
  return terms <= 2 ? terms : 2 * count_points((terms + 1) / 2) + count_points(terms / 2);
}

/* Both return the number of points. A product has 2 terms - 1 coefficients. */
typedef size_t evaluator(wide *restrict points, const wide *restrict a, size_t terms);
typedef size_t kernel(wide *restrict product, const wide *restrict key, const wide *restrict operands, size_t terms);

NB_INLINE size_t evaluate_split(wide *points, const wide *a, size_t terms, wide *sum, evaluator *of_low,
                                evaluator *of_high)
{
  const size_t low = (terms + 1) / 2, high = terms / 2;
#pragma GCC unroll 4
  for (size_t i = 0; i < low; i++) {
    sum[i] = i < high ? a[i] ^ a[low + i] : a[i];
  }
  size_t used = of_low(points, a, low);
  used += of_high(points + used, a + low, high);
  return used + of_low(points + used, sum, low);
}

/* L + (L + H + S) Y^low + H Y^(2 low), in place. The top of L and the bottom of H are added once and used twice. */
NB_INLINE size_t multiply_split(wide *product, const wide *key, const wide *operands, size_t terms, wide *s,
                                kernel *of_low, kernel *of_high)
{
  const size_t low = (terms + 1) / 2, high = terms / 2;
  const wide zero = {0};
  wide *l = product, *h = product + 2 * low;
  size_t used = of_low(l, key, operands, low);
  used += of_high(h, key + used, operands + used, high);
  used += of_low(s, key + used, operands + used, low);
#pragma GCC unroll 4
  for (size_t i = 0; i < low - 1; i++) {
    wide shared = l[low + i] ^ h[i];
    l[low + i] = shared ^ l[i] ^ s[i];
    h[i] = shared ^ s[low + i] ^ (low + i < 2 * high - 1 ? h[low + i] : zero);
  }
  l[2 * low - 1] = l[low - 1] ^ s[low - 1] ^ (low < 2 * high ? h[low - 1] : zero);
  return used;
}

NB_INLINE size_t evaluate_leaf(wide *restrict points, const wide *restrict a, size_t terms)
{
#pragma GCC unroll 4
  for (size_t i = 0; i < terms; i++) {
    points[i] = a[i];
  }
  return terms;
}

/* One term or two. */
NB_INLINE size_t multiply_leaf(wide *restrict product, const wide *restrict key, const wide *restrict operands,
                               size_t terms)
{
  wide low = key[0] ^ operands[0];
  product[0] = high_times_low(low, low);
  if (terms == 2) {
    wide high = key[1] ^ operands[1], sum = low ^ high;
    product[2] = high_times_low(high, high);
    product[1] = high_times_low(sum, sum) ^ product[0] ^ product[2];
  }
  return terms;
}

/* C cannot inline a recursion, so each size that is unrolled has functions of its own. */
#define DEFINE_SIZE(size, low, high)                                                                                   \
  NB_INLINE size_t evaluate_##size(wide *restrict points, const wide *restrict a, size_t terms)                        \
  {                                                                                                                    \
    (void)terms;                                                                                                       \
    wide sum[((size) + 1) / 2];                                                                                        \
    return evaluate_split(points, a, size, sum, evaluate_##low, evaluate_##high);                                      \
  }                                                                                                                    \
  NB_INLINE size_t multiply_##size(wide *restrict product, const wide *restrict key, const wide *restrict operands,    \
                                   size_t terms)                                                                       \
  {                                                                                                                    \
    (void)terms;                                                                                                       \
    wide s[size];                                                                                                      \
    return multiply_split(product, key, operands, size, s, multiply_##low, multiply_##high);                           \
  }

DEFINE_SIZE(3, leaf, leaf)
DEFINE_SIZE(4, leaf, leaf)
DEFINE_SIZE(5, 3, leaf)
DEFINE_SIZE(6, 3, 3)
DEFINE_SIZE(7, 4, 3)
DEFINE_SIZE(8, 4, 4)

static evaluator evaluate_large;
static kernel multiply_large;

#define BY_SIZE(name)                                                                                                  \
  {name##_leaf, name##_leaf, name##_leaf, name##_3, name##_4, name##_5, name##_6, name##_7, name##_8}

static size_t evaluate_any(wide *restrict points, const wide *restrict a, size_t terms)
{
  static evaluator *const unrolled[LARGEST_UNROLLED + 1] = BY_SIZE(evaluate);
  return (terms <= LARGEST_UNROLLED ? unrolled[terms] : evaluate_large)(points, a, terms);
}

static size_t multiply_any(wide *restrict product, const wide *restrict key, const wide *restrict operands,
                           size_t terms)
{
  static kernel *const unrolled[LARGEST_UNROLLED + 1] = BY_SIZE(multiply);
  return (terms <= LARGEST_UNROLLED ? unrolled[terms] : multiply_large)(product, key, operands, terms);
}

static size_t evaluate_large(wide *restrict points, const wide *restrict a, size_t terms)
{
  wide sum[MAX_TERMS / 2];
  return evaluate_split(points, a, terms, sum, evaluate_any, evaluate_any);
}

static size_t multiply_large(wide *restrict product, const wide *restrict key, const wide *restrict operands,
                             size_t terms)
{
  wide s[MAX_TERMS];
  return multiply_split(product, key, operands, terms, s, multiply_any, multiply_any);
}

/* The even words, the odd words, and their sums. */
typedef struct {
  wide even[MAX_TERMS], odd[MAX_TERMS], sum[MAX_TERMS];
} interleaved;

static void evaluate(const multiplier *state, wide *points, interleaved *a)
{
  for (size_t j = 0; j < state->terms; j++) {
    a->sum[j] = a->even[j] ^ a->odd[j];
  }
  points += evaluate_any(points, a->even, state->terms);
  points += evaluate_any(points, a->odd, state->terms);
  evaluate_any(points, a->sum, state->terms);
}

/* r goes with M, in the low words, and m with R. */
static void evaluate_operands(multiplier *state, const uint8_t *m, const uint8_t *r)
{
  interleaved a;
  for (size_t j = 0; j < state->terms; j++) {
    a.even[j] = wide_repeat((wide_part){nb_load64(r + 16 * j), nb_load64(m + 16 * j)});
    a.odd[j] = wide_repeat((wide_part){nb_load64(r + 16 * j + 8), nb_load64(m + 16 * j + 8)});
  }
  evaluate(state, state->operands, &a);
}

/* (M_i + r)(R_i + m) mod f, for the PARTS values of i in a group.
 *
 * From the products E, O and S of the even words, odd words and sums, the whole is (E + Y O) + X^64 (E + O + S): an
 * aligned part, and one that straddles lanes. X^n = g folds the low word of a high term into the first, and its high
 * word into the second. The very top word folds past X^n, so it goes first. */
NB_INLINE void multiply_group_of(const multiplier *state, size_t group, size_t terms, kernel *multiply)
{
  const size_t third = state->points / 3;
  const wide zero = {0}, g = state->g, *key = state->key + group * state->points;
  wide e[2 * MAX_TERMS], o_storage[2 * MAX_TERMS + 1], *o = o_storage + 1, s[2 * MAX_TERMS];
  multiply(e, key, state->operands, terms);
  multiply(o, key + third, state->operands + third, terms);
  multiply(s, key + 2 * third, state->operands + 2 * third, terms);
  e[2 * terms - 1] = o[2 * terms - 1] = s[2 * terms - 1] = o[-1] = zero;

  wide_part *products = state->products + group * PARTS * terms;
  wide last_low = zero, last_high = e[terms - 1] ^ o[terms - 1] ^ s[terms - 1] ^ high_times_low(o[2 * terms - 2], g);
  for (size_t j = 0; j < terms; j++) {
    const size_t k = terms + j;
    wide high = e[k] ^ o[k] ^ s[k];
    wide folded = e[k] ^ o[k - 1] ^ straddle(last_high, high);
    wide low = e[j] ^ o[j] ^ s[j] ^ high_times_low(folded, g);
    wide reduced = e[j] ^ (o - 1)[j] ^ low_times_low(folded, g) ^ straddle(last_low, low);
    for (size_t i = 0; i < PARTS; i++) {
      products[i * terms + j] = (wide_part){reduced[2 * i], reduced[2 * i + 1]};
    }
    last_low = low;
    last_high = high;
  }
}

/* The paper's n = 1024 has a copy of its own, with no calls in it. */
static void multiply_group(const multiplier *state, size_t group)
{
  if (state->terms == LARGEST_UNROLLED) {
    multiply_group_of(state, group, LARGEST_UNROLLED, multiply_8);
  } else {
    multiply_group_of(state, group, state->terms, multiply_any);
  }
}

multiplier *multiplier_open(const field_shape *shape)
{
  if (shape->n % 128 || shape->taps[0] >= 64) {
    return NULL;
  }
  multiplier *state = nb_alloc(sizeof *state);
  wide_part g = {0};
  for (size_t t = 0; t < shape->tap_count; t++) {
    g[0] |= (uint64_t)1 << shape->taps[t];
  }
  state->g = wide_repeat(g);
  state->shape = shape;
  state->terms = shape->n / 128;
  state->points = 3 * count_points(state->terms);
  state->groups = shape->beta / PARTS + 1;
  state->key = nb_alloc(state->groups * state->points * sizeof(wide));
  state->operands = nb_alloc(state->points * sizeof(wide));
  state->products = nb_alloc(state->groups * PARTS * shape->bytes);
  state->key_products = nb_alloc(shape->beta * shape->bytes);
  return state;
}

void multiplier_close(multiplier *state)
{
  free(state->key);
  free(state->operands);
  free(state->products);
  free(state->key_products);
  free(state);
}

void multiplier_load(multiplier *state, const uint8_t *key)
{
  const size_t beta = state->shape->beta, bytes = state->shape->bytes;
  memset(state->operands, 0, state->points * sizeof(wide));
  for (size_t group = 0; group < state->groups; group++) {
    interleaved a = {0};
    for (size_t word = 0; word < 2 * PARTS && group * PARTS + word / 2 < beta; word++) {
      const uint8_t *element = key + (word % 2 * beta + group * PARTS + word / 2) * bytes;
      for (size_t j = 0; j < state->terms; j++) {
        a.even[j][word] = nb_load64(element + 16 * j);
        a.odd[j][word] = nb_load64(element + 16 * j + 8);
      }
    }
    evaluate(state, state->key + group * state->points, &a);
    multiply_group(state, group);
  }
  memcpy(state->key_products, state->products, beta * bytes);
}

/* `size` is a multiple of a lane. */
static inline void add_three(uint8_t *restrict sum, const uint8_t *a, const uint8_t *b, const uint8_t *c, size_t size)
{
  for (size_t i = 0; i < size / sizeof(wide_part) * sizeof(wide_part); i++) {
    sum[i] = a[i] ^ b[i] ^ c[i];
  }
}

void multiplier_encode(multiplier *state, uint8_t *codeword, const uint8_t *m, const uint8_t *r)
{
  evaluate_operands(state, m, r);
  for (size_t group = 0; group < state->groups; group++) {
    multiply_group(state, group);
  }
  const size_t beta = state->shape->beta, bytes = state->shape->bytes;
  const uint8_t *products = (const uint8_t *)state->products, *key_products = (const uint8_t *)state->key_products;
  for (size_t i = 0; i < beta; i++) {
    add_three(codeword + i * bytes, products + i * bytes, key_products + i * bytes, products + beta * bytes, bytes);
  }
}

/* With r = 0, the identity needs no m r. The other lanes go to waste. */
void multiplier_single(multiplier *state, uint8_t *product, const uint8_t *x)
{
  static const uint8_t zero[MAX_N / 8];
  evaluate_operands(state, x, zero);
  multiply_group(state, 0);
  add_three(product, (const uint8_t *)state->products, (const uint8_t *)state->key_products, zero, state->shape->bytes);
}
