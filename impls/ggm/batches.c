/* Plain LWR for `fast`. A (2.9 MB in the main set) does not fit the inner caches, so a batch of secrets takes one pass
 * over it: by the tables of subset_sums.h for a narrow secret, and by panels.h for a wide one. A batch too
 * small for the tables takes dot products, several at a time. */
#include "ggm.h"
#include "panels.h"
#include "subset_sums.h"
#include "words.h"

enum {
  TILE_ROWS = 2,
  TILE_SECRETS = 4, /* 8 sums and their operands fit in 16 registers */
  BLOCK_ROWS = 8,   /* they stay in the first-level cache for all the secrets */
  LINE_WORDS = 32,
  PREFETCH_WORDS = 3200
};

_Static_assert(GGM_PADDING % BLOCK_ROWS == 0, "the last block must fit in a product's padding");

struct ggm_matrix {
  ggm_shape shape;
  uint16_t *rows;      /* secret_stride apart */
  subset_sums *tables; /* NULL where they would never pay */
  panels *panels;      /* in their place */
};

const size_t ggm_batch = GGM_MAX_BATCH;

ggm_matrix *ggm_matrix_open(const ggm_shape *shape)
{
  ggm_matrix *a = nb_alloc(sizeof *a);
  a->shape = *shape;
  a->rows = nb_alloc((shape->product_stride * shape->secret_stride + PREFETCH_WORDS) * sizeof *a->rows);
  a->tables = subset_sums_pay(shape, GGM_MAX_BATCH) ? subset_sums_open(shape) : NULL;
  a->panels = a->tables ? NULL : panels_open(shape);
  return a;
}

void ggm_matrix_close(ggm_matrix *a)
{
  subset_sums_close(a->tables);
  panels_close(a->panels);
  free(a->rows);
  free(a);
}

void ggm_set_row(ggm_matrix *a, size_t i, const uint16_t *row)
{
  memcpy(a->rows + i * a->shape.secret_stride, row, a->shape.secret_stride * sizeof *row);
  if (a->tables) {
    subset_sums_set_row(a->tables, i, row);
  } else {
    panels_set_row(a->panels, i, row);
  }
}

/* `height` rows from row i on, times `count` secrets. Inlining makes both constant, which keeps the sums in registers.
 */
static inline __attribute__((always_inline)) void tile(const ggm_matrix *a, uint16_t *t, size_t i, size_t height,
                                                       const int16_t *secrets, size_t count)
{
  const size_t stride = a->shape.secret_stride;
  const uint16_t *rows = a->rows + i * stride, *ahead = rows + PREFETCH_WORDS;
  words sums[TILE_SECRETS][TILE_ROWS] = {0};
  for (size_t j = 0; j < stride; j += LANES, ahead += height * LANES) {
    for (size_t line = 0; line < height * LANES; line += LINE_WORDS) {
      __builtin_prefetch(ahead + line);
    }
    for (size_t k = 0; k < count; k++) {
      for (size_t r = 0; r < height; r++) {
        sums[k][r] += *(const words *)(rows + r * stride + j) * *(const words *)(secrets + k * stride + j);
      }
    }
  }
  for (size_t k = 0; k < count; k++) {
    for (size_t r = 0; r < height; r++) {
      t[k * a->shape.product_stride + i + r] = total(sums[k][r]);
    }
  }
}

/* The time goes in reading A, so this reads no row that is not wanted. */
static void multiply_one(const ggm_matrix *a, uint16_t *t, const int16_t *s, ggm_rows rows)
{
  size_t i = rows.first;
  for (; i + TILE_ROWS <= rows.end; i += TILE_ROWS) {
    tile(a, t, i, TILE_ROWS, s, 1);
  }
  for (; i < rows.end; i++) {
    tile(a, t, i, 1, s, 1);
  }
}

static void multiply_several(const ggm_matrix *a, uint16_t *t, const int16_t *secrets, ggm_rows rows, size_t count)
{
  const size_t stride = a->shape.secret_stride, product_stride = a->shape.product_stride;
  for (size_t block = rows.first - rows.first % BLOCK_ROWS; block < rows.end; block += BLOCK_ROWS) {
    size_t k = 0;
    for (; k + TILE_SECRETS <= count; k += TILE_SECRETS) {
      for (size_t i = block; i < block + BLOCK_ROWS; i += TILE_ROWS) {
        tile(a, t + k * product_stride, i, TILE_ROWS, secrets + k * stride, TILE_SECRETS);
      }
    }
    for (; k < count; k++) {
      multiply_one(a, t + k * product_stride, secrets + k * stride, (ggm_rows){block, block + BLOCK_ROWS});
    }
  }
}

void ggm_multiply(ggm_matrix *a, uint16_t *t, const int16_t *secrets, const ggm_rows *wanted, size_t count)
{
  ggm_rows rows = wanted[0]; /* a row that one secret wants is done for all */
  for (size_t k = 1; k < count; k++) {
    rows.first = ggm_min(rows.first, wanted[k].first);
    rows.end = wanted[k].end > rows.end ? wanted[k].end : rows.end;
  }
  if (count == 1) {
    multiply_one(a, t, secrets, rows);
  } else if (a->panels) {
    panels_multiply(a->panels, t, secrets, rows, count);
  } else if (subset_sums_pay(&a->shape, count)) {
    subset_sums_multiply(a->tables, t, secrets, rows, count);
  } else {
    multiply_several(a, t, secrets, rows, count);
  }
}
