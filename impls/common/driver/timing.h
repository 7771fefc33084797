/* Interleaved timing of any number of cases. */
#ifndef NB_TIMING_H
#define NB_TIMING_H

#include "clock.h"
#include "noisebench.h"

typedef struct {
  nb_status (*run)(void *state, const nb_call *call);
  nb_call call;
} nb_step;

/* One pass runs every step in turn. Steps with different inputs keep the branch predictor from learning one. */
typedef struct {
  void *state;
  nb_step *steps;
  size_t step_count;
  uint64_t passes; /* in one sample */
} nb_case;

__attribute__((noreturn, format(printf, 1, 2))) void nb_fail(const char *format, ...);
void nb_run_passes(const nb_case *timed, uint64_t passes);

/* Chooses the clock and prints its name, or ends the program. */
const nb_clock *nb_announce_clock(void);

/* Prints the clock, the passes chosen for each case, and then every raw reading. */
void nb_measure(nb_case *cases, size_t count, uint64_t rounds, uint64_t sample_ns);

#endif
