/* The search of the two-block attack. docs/firekite-attacks.md derives the test.
 *
 * A window of one block, the anchor, has two independent recurrences of about half its length. Each is applied to the
 * same window of another block, the partner. If both windows are free of noise, the two results share a recurrence
 * shorter than m: the anchor's v.
 *
 * Usage:  search M WINDOW SECONDS
 * Input:  for each tile, "ANCHORS PARTNERS OFFSETS STRIDE", then that many blocks in hex, anchors first, each cut to
 *         start at the first offset. With no partners, each anchor is paired with the anchors before it.
 * Output: "hit TRIALS TILE OFFSET ANCHOR PARTNER" for each pair that passes, with the trials up to and including it,
 *         and then "finished TRIALS CPU_SECONDS", or "timeout" and the same. */
#include "synthesis.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MAX_GROUP ((size_t)512)
#define MAX_STRETCH_BYTES ((size_t)1 << 15)
#define MAX_WINDOW (MAX_TERMS - 8)
#define AT_ONCE ((size_t)8) /* terms that `filter` keeps in registers */
/* An anchor is passed over if a recurrence exceeds half the window by more than this: 1 in 2^16. */
#define IMBALANCE ((size_t)8)

struct group {
  size_t count;
  uint8_t stretches[MAX_GROUP][MAX_STRETCH_BYTES + 64]; /* the padding spreads them over the cache's sets */
  lanes windows[MAX_GROUP / LANES][MAX_WIDTH + MAX_TERMS];
};

struct filter {
  size_t length, count;
  uint32_t delays[MAX_WIDTH]; /* in bytes of a sliced window */
};

struct search {
  size_t m, window, tile, offset;
  unsigned long long trials;
  double deadline;
  struct group anchors, partners;
  struct synthesis of_anchors, of_pairs;
  lanes filtered[2][MAX_WIDTH + MAX_TERMS];
};

static _Noreturn void refuse(const char *what)
{
  fprintf(stderr, "search: %s\n", what);
  exit(2);
}

