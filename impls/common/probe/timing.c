/* The samples of the timing test: pairs of runs, one on a fixed secret and one on another, in an order that a coin
 * decides. Nothing but the values in the input buffers tells the two apart. */
#include <time.h>

#include "driver/clock.h"
#include "probe.h"

enum { LEAST_PAIRS = 48, MOST_PAIRS = 50000 };

void probe_time(const probe_script *script, void *state, size_t first, size_t base, double seconds)
{
  const nb_clock *timer = nb_clock_best(stderr);
  if (!timer) {
    probe_fail("no clock works here");
  }
  const size_t timed = script->count - first;
  uint64_t *spent = nb_alloc(2 * timed * MOST_PAIRS * sizeof *spent), *next = spent;
  uint8_t *coins = nb_alloc(MOST_PAIRS);
  const clock_t end = clock() + (clock_t)(seconds * CLOCKS_PER_SEC);
  size_t pairs = 0;
  for (; pairs < LEAST_PAIRS || (pairs < MOST_PAIRS && (pairs % 8 || clock() < end)); pairs++) {
    const size_t other = (base + 1 + (size_t)random() % (script->variants - 1)) % script->variants;
    coins[pairs] = random() >> 30 & 1;
    for (uint8_t half = 0; half < 2; half++) {
      for (const probe_call *call = script->calls + first; call < script->calls + script->count; call++) {
        probe_fill(call, base, other, (uint8_t)-(coins[pairs] ^ half));
        __atomic_thread_fence(__ATOMIC_SEQ_CST); /* those stores are no part of the sample */
        const uint64_t start = timer->read();
        call->operation->run(state, &call->call);
        *next++ = timer->read() - start;
      }
    }
  }

  /* A line for each call: the fixed secret's time and the other's, pair by pair. */
  for (size_t i = 0; i < timed; i++) {
    printf("pairs %s %zu %zu", timer->unit, base, first + i);
    for (size_t pair = 0; pair < pairs; pair++) {
      const uint64_t *both = spent + 2 * timed * pair + i;
      printf(" %lld %lld", (long long)both[timed * coins[pair]], (long long)both[timed * !coins[pair]]);
    }
    putchar('\n');
  }
  free(spent);
  free(coins);
}
