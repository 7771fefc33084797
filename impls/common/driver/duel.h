/* Times two builds of one workload by turns, for `noisebench compare`. */
#ifndef NB_DUEL_H
#define NB_DUEL_H

#include "timing.h"

/* Prints the clock, the passes in a turn, and every reading. Both make the same calls, in the order ABBA. */
void nb_duel(const nb_case pair[2], uint64_t turn_ns, uint64_t total_ns);

#endif
