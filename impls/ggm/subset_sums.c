#include "subset_sums.h"

#include "intrinsics.h"
#include "words.h"

enum {
  COLUMNS = 3,   /* of a table */
  TILE_ROWS = 6, /* 12 sums and their operands fill 16 registers */
  TILE_VECTORS = 2,
  BLOCK_TILES = 4, /* their sums, and the indices of a stretch, stay in the first-level cache */
  BLOCK_ROWS = BLOCK_TILES * TILE_ROWS,
  STRETCH = 64 /* tables along a row */
};

_Static_assert(BLOCK_ROWS % 8 == 0, "a block is transposed 8 rows at a time");

typedef eight_words table;

struct subset_sums {
  ggm_shape shape;
  size_t length;                  /* tables in a row */
  table *tables;                  /* by tile, place in the row, and row in the tile */
  uint16_t *offsets;              /* what the -B/2 adds to each row */
  words *columns;                 /* of LANES secrets */
  words (*indices)[TILE_VECTORS]; /* by pair of vectors, and place in the row */
  words *sums;                    /* by vector, and row in the block */
};

static inline words look_up(const table *entries, words index)
{
#if defined(NB_HAS_AVX512BW)
  return (words)_mm512_shuffle_epi8(_mm512_broadcast_i32x4((__m128i)*entries), (__m512i)index);
#elif defined(NB_HAS_AVX2)
  return (words)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256((__m128i)*entries), (__m256i)index);
#elif defined(NB_HAS_ASIMD)
  return (words)vqtbl1q_u8((uint8x16_t)*entries, (uint8x16_t)index);
#else /* with no byte shuffle, the tables never pay */
  (void)entries, (void)index;
  abort();
#endif
}

/* Vector g log B + b has bit b of the g-th LANES secrets. */
static size_t vectors_for(const ggm_shape *shape, size_t count)
{
  return ggm_round_up(ggm_round_up(count, LANES) / LANES * shape->log_b, TILE_VECTORS);
}

int subset_sums_pay(const ggm_shape *shape, size_t count)
{
#if defined(NB_HAS_AVX2) || defined(NB_HAS_ASIMD)
  return vectors_for(shape, count) * LANES < COLUMNS * count;
#else
  (void)shape, (void)count;
  return 0;
#endif
}

subset_sums *subset_sums_open(const ggm_shape *shape)
{
  subset_sums *a = nb_alloc(sizeof *a);
  const size_t vectors = vectors_for(shape, GGM_MAX_BATCH);
  a->shape = *shape;
  a->length = ggm_round_up(shape->n, COLUMNS) / COLUMNS;
  a->tables = nb_alloc((ggm_round_up(shape->m, TILE_ROWS) + TILE_ROWS) * a->length * sizeof *a->tables);
  a->offsets = nb_alloc(shape->m * sizeof *a->offsets);
  a->columns = nb_alloc((shape->secret_stride + COLUMNS) * sizeof *a->columns);
  a->indices = nb_alloc(vectors * a->length * sizeof(words));
  a->sums = nb_alloc(vectors * BLOCK_ROWS * sizeof *a->sums);
  return a;
}

void subset_sums_close(subset_sums *a)
{
  if (a) {
    free(a->tables);
    free(a->offsets);
    free(a->columns);
    free(a->indices);
    free(a->sums);
    free(a);
  }
}

void subset_sums_set_row(subset_sums *a, size_t i, const uint16_t *row)
{
  const table subsets = {0, 1, 2, 3, 4, 5, 6, 7};
  table *to = a->tables + (i - i % TILE_ROWS) * a->length + i % TILE_ROWS, all = {0};
  for (size_t j = 0; j < a->shape.n; j += COLUMNS, to += TILE_ROWS) {
    table sums = {0};
    for (int c = 0; c < COLUMNS && j + c < a->shape.n; c++) {
      sums += (subsets >> c & 1) * row[j + c];
    }
    *to = sums;
    all += sums;
  }
  a->offsets[i] = (uint16_t)-(all[7] << (a->shape.log_b - 1));
}

/* From the secret's range back to 0..B - 1. */
static inline words uncentre(const ggm_shape *shape, words s)
{
  return s + (uint16_t)(1 << (shape->log_b - 1)) - (~s >> 15 & (uint16_t)shape->zero_free);
}

