/* Stands in for the driver's clock.c. Whatever runs between two readings, it takes 0.1% longer than the time before. */
#include "driver/clock.h"

static uint64_t read_drifting(void)
{
  static double now, step = 1e6;
  step *= 1.001;
  now += step;
  return (uint64_t)now;
}

const nb_clock *nb_clock_best(FILE *notes)
{
  (void)notes;
  static const nb_clock drifting = {"drifting", "cycles", read_drifting};
  return &drifting;
}

uint64_t nb_nanoseconds(void)
{
  static uint64_t now;
  return now += 1000000;
}

uint64_t nb_spend_cycles(void)
{
  return 1;
}
