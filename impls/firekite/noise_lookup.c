/* e is a grid of vectors, so that an index reads, from the top: row, column, byte of the vector, bit of the byte.
 * The indices go in quartets, and a subset of a quartet is a nibble. For each quartet:
 *
 *   selector[column] has in byte i the subset whose indices lie in that column and in byte i;
 *   table[row] has in byte s the OR of 1 << bit, over the indices of subset s that lie in that row.
 *
 * The quartet's noise in one vector of the grid is then table[row] looked up by selector[column]. With the OR, that is
 * two operations for four indices. A selector is never stored: it is the AND of the subsets that lie in each 32-bit
 * lane, and those that lie in the column and in each byte of a lane. */
#include "noise_lookup.h"

#include "indices.h"

#define TABLE_BYTES 16
#define BYTE_SHIFT 3
#define LANE_SHIFT 5
#define PART_SHIFT 7
#define COLUMN_SHIFT __builtin_ctz(VECTOR_BITS)
#define EVERY_BYTE 0x01010101u
/* Vectors of e that are summed at once, in registers. */
#define TILE_ROWS 4
#define TILE_COLUMNS 2

struct noise_lookup {
  index_reader reader;
  size_t k, quartets, rows, columns;
  uint32_t *indices;   /* quartet q is numbers q, q + quartets, q + 2 quartets and q + 3 quartets */
  vec *in_lane;        /* by quartet */
  uint32_t *in_column; /* by column, then quartet */
  uint8_t *tables;     /* by row, then quartet */
};

static size_t grid_vectors(const shape *p)
{
  return round_up(divide_up(p->n, VECTOR_BITS), 2 * TILE_COLUMNS);
}

/* A square grid needs the fewest selectors and tables. */
static size_t columns_for(const shape *p)
{
  return (size_t)1 << (__builtin_ctzll(grid_vectors(p)) + 1) / 2;
}

size_t noise_lookup_cost(const shape *p)
{
  size_t columns = columns_for(p), rows = grid_vectors(p) / columns;
  return divide_up(p->k, 4) * (2 * rows * columns + 3 * (rows + columns) + 12);
}

noise_lookup *noise_lookup_open(arena *memory, const shape *p)
{
  noise_lookup *self = arena_take(memory, sizeof *self);
  *self = (noise_lookup){.reader = index_reader_for(p), .k = p->k, .quartets = divide_up(p->k, 4)};
  self->columns = columns_for(p);
  self->rows = grid_vectors(p) / self->columns;
  size_t room = round_up(self->quartets, LANES);
  self->indices = arena_take(memory, (4 * room + LANES) * sizeof(uint32_t));
  self->in_lane = arena_take(memory, room * sizeof(vec));
  self->in_column = arena_take(memory, self->columns * room * sizeof(uint32_t));
  self->tables = arena_take(memory, self->rows * room * TABLE_BYTES);
  return self;
}

static inline vec where_equal(vec a, uint32_t b, vec value)
{
  return (vec)(a == b) & value;
}

/* Here and below, lane q of member[i] is index i of quartet q.
 *
 * A word for each quartet and each of `count` groups. Its byte j is the subset of the indices that have the group's
 * number at bit `group_shift`, and j in the two bits at `byte_shift`. */
NB_INLINE void make_subsets(uint32_t *words, size_t stride, const vec member[4], size_t count, int group_shift,
                            int byte_shift)
{
  vec group_of[4], in_byte[4];
  UNROLLED
  for (size_t i = 0; i < 4; i++) {
    group_of[i] = member[i] >> group_shift & (uint32_t)(count - 1);
    in_byte[i] = vec_all(1u << i) << (member[i] >> (byte_shift - 3) & 24);
  }
  for (uint32_t group = 0; group < count; group++, words += stride) {
    vec subsets = {0};
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
      subsets |= where_equal(group_of[i], group, in_byte[i]);
    }
    vec_store(words, subsets);
  }
}

/* Every byte of a lane of in_lane[q] is the subset of quartet q that lies in that lane. */
static inline void make_lane_subsets(vec *in_lane, const vec member[4])
{
  const vec lanes = vec_lane_numbers();
  uint32_t in_part[LANES / 4][LANES];
  make_subsets(in_part[0], LANES, member, LANES / 4, PART_SHIFT, LANE_SHIFT);
  nb_through_memory(in_part);
  UNROLLED
  for (size_t q = 0; q < LANES; q++) {
    vec parts = vec_all(in_part[0][q]);
    UNROLLED
    for (size_t part = 1; part < LANES / 4; part++) {
      parts = vec_with_part(parts, part, vec_all(in_part[part][q]));
    }
    in_lane[q] = vec_lookup(parts, (lanes & 3) * EVERY_BYTE);
  }
}

