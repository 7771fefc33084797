#include "matrix.h"

#include "bits.h"

/* The widest sum that is kept in registers. */
#define REGISTERS 16
/* Rows added in one pass over a sum in memory, so that loading and storing it costs less than reading the rows. */
#define ROWS_AT_ONCE 4
/* No hardware prefetcher can guess which rows are skipped, so a row is asked for this many rows before it is added. */
#define ROWS_AHEAD 3
/* Bits of v taken in one load. */
#define BITS_AT_ONCE 56
#define LINE_VECTORS (CACHE_LINE / VECTOR_BYTES)

matrix matrix_open(arena *memory, const shape *p)
{
  matrix self = {.p = *p, .width = divide_up(p->n, VECTOR_BITS)};
  self.repeated_key = arena_take(memory, (p->n + p->m) / 8 + MARGIN);
  self.rows = arena_take(memory, (p->m + 1) * self.width * sizeof(vec));
  self.zero_row = self.rows + p->m * self.width;
  return self;
}

void matrix_load_key(const matrix *self, const uint8_t *key)
{
  const shape *p = &self->p;
  if (p->ring) {
    repeat_key(self->repeated_key, key, p->b, 0, p->n + p->m);
  }
  for (size_t i = 0; i < p->m; i++) {
    uint8_t *row = (uint8_t *)(self->rows + (p->m - 1 - i) * self->width);
    if (p->ring) {
      copy_bits(row, 0, self->repeated_key, i, p->n);
    } else {
      memcpy(row, key + i * p->n / 8, p->n / 8);
    }
  }
}

/* Walks over the rows that v selects. */
typedef struct {
  reversed_v v;
  size_t next, end; /* rows whose bits are not loaded yet */
  uint64_t bits;    /* loaded and not yet used */
  const vec *rows;  /* the row of bit 0 of those */
} selection;

/* NULL after the last one. */
NB_INLINE const vec *next_row(const matrix *self, selection *walk, size_t width)
{
  for (; !walk->bits; walk->next += BITS_AT_ONCE) {
    if (walk->next >= walk->end) {
      return NULL;
    }
    uint64_t wanted = (UINT64_C(1) << smaller(BITS_AT_ONCE, walk->end - walk->next)) - 1;
    walk->bits = bits_at(walk->v.bits, walk->v.start + walk->next) & wanted;
    walk->rows = self->rows + walk->next * width;
  }
  const vec *row = walk->rows + (size_t)__builtin_ctzll(walk->bits) * width;
  walk->bits &= walk->bits - 1;
  return row;
}

NB_INLINE void add_to_registers(vec *sum, const vec *row, size_t width)
{
  UNROLLED
  for (size_t j = 0; j < width; j++) {
    sum[j] ^= row[j];
    NB_IN_REGISTER(sum[j]);
  }
}

NB_INLINE void add_short_rows(const matrix *self, vec *y, selection walk, size_t width)
{
  vec sum[REGISTERS];
  UNROLLED
  for (size_t j = 0; j < width; j++) {
    sum[j] = y[j];
  }
  const vec *queue[ROWS_AHEAD + 1];
  UNROLLED
  for (size_t i = 0; i < ROWS_AHEAD; i++) {
    queue[i] = self->zero_row;
  }
  while ((queue[ROWS_AHEAD] = next_row(self, &walk, width))) {
    UNROLLED
    for (size_t j = 0; j < width; j += LINE_VECTORS) {
      __builtin_prefetch(queue[ROWS_AHEAD] + j);
    }
    add_to_registers(sum, queue[0], width);
    UNROLLED
    for (size_t i = 0; i < ROWS_AHEAD; i++) {
      queue[i] = queue[i + 1];
    }
  }
  UNROLLED
  for (size_t i = 0; i < ROWS_AHEAD; i++) {
    add_to_registers(sum, queue[i], width);
  }
  UNROLLED
  for (size_t j = 0; j < width; j++) {
    y[j] = sum[j];
  }
}

/* The next rows, made up with the zero row. Whether there were any. */
NB_INLINE int next_rows(const matrix *self, selection *walk, const vec *rows[ROWS_AT_ONCE])
{
  UNROLLED
  for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
    const vec *row = next_row(self, walk, self->width);
    rows[i] = row ? row : self->zero_row;
  }
  return rows[0] != self->zero_row;
}

/* y += `count` vectors of each row, from vector `start` on, while as many of the rows `ahead` are fetched. */
NB_INLINE void add_span(vec *y, const vec *const *rows, size_t start, size_t count, const vec *const *ahead,
                        size_t ahead_start)
{
  for (size_t line = 0; line < count; line += LINE_VECTORS) {
    UNROLLED
    for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
      __builtin_prefetch(ahead[i] + ahead_start + line);
    }
    UNROLLED
    for (size_t j = 0; j < LINE_VECTORS; j++) {
      vec sum = y[start + line + j];
      UNROLLED
      for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
        sum ^= rows[i][start + line + j];
      }
      y[start + line + j] = sum;
    }
  }
}

static void add_long_rows(const matrix *self, vec *y, selection walk)
{
  const size_t lead = REGISTERS, rest = self->width - lead;
  const vec *rows[ROWS_AT_ONCE], *next[ROWS_AT_ONCE];
  for (int more = next_rows(self, &walk, next); more;) {
    UNROLLED
    for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
      rows[i] = next[i];
    }
    more = next_rows(self, &walk, next);
    add_span(y, rows, 0, rest, rows, lead);
    add_span(y, rows, rest, lead, next, 0);
  }
}

void matrix_add_selected(const matrix *self, vec *y, reversed_v v, size_t first, size_t end)
{
  const selection walk = {.v = v, .next = first, .end = end};
  switch (self->width) {
  case 1:
    add_short_rows(self, y, walk, 1);
    break;
  case 2:
    add_short_rows(self, y, walk, 2);
    break;
  case 4:
    add_short_rows(self, y, walk, 4);
    break;
  case 8:
    add_short_rows(self, y, walk, 8);
    break;
  case REGISTERS:
    add_short_rows(self, y, walk, REGISTERS);
    break;
  default:
    add_long_rows(self, y, walk);
  }
}

NB_INLINE void add_masked_rows(vec *y, const vec *rows, size_t width, uint64_t bits, size_t count)
{
  vec masks[ROWS_AT_ONCE];
  UNROLLED
  for (size_t i = 0; i < count; i++) {
    masks[i] = vec_all((uint32_t)nb_opaque(-(bits >> i & 1)));
  }
  for (size_t j = 0; j < width; j++) {
    vec sum = y[j];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
      sum ^= rows[i * width + j] & masks[i];
    }
    y[j] = sum;
  }
}

void matrix_add_masked(const matrix *self, vec *y, reversed_v v)
{
  const size_t m = self->p.m, width = self->width;
  size_t i = 0;
  for (; i + ROWS_AT_ONCE <= m; i += ROWS_AT_ONCE) {
    add_masked_rows(y, self->rows + i * width, width, bits_at(v.bits, v.start + i), ROWS_AT_ONCE);
  }
  for (; i < m; i++) {
    add_masked_rows(y, self->rows + i * width, width, bits_at(v.bits, v.start + i), 1);
  }
}
