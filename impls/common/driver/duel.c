#include "duel.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <time.h>

/* Refilling the caches is a small part of a turn this long. */
#define LONG_TURN_NS UINT64_C(1000000)

typedef struct {
  const nb_case *timed;
  size_t next; /* the step at which its last turn ended */
} contender;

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

static void run_calls(contender *side, uint64_t calls)
{
  for (; calls; calls--) {
    const nb_step *step = &side->timed->steps[side->next];
    if (step->run(side->timed->state, &step->call) != NB_OK) {
      nb_fail("a timed call was refused");
    }
    side->next = side->next + 1 < side->timed->step_count ? side->next + 1 : 0;
  }
}

/* The mean time of the two. */
static uint64_t run_both(contender sides[2], uint64_t calls)
{
  uint64_t start = cpu_nanoseconds();
  run_calls(&sides[0], calls);
  run_calls(&sides[1], calls);
  return (cpu_nanoseconds() - start) / 2;
}

/* Short turns cancel noise best, so a turn may end within a pass, if all its steps are of one operation. */
static uint64_t fewest_calls(const nb_case *timed)
{
  for (size_t i = 1; i < timed->step_count; i++) {
    if (timed->steps[i].run != timed->steps[0].run) {
      return timed->step_count;
    }
  }
  return 1;
}

/* The last figure is the share of the turn in which this thread had the core. Waiting of its own accord counts. */
static void take_turn(const nb_clock *clock, contender *side, uint64_t calls, size_t index)
{
  long preempted = preemptions();
  uint64_t start_cpu = cpu_nanoseconds(), start_ns = nb_nanoseconds(), start = clock->read();
  run_calls(side, calls);
  uint64_t end = clock->read(), wall = nb_nanoseconds() - start_ns, cpu = cpu_nanoseconds() - start_cpu;
  double share = preemptions() > preempted && cpu < wall ? (double)cpu / (double)wall : 1;
  printf("turn %zu %" PRIu64 " %" PRIu64 " %f\n", index, start, end, share);
}

/* No warm-up of the core: a duel is one of many short processes in a row, and a drift cancels within each pair. */
void nb_duel(const nb_case pair[2], uint64_t turn_ns, uint64_t total_ns)
{
  if (!pair[0].step_count || pair[0].step_count != pair[1].step_count) {
    nb_fail("a duel takes the same steps on both sides");
  }
  const nb_clock *clock = nb_announce_clock();
  contender sides[2] = {{&pair[0], 0}, {&pair[1], 0}};
  const uint64_t fewest = fewest_calls(&pair[0]);
  uint64_t calls = fewest, spent = run_both(sides, calls);
  if (spent < 4 * LONG_TURN_NS) { /* else the page faults of a first call cannot explain it */
    while ((spent = run_both(sides, calls)) < turn_ns) {
      calls *= 2;
    }
  }
  uint64_t refill = spent < LONG_TURN_NS ? (calls / fewest / 4 + 1) * fewest : 0;
  printf("passes %.9g\n", (double)calls / (double)pair[0].step_count);
  uint64_t start = cpu_nanoseconds();
  size_t first = 0;
  do {
    for (size_t turn = 0; turn < 2; turn++) {
      run_calls(&sides[first ^ turn], refill);
      take_turn(clock, &sides[first ^ turn], calls, first ^ turn);
    }
    first ^= 1;
  } while (cpu_nanoseconds() - start < total_ns);
}
