#include "timing.h"

#include <inttypes.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <time.h>

#include "clock.h"

/* Long enough for the core to leave its idle frequency. */
#define WARM_UP_NS 50000000u
/* Refilling the caches is a small part of a pass this long. */
#define LONG_PASS_NS UINT64_C(2000000)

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

static const nb_clock *announced_clock(void)
{
  const nb_clock *clock = nb_clock_best(stdout);
  if (!clock) {
    nb_fail("no clock works here");
  }
  printf("clock %s %s\n", clock->name, clock->unit);
  return clock;
}

static uint64_t cpu_nanoseconds(void)
{
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static long preemptions(void)
{
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}

/* The last figure is the share of the sample in which this thread had the core. Waiting of its own accord counts. */
static void take_turn(const nb_clock *clock, const nb_case *timed, size_t index)
{
  long preempted = preemptions();
  uint64_t start_cpu = cpu_nanoseconds(), start_ns = nb_nanoseconds(), start = clock->read();
  nb_run_passes(timed, timed->passes);
  uint64_t end = clock->read(), wall = nb_nanoseconds() - start_ns, cpu = cpu_nanoseconds() - start_cpu;
  double share = preemptions() > preempted && cpu < wall ? (double)cpu / (double)wall : 1;
  printf("turn %zu %" PRIu64 " %" PRIu64 " %f\n", index, start, end, share);
}

/* No warm-up of the core: a duel is one of many short processes in a row, and a drift cancels within each pair. */
void nb_duel(nb_case pair[2], uint64_t sample_ns, uint64_t total_ns)
{
  const nb_clock *clock = announced_clock();
  uint64_t start = cpu_nanoseconds();
  nb_run_passes(&pair[0], 1);
  nb_run_passes(&pair[1], 1);
  int long_pass = cpu_nanoseconds() - start > 2 * LONG_PASS_NS;
  uint64_t passes = pair[0].passes = pair[1].passes = long_pass ? 1 : passes_to_fill(&pair[0], sample_ns);
  printf("passes %" PRIu64 "\n", passes);
  start = cpu_nanoseconds();
  size_t first = 0;
  do {
    for (size_t turn = 0; turn < 2; turn++) {
      nb_run_passes(&pair[first ^ turn], long_pass ? 0 : passes / 4 + 1);
      take_turn(clock, &pair[first ^ turn], first ^ turn);
    }
    first ^= 1;
  } while (cpu_nanoseconds() - start < total_ns);
}

void nb_measure(nb_case *cases, size_t count, uint64_t rounds, uint64_t sample_ns)
{
  const nb_clock *clock = announced_clock();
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