/* The index of subset e names the bytes 2e and 2e + 1. It is valid whatever the padding and the spare lanes hold. */
static void make_indices(subset_sums *a, const int16_t *secrets, size_t count)
{
  const ggm_shape shape = a->shape;
  const size_t stride = shape.secret_stride;
  for (size_t k = 0; k < count; k += LANES) {
    for (size_t lane = 0; lane < ggm_min(LANES, count - k); lane += 8) {
      for (size_t j = 0; j < stride; j += 8) {
        transpose_words((uint16_t *)(a->columns + j) + lane, LANES, (const uint16_t *)secrets + (k + lane) * stride + j,
                        stride);
      }
    }
    for (int b = 0; b < (int)shape.log_b; b++) {
      const size_t v = k / LANES * shape.log_b + b;
      for (size_t place = 0; place < a->length; place++) {
        words subset = {0};
        for (int c = 0; c < COLUMNS; c++) {
          subset |= (uncentre(&shape, a->columns[COLUMNS * place + c]) >> b & 1) << c;
        }
        a->indices[v / TILE_VECTORS * a->length + place][v % TILE_VECTORS] = subset * 0x0202 + 0x0100;
      }
    }
  }
}

/* Out of line, its loop has all the registers to itself. Each turn also asks for `step` more bytes from `ahead` on. */
static __attribute__((noinline)) void add_tile(words *sums, const table *tables, const words *indices, size_t length,
                                               const char *ahead, size_t step)
{
  words tile[TILE_VECTORS][TILE_ROWS];
  for (size_t v = 0; v < TILE_VECTORS; v++) {
    for (size_t i = 0; i < TILE_ROWS; i++) {
      tile[v][i] = sums[v * BLOCK_ROWS + i];
    }
  }
  const table *end = tables + length * TILE_ROWS;
  do {
    __builtin_prefetch(ahead);
    ahead += step;
    for (size_t i = 0; i < TILE_ROWS; i++) {
      for (size_t v = 0; v < TILE_VECTORS; v++) {
        tile[v][i] += look_up(tables + i, indices[v]);
      }
    }
    indices += TILE_VECTORS;
    tables += TILE_ROWS;
  } while (tables < end);
  for (size_t v = 0; v < TILE_VECTORS; v++) {
    for (size_t i = 0; i < TILE_ROWS; i++) {
      sums[v * BLOCK_ROWS + i] = tile[v][i];
    }
  }
}

/* The calls for one tile share the work of fetching the next. */
static void sum_block(subset_sums *a, size_t first, size_t rows, size_t vectors)
{
  if (vectors == 0) {
    return;
  }
  memset(a->sums, 0, vectors * BLOCK_ROWS * sizeof *a->sums);
  const size_t step = TILE_ROWS * sizeof(table) * TILE_VECTORS / vectors;
  for (size_t place = 0; place < a->length; place += STRETCH) {
    const size_t length = ggm_min(STRETCH, a->length - place);
    for (size_t i = 0; i < rows; i += TILE_ROWS) {
      const table *tables = a->tables + (first + i) * a->length + place * TILE_ROWS;
      const char *ahead = (const char *)(i + TILE_ROWS < rows ? tables + TILE_ROWS * a->length
                                                              : tables - i * a->length + length * TILE_ROWS);
      for (size_t v = 0; v < vectors; v += TILE_VECTORS, ahead += step * length) {
        add_tile(a->sums + v * BLOCK_ROWS + i, tables, a->indices[v / TILE_VECTORS * a->length + place], length, ahead,
                 step);
      }
    }
  }
}

/* Weighs the bits, and hands each lane to its secret's product. Without a zero, the top bit weighs 1 more. */
static void finish_block(const subset_sums *a, uint16_t *t, size_t first, size_t rows, size_t count)
{
  const ggm_shape *shape = &a->shape;
  for (size_t k = 0; k < count; k += LANES) {
    words *sums = a->sums + k / LANES * shape->log_b * BLOCK_ROWS;
    for (size_t i = 0; i < rows; i++) {
      words sum = sums[(shape->log_b - 1) * BLOCK_ROWS + i] * (uint16_t)shape->zero_free + a->offsets[first + i];
      for (int b = 0; b < (int)shape->log_b; b++) {
        sum += sums[b * BLOCK_ROWS + i] << b;
      }
      sums[i] = sum;
    }
    for (size_t lane = 0; lane < ggm_min(LANES, count - k); lane += 8) {
      for (size_t i = 0; i < rows; i += 8) {
        transpose_words(t + (k + lane) * shape->product_stride + first + i, shape->product_stride,
                        (const uint16_t *)(sums + i) + lane, LANES);
      }
    }
  }
}

void subset_sums_multiply(subset_sums *a, uint16_t *t, const int16_t *secrets, ggm_rows rows, size_t count)
{
  make_indices(a, secrets, count);
  for (size_t first = rows.first - rows.first % BLOCK_ROWS; first < rows.end; first += BLOCK_ROWS) {
    const size_t block_rows = ggm_min(BLOCK_ROWS, rows.end - first);
    sum_block(a, first, block_rows, vectors_for(&a->shape, count));
    finish_block(a, t, first, block_rows, count);
  }
}