/* Byte 4 h + l of a table is the OR of byte l of `low`, for the first two indices, and byte h of `high`, for the other
 * two. */
static inline void make_tables(uint8_t *tables, size_t stride, size_t rows, int row_shift, const vec member[4])
{
  const uint32_t subsets_with[2] = {0x01000100, 0x01010000}; /* the first of a pair, and the second */
  const vec lanes = vec_lane_numbers(), order = (lanes & 3) * (uint32_t)(LANES / 4) + lanes / 4;
  vec row_of[4], bits[4];
  UNROLLED
  for (size_t i = 0; i < 4; i++) {
    vec index = vec_permute(member[i], order); /* neighbouring tables come from different 128-bit parts */
    row_of[i] = index >> row_shift;
    bits[i] = subsets_with[i % 2] << (index & 7);
  }
  for (uint32_t row = 0; row < rows; row++, tables += stride) {
    vec low = where_equal(row_of[0], row, bits[0]) | where_equal(row_of[1], row, bits[1]);
    vec high = where_equal(row_of[2], row, bits[2]) | where_equal(row_of[3], row, bits[3]);
    UNROLLED
    for (uint32_t lane = 0; lane < 4; lane++) {
      vec l = vec_all(4 * lane * EVERY_BYTE + 0x03020100), h = (4 * lane + (vec_lane_numbers() & 3)) * EVERY_BYTE;
      vec_store(tables + lane * VECTOR_BYTES, vec_lookup(low, l) | vec_lookup(high, h));
    }
  }
}

NB_INLINE void sum_tiles(const noise_lookup *self, vec *e, size_t tile_rows)
{
  const size_t quartets = self->quartets, room = round_up(quartets, LANES), rows = self->rows, columns = self->columns;
  for (size_t row = rows; row > 0;) {
    row -= tile_rows;
    for (size_t column = 0; column < columns; column += TILE_COLUMNS) {
      const uint32_t *in_column = self->in_column + column * room;
      const uint8_t *tables = self->tables + row * room * TABLE_BYTES;
      vec sum[TILE_ROWS][TILE_COLUMNS] = {0};
      for (size_t q = 0; q < quartets; q++) {
        vec selectors[TILE_COLUMNS];
        UNROLLED
        for (size_t c = 0; c < TILE_COLUMNS; c++) {
          selectors[c] = self->in_lane[q] & in_column[c * room + q];
        }
        UNROLLED
        for (size_t r = 0; r < tile_rows; r++) {
          vec table = vec_repeat(tables + (r * room + q) * TABLE_BYTES);
          UNROLLED
          for (size_t c = 0; c < TILE_COLUMNS; c++) {
            sum[r][c] |= vec_lookup(table, selectors[c]);
          }
        }
      }
      UNROLLED
      for (size_t i = 0; i < tile_rows * TILE_COLUMNS; i++) {
        e[(row + i / TILE_COLUMNS) * columns + column + i % TILE_COLUMNS] = sum[i / TILE_COLUMNS][i % TILE_COLUMNS];
      }
    }
  }
}

void noise_lookup_decode(const noise_lookup *self, vec *e, const uint8_t *reversed_state)
{
  const noise_lookup my = *self;
  for (size_t group = 0; LANES * group < my.k; group++) {
    vec_store(my.indices + LANES * group, read_indices(&my.reader, reversed_state, group));
  }
  vec_store(my.indices + my.k, vec_all(UINT32_MAX)); /* fills the last quartets, and lies in no row */

  const size_t room = round_up(my.quartets, LANES);
  const int row_shift = COLUMN_SHIFT + __builtin_ctzll(my.columns);
  for (size_t q = 0; q < my.quartets; q += LANES) {
    vec member[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
      member[i] = vec_load(my.indices + i * my.quartets + q);
    }
    make_lane_subsets(my.in_lane + q, member);
    make_subsets(my.in_column + q, room, member, my.columns, COLUMN_SHIFT, BYTE_SHIFT);
    make_tables(my.tables + q * TABLE_BYTES, room * TABLE_BYTES, my.rows, row_shift, member);
  }
  if (my.rows < TILE_ROWS) {
    sum_tiles(self, e, 2);
  } else {
    sum_tiles(self, e, TILE_ROWS);
  }
}
