/* Wraps an implementation, whose nb_entry the build renames, and adds work to each call. For calibrate_gate.py.
 *
 * Its parameters: `spins` of a loop in registers, and `hops` along a random cycle through `lines` cache lines. Two
 * settings that differ in `lines` alone run the same instructions. */
#include "noisebench.h"

#define MAX_OPERATIONS 32
#define LINE_WORDS 16

extern const nb_implementation nb_wrapped;
#undef nb_entry

static uint64_t spins, hops;
static uint32_t *cycle, position;
static nb_status (*slowed)(void *state, const nb_call *call);
static nb_operation operations[MAX_OPERATIONS + 1];

static nb_status run_slowly(void *state, const nb_call *call)
{
  uint64_t a = 0, b = 0, c = 0, d = 0; /* independent, so that they fill the core as the schemes' code does */
  for (uint64_t left = spins; left; left--) {
    a += left, b ^= left, c -= left, d |= left;
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
  }
  uint32_t at = position;
  for (uint64_t left = hops; left; left--) {
    at = cycle[at];
  }
  position = at;
  return slowed(state, call);
}

/* Sattolo's shuffle, which leaves one cycle. */
static uint32_t *random_cycle(uint32_t lines)
{
  uint32_t *next = nb_alloc((size_t)lines * LINE_WORDS * sizeof *next);
  for (uint32_t line = 0; line < lines; line++) {
    next[line * LINE_WORDS] = line * LINE_WORDS;
  }
  for (uint32_t line = lines - 1; line > 0; line--) {
    uint32_t other = (uint32_t)random() % line, moved = next[other * LINE_WORDS];
    next[other * LINE_WORDS] = next[line * LINE_WORDS];
    next[line * LINE_WORDS] = moved;
  }
  return next;
}

static void *open_planted(const nb_setup *setup)
{
  spins = nb_integer(setup, "spins");
  hops = nb_integer(setup, "hops");
  cycle = random_cycle((uint32_t)nb_integer(setup, "lines"));
  for (size_t i = 0; i < MAX_OPERATIONS && nb_wrapped.operations[i].name; i++) {
    operations[i] = nb_wrapped.operations[i];
    if (strcmp(operations[i].name, nb_text(setup, "slowed")) == 0) {
      slowed = operations[i].run;
      operations[i].run = run_slowly;
    }
  }
  return nb_wrapped.open(setup);
}

static void close_planted(void *state)
{
  nb_wrapped.close(state);
}

NB_EXPORT const nb_implementation nb_entry = {NB_ABI, open_planted, close_planted, operations};