static double seconds(clockid_t clock)
{
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static size_t least(size_t a, size_t b)
{
  return a < b ? a : b;
}

static int hex_digit(void)
{
  int c = getchar_unlocked();
  if (c >= '0' && c <= '9') {
    return c - '0';
  }
  if (c < 'a' || c > 'f') {
    refuse("a block is cut short, or is not in hex");
  }
  return c - 'a' + 10;
}

static void read_group(struct group *group, size_t count, size_t bytes)
{
  group->count = count;
  for (size_t block = 0; block < count; block++) {
    for (size_t i = 0; i < bytes; i++) {
      int high = hex_digit();
      group->stretches[block][i] = (uint8_t)(high << 4 | hex_digit());
    }
    if (getchar_unlocked() != '\n') {
      refuse("a block is too long");
    }
  }
}

static const lanes *window_of(const struct group *group, size_t first_block)
{
  return group->windows[first_block / LANES] + MAX_WIDTH;
}

static void slice(struct group *group, size_t start, size_t window)
{
  for (size_t first = 0; first < group->count; first += 64) {
    lanes *terms = group->windows[first / LANES] + MAX_WIDTH;
    size_t blocks = least(64, group->count - first);
    for (size_t t = 0; t < window; t++) {
      uint64_t word = 0;
      for (size_t i = 0; i < blocks; i++) {
        word |= (uint64_t)(group->stretches[first + i][(start + t) / 8] >> (start + t) % 8 & 1) << i;
      }
      terms[t][first % LANES / 64] = word;
    }
  }
}

static void take_filter(struct filter *f, const struct recurrence *r, size_t which)
{
  f->count = 0;
  for (size_t i = 0; i <= f->length; i++) {
    f->delays[f->count] = (uint32_t)(i * sizeof(lanes));
    f->count += lane(&r->taps[i], which);
  }
}

/* One anchor's two recurrences, the shorter first. Their lengths add up to window + 1. */
static bool take_filters(struct filter *filters, const struct synthesis *s, size_t which, size_t window)
{
  size_t length = length_in_lane(&s->shortest, which), spare = length_in_lane(&s->spare[0], which);
  struct filter *of_shortest = &filters[length > spare], *of_spare = &filters[length <= spare];
  of_shortest->length = length;
  of_spare->length = spare;
  if (filters[1].length > window / 2 + IMBALANCE) {
    return false;
  }
  take_filter(of_shortest, &s->shortest, which);
  take_filter(of_spare, &s->spare[0], which);
  return true;
}

/* Writes out[f->length] to out[window - 1], and fewer than AT_ONCE terms beyond. */
static void filter(lanes *out, const struct filter *f, const lanes *in, size_t window)
{
  for (size_t t = f->length; t < window; t += AT_ONCE) {
    lanes sums[AT_ONCE] = {{0}};
    for (size_t tap = 0; tap < f->count; tap++) {
      const lanes *delayed = (const lanes *)((const char *)(in + t) - f->delays[tap]);
#pragma GCC unroll 8
      for (size_t i = 0; i < AT_ONCE; i++) {
        sums[i] ^= delayed[i];
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < AT_ONCE; i++) {
      out[t + i] = sums[i];
    }
  }
}

static void try_anchor(struct search *s, const struct filter *filters, size_t anchor)
{
  const struct group *partners = s->partners.count ? &s->partners : &s->anchors;
  size_t count = s->partners.count ? s->partners.count : anchor;
  struct sequence sequences[2];
  for (size_t h = 0; h < 2; h++) {
    sequences[h] = (struct sequence){s->filtered[h] + MAX_WIDTH, filters[h].length};
    /* Earlier anchors wrote no lower than this. */
    size_t lowest = s->window / 2 - IMBALANCE;
    memset(s->filtered[h] + MAX_WIDTH + lowest, 0, (filters[h].length - lowest) * sizeof(lanes));
  }
  for (size_t first = 0; first < count; first += LANES) {
    for (size_t h = 0; h < 2; h++) {
      filter(s->filtered[h] + MAX_WIDTH, &filters[h], window_of(partners, first), s->window);
    }
    synthesise(&s->of_pairs, sequences, 2, s->window, s->m);
    /* If the anchor's v ends in a zero, its recurrence has no constant term, and is one of the spares. */
    const struct synthesis *found = &s->of_pairs;
    lanes hits = shorter_than(&found->shortest, s->m) | shorter_than(&found->spare[0], s->m) |
                 shorter_than(&found->spare[1], s->m);
    for (size_t word = 0; word < LANES / 64; word++) {
      for (uint64_t rest = hits[word]; rest; rest &= rest - 1) {
        size_t partner = first + 64 * word + (size_t)__builtin_ctzll(rest);
        if (partner < count) {
          printf("hit %llu %zu %zu %zu %zu\n", s->trials + partner + 1, s->tile, s->offset, anchor, partner);
        }
      }
    }
  }
  s->trials += count;
}

/* False if the time ran out. */
static bool try_offset(struct search *s, size_t start)
{
  slice(&s->anchors, start, s->window);
  slice(&s->partners, start, s->window);
  for (size_t anchor = 0; anchor < s->anchors.count; anchor++) {
    if (anchor % LANES == 0) {
      if (seconds(CLOCK_MONOTONIC) >= s->deadline) {
        return false;
      }
      struct sequence windows = {window_of(&s->anchors, anchor), 0};
      synthesise(&s->of_anchors, &windows, 1, s->window, s->window / 2 + SLACK);
    }
    struct filter filters[2];
    if (take_filters(filters, &s->of_anchors, anchor % LANES, s->window)) {
      try_anchor(s, filters, anchor);
    }
  }
  return true;
}

static bool try_tiles(struct search *s)
{
  for (char line[100]; fgets(line, sizeof line, stdin); s->tile++) {
    char *rest = line;
    size_t anchors = strtoul(rest, &rest, 10), partners = strtoul(rest, &rest, 10);
    size_t offsets = strtoul(rest, &rest, 10), stride = strtoul(rest, &rest, 10);
    size_t most = 8 * MAX_STRETCH_BYTES, bits = (offsets - 1) * stride + s->window;
    if (anchors > MAX_GROUP || partners > MAX_GROUP || offsets - 1 > most || stride > most || bits > most) {
      refuse("a tile is out of range");
    }
    read_group(&s->anchors, anchors, (bits + 7) / 8);
    read_group(&s->partners, partners, (bits + 7) / 8);
    for (s->offset = 0; s->offset < offsets; s->offset++) {
      if (!try_offset(s, s->offset * stride)) {
        return false;
      }
    }
  }
  return true;
}

int main(int argc, char **argv)
{
  static struct search s;
  if (argc != 4) {
    refuse("give M, WINDOW and SECONDS");
  }
  s.m = strtoul(argv[1], NULL, 10);
  s.window = strtoul(argv[2], NULL, 10);
  s.deadline = seconds(CLOCK_MONOTONIC) + strtod(argv[3], NULL);
  if (s.m < SLACK || s.window > MAX_WINDOW || s.m > s.window / 3) {
    refuse("m or the window is out of range");
  }
  const char *ending = try_tiles(&s) ? "finished" : "timeout";
  printf("%s %llu %.6f\n", ending, s.trials, seconds(CLOCK_PROCESS_CPUTIME_ID));
  return 0;
}
