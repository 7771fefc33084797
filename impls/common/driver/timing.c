#include "timing.h"

#include <inttypes.h>
#include <stdarg.h>

/* Long enough for the core to leave its idle frequency. */
#define WARM_UP_NS 50000000u

void nb_fail(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  fflush(stdout);
  _Exit(1);
}

/* The work is behind a function pointer into another library, so no compiler can drop it. */
void nb_run_passes(const nb_case *timed, uint64_t passes)
{
  for (uint64_t pass = 0; pass < passes; pass++) {
    for (const nb_step *step = timed->steps; step < timed->steps + timed->step_count; step++) {
      if (step->run(timed->state, &step->call) != NB_OK) {
        nb_fail("a timed call was refused");
      }
    }
  }
}

/* The least of three tries, since an interruption only ever adds time. */
static uint64_t nanoseconds_for(const nb_case *timed, uint64_t passes)
{
  uint64_t least = UINT64_MAX;
  for (int attempt = 0; attempt < 3; attempt++) {
    uint64_t start = nb_nanoseconds();
    nb_run_passes(timed, passes);
    uint64_t spent = nb_nanoseconds() - start;
    least = spent < least ? spent : least;
  }
  return least;
}

static uint64_t passes_to_fill(const nb_case *timed, uint64_t sample_ns)
{
  for (uint64_t passes = 1;; passes *= 4) {
    uint64_t spent = nanoseconds_for(timed, passes);
    if (4 * spent >= sample_ns) {
      return passes * sample_ns / spent + 1;
    }
  }
}

/* Fisher-Yates on a fixed generator, so that no case always follows the same neighbour. */
static void shuffle(size_t *order, size_t count, uint64_t *generator)
{
  for (size_t i = count; i > 1; i--) {
    *generator = *generator * 6364136223846793005u + 1442695040888963407u;
    size_t j = (*generator >> 33) % i, moved = order[j];
    order[j] = order[i - 1];
    order[i - 1] = moved;
  }
}

static void sample(const nb_clock *clock, const nb_case *timed, size_t index)
{
  nb_run_passes(timed, timed->passes / 4 + 1); /* brings back what the other cases pushed out of the caches */
  uint64_t start_ns = nb_nanoseconds(), start = clock->read();
  nb_run_passes(timed, timed->passes);
  uint64_t end = clock->read(), end_ns = nb_nanoseconds();
  printf("sample %zu %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", index, start, end, end_ns - start_ns);
}

const nb_clock *nb_announce_clock(void)
{
  const nb_clock *clock = nb_clock_best(stdout);
  if (!clock) {
    nb_fail("no clock works here");
  }
  printf("clock %s %s\n", clock->name, clock->unit);
  return clock;
}

void nb_measure(nb_case *cases, size_t count, uint64_t rounds, uint64_t sample_ns)
{
  const nb_clock *clock = nb_announce_clock();
  for (uint64_t start = nb_nanoseconds(); nb_nanoseconds() - start < WARM_UP_NS;) {
    nb_spend_cycles();
  }
  size_t *order = nb_alloc(count * sizeof *order);
  for (size_t i = 0; i < count; i++) {
    order[i] = i;
    cases[i].passes = passes_to_fill(&cases[i], sample_ns);
    printf("passes %zu %" PRIu64 "\n", i, cases[i].passes);
  }
  uint64_t generator = 1;
  for (uint64_t round = 0; round < rounds; round++) {
    shuffle(order, count, &generator);
    for (size_t i = 0; i < count; i++) {
      sample(clock, &cases[order[i]], order[i]);
    }
    uint64_t start = clock->read(), cycles = nb_spend_cycles(), end = clock->read();
    printf("chain %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", cycles, start, end);
  }
  free(order);
}
