/* A is cut into panels of rows, and each panel serves a whole batch of secrets while it is near.
 *
 * Winograd's inner product trades half of the multiplications for additions, which more execution ports can do:
 *   a s + a' s' = (a + s')(a' + s) - a a' - s s'.
 * The sum of a a' is known for each row, and that of s s' is shared by all rows. */
#include "panels.h"

#include "words.h"

/* A vector holds two neighbouring columns of some rows. Its partner is then a pair of coefficients of s in every
 * 32-bit lane, which is a plain load, where broadcasting 16 bits would take a shuffle. */
typedef uint32_t pairs __attribute__((vector_size(sizeof(words))));
typedef uint16_t results __attribute__((vector_size(sizeof(words) / 2), may_alias));

enum {
  PANEL_VECTORS = 2,
  PANEL_ROWS = PANEL_VECTORS * sizeof(words) / 4,
  TILE_SECRETS = 4, /* 8 sums and their operands fit in 16 registers */
  STEP = 4          /* columns: a and a' are two apart */
};
_Static_assert(GGM_PADDING % PANEL_ROWS == 0, "the last panel must fit in a product's padding");

struct panels {
  ggm_shape shape;
  uint16_t *entries;   /* indexed by panel, pair of columns, row in the panel, and column in the pair */
  uint16_t *row_terms; /* the sums of a a' */
};

panels *panels_open(const ggm_shape *shape)
{
  panels *a = nb_alloc(sizeof *a);
  a->shape = *shape;
  a->entries = nb_alloc(shape->product_stride * shape->secret_stride * sizeof *a->entries);
  a->row_terms = nb_alloc(shape->product_stride * sizeof *a->row_terms);
  return a;
}

void panels_close(panels *a)
{
  if (a) {
    free(a->entries);
    free(a->row_terms);
    free(a);
  }
}

static uint16_t own_terms(const uint16_t *v, size_t count)
{
  uint16_t sum = 0;
  for (size_t j = 0; j < count; j += STEP) {
    sum += (uint16_t)((uint32_t)v[j] * v[j + 2] + (uint32_t)v[j + 1] * v[j + 3]);
  }
  return sum;
}

void panels_set_row(panels *a, size_t i, const uint16_t *row)
{
  const size_t stride = a->shape.secret_stride;
  uint16_t *to = a->entries + (i - i % PANEL_ROWS) * stride + 2 * (i % PANEL_ROWS);
  for (size_t j = 0; j < stride; j += 2) {
    memcpy(to + j * PANEL_ROWS, row + j, 2 * sizeof *row);
  }
  a->row_terms[i] = own_terms(row, stride);
}

static inline words broadcast_pair(const int16_t *s)
{
  uint32_t pair;
  memcpy(&pair, s, sizeof pair);
  return (words)((pairs){0} + pair);
}

/* The panel at row i times `count` secrets. Inlining makes `count` a constant, and so keeps the sums in registers. */
static inline __attribute__((always_inline)) void tile(const panels *a, uint16_t *t, size_t i, const int16_t *secrets,
                                                       const uint16_t *secret_terms, size_t count)
{
  const size_t stride = a->shape.secret_stride;
  const words *panel = (const words *)(a->entries + i * stride);
  words sums[TILE_SECRETS][PANEL_VECTORS] = {0};
  for (const int16_t *s = secrets; s < secrets + stride; s += STEP, panel += 2 * PANEL_VECTORS) {
    for (size_t k = 0; k < count; k++) {
      words first = broadcast_pair(s + k * stride), second = broadcast_pair(s + k * stride + 2);
      for (size_t v = 0; v < PANEL_VECTORS; v++) {
        sums[k][v] += (panel[v] + second) * (panel[PANEL_VECTORS + v] + first);
      }
    }
  }
  for (size_t k = 0; k < count; k++, t += a->shape.product_stride) {
    for (size_t v = 0; v < PANEL_VECTORS; v++) {
      pairs both = (pairs)sums[k][v];
      results total = __builtin_convertvector(both + (both >> 16), results);
      ((results *)(t + i))[v] = total - ((const results *)(a->row_terms + i))[v] - secret_terms[k];
    }
  }
}

/* Out of line, its loop has all the registers to itself. */
static __attribute__((noinline)) void full_tile(const panels *a, uint16_t *t, size_t i, const int16_t *secrets,
                                                const uint16_t *secret_terms)
{
  tile(a, t, i, secrets, secret_terms, TILE_SECRETS);
}

void panels_multiply(const panels *a, uint16_t *t, const int16_t *secrets, ggm_rows rows, size_t count)
{
  const size_t stride = a->shape.secret_stride, product_stride = a->shape.product_stride;
  uint16_t terms[GGM_MAX_BATCH];
  for (size_t k = 0; k < count; k++) {
    terms[k] = own_terms((const uint16_t *)secrets + k * stride, stride);
  }
  for (size_t i = rows.first - rows.first % PANEL_ROWS; i < rows.end; i += PANEL_ROWS) {
    size_t k = 0;
    for (; k + TILE_SECRETS <= count; k += TILE_SECRETS) {
      full_tile(a, t + k * product_stride, i, secrets + k * stride, terms + k);
    }
    for (; k < count; k++) {
      tile(a, t + k * product_stride, i, secrets + k * stride, terms + k, 1);
    }
  }
}
