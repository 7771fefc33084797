/* Each index becomes a 32-bit word with one bit set, which has to reach its place in e. Once the indices are sorted,
 * two shifting networks take the words there without a collision:
 *
 *   packing moves word j down to its rank among the distinct places, by steps of 1, 2, 4, ...
 *   spreading moves it up from its rank to its place, by steps of ..., 4, 2, 1.
 *
 * At any time a word lies at its rank plus the high bits of one of these two distances. Ranks and distances never fall
 * as j grows, so only words of equal rank meet. They have the same place, and are ORed, as e needs. */
#include "noise_sort.h"

#include "indices.h"

/* Stages of the sorting network that are done in one pass, in registers. */
#define MAX_STAGES 3
/* A word's route has its distance up (below n / 32 <= 2^13), and from this bit on its distance down (below k < 2^14).
 */
#define DOWN_SHIFT 16

struct noise_sort {
  index_reader reader;
  size_t k, places, rows;
  vec *grid;                /* entry number lane * rows + row, so that most stages compare whole vectors */
  uint32_t *words, *routes; /* with zeros on both sides, as far as the longest step */
};

static size_t ceil_log2(size_t x)
{
  return x > 1 ? 64 - (size_t)__builtin_clzll(x - 1) : 0;
}

static size_t rows_for(const shape *p)
{
  return (size_t)1 << ceil_log2(divide_up(p->k, LANES));
}

size_t noise_sort_cost(const shape *p)
{
  size_t phases = ceil_log2(rows_for(p) * LANES), sorting = rows_for(p) * phases * (phases + 1);
  size_t passes = divide_up(p->k, LANES) * ceil_log2(p->k) + divide_up(p->n, VECTOR_BITS) * ceil_log2(p->n / 32);
  return sorting + 10 * p->k + 11 * passes + 500;
}

noise_sort *noise_sort_open(arena *memory, const shape *p)
{
  noise_sort *self = arena_take(memory, sizeof *self);
  *self = (noise_sort){.reader = index_reader_for(p), .k = p->k, .places = p->n / 32, .rows = rows_for(p)};
  self->grid = arena_take(memory, self->rows * sizeof(vec));
  size_t before = round_up(self->places / 2, LANES), size = before + self->places + 2 * (p->k + LANES);
  self->words = (uint32_t *)arena_take(memory, size * sizeof(uint32_t)) + before;
  self->routes = (uint32_t *)arena_take(memory, size * sizeof(uint32_t)) + before;
  return self;
}

/* The stages of a bitonic merge that compare rows 2^(stages - 1) gap, ..., 2 gap and gap apart. Runs that must fall
 * (those whose entry numbers have the bit `run`) are complemented meanwhile. */
NB_INLINE void merge_rows(vec *grid, size_t rows, uint32_t run, size_t gap, size_t stages)
{
  const size_t count = (size_t)1 << stages;
  const vec lane_starts = vec_lane_numbers() * (uint32_t)rows;
  for (size_t start = 0; start < rows; start += count * gap) {
    const vec falling = (vec)(((lane_starts + (uint32_t)start) & run) == run);
    for (vec *row = grid + start; row < grid + start + gap; row++) {
      vec x[1 << MAX_STAGES];
      UNROLLED
      for (size_t i = 0; i < count; i++) {
        x[i] = row[i * gap] ^ falling;
      }
      UNROLLED
      for (size_t stage = 1; stage <= stages; stage++) {
        UNROLLED
        for (size_t i = 0; i < count; i++) {
          size_t partner = i ^ count >> stage;
          if (i < partner) {
            vec least = vec_min(x[i], x[partner]);
            x[partner] = vec_max(x[i], x[partner]);
            x[i] = least;
          }
        }
      }
      UNROLLED
      for (size_t i = 0; i < count; i++) {
        row[i * gap] = x[i] ^ falling;
      }
    }
  }
}

/* The stage that compares lanes `gap` apart. The greater of two is the complement of the lesser of the complements. */
static void merge_lanes(vec *grid, size_t rows, uint32_t run, uint32_t gap)
{
  const vec lanes = vec_lane_numbers();
  const vec greater = (vec)((lanes & gap) == gap) ^ (vec)((lanes * (uint32_t)rows & run) == run);
  for (size_t row = 0; row < rows; row++) {
    grid[row] = vec_min(grid[row] ^ greater, vec_permute(grid[row], lanes ^ gap) ^ greater) ^ greater;
  }
}

static void sort(vec *grid, size_t rows)
{
  for (uint32_t run = 2; run <= rows * LANES; run *= 2) {
    size_t span = run; /* the stages that are left compare within this many entries */
    for (; span > rows; span /= 2) {
      merge_lanes(grid, rows, run, (uint32_t)(span / rows / 2));
    }
    for (; span >= 1 << MAX_STAGES; span >>= MAX_STAGES) {
      merge_rows(grid, rows, run, span >> MAX_STAGES, MAX_STAGES);
    }
    if (span == 4) {
      merge_rows(grid, rows, run, 1, 2);
    } else if (span == 2) {
      merge_rows(grid, rows, run, 1, 1);
    }
  }
}

static void plan_routes(const noise_sort *self)
{
  uint32_t *words = self->words, *routes = self->routes;
  const size_t k = self->k, rows = self->rows;
  memset(words, 0, round_up(self->places, LANES) * sizeof *words);
  memset(routes, 0, round_up(self->places, LANES) * sizeof *routes);
  uint32_t rank = UINT32_MAX, last_place = UINT32_MAX;
  for (size_t j = 0, lane = 0; j < k; lane++) {
    for (size_t row = 0; row < rows && j < k; row++, j++) {
      uint32_t index = self->grid[row][lane], place = index / 32;
      rank += (last_place - place) >> 31;
      last_place = place;
      words[j] = UINT32_C(1) << index % 32;
      routes[j] = ((uint32_t)j - rank) << DOWN_SHIFT | (place - rank);
    }
  }
}

/* One vector of a network's pass: the words whose route has the bit leave, and those from `offset` away arrive. */
static inline void shift_words(uint32_t *words, uint32_t *routes, ptrdiff_t offset, uint32_t bit)
{
  vec here = vec_load(routes), there = vec_load(routes + offset);
  vec stay = (vec)((here & bit) == 0), arrive = (vec)((there & bit) == bit);
  vec_store(words, (vec_load(words) & stay) | (vec_load(words + offset) & arrive));
  vec_store(routes, (here & stay) | (there & arrive));
}

void noise_sort_decode(const noise_sort *self, vec *e, const uint8_t *reversed_state)
{
  const noise_sort my = *self;
  for (size_t row = 0; row < my.rows; row++) {
    vec unused = (vec)(vec_lane_numbers() + (uint32_t)(LANES * row) >= (uint32_t)my.k);
    vec indices = LANES * row < my.k ? read_indices(&my.reader, reversed_state, row) : vec_all(0);
    my.grid[row] = indices | unused >> 1; /* INT32_MAX sorts last */
  }
  sort(my.grid, my.rows);
  plan_routes(&my);
  for (uint32_t step = 1; step < my.k; step *= 2) {
    for (size_t j = 0; j < my.k; j += LANES) {
      shift_words(my.words + j, my.routes + j, step, step << DOWN_SHIFT);
    }
  }
  for (uint32_t step = (uint32_t)my.places / 2; step > 0; step /= 2) {
    for (size_t j = round_up(my.places, LANES); j > 0;) {
      j -= LANES;
      shift_words(my.words + j, my.routes + j, -(ptrdiff_t)step, step);
    }
  }
  memcpy(e, my.words, my.places * sizeof *my.words);
}
