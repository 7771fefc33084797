/* What the parts of the probe share. main.c lists its commands. */
#ifndef NB_PROBE_H
#define NB_PROBE_H

#include <stdbool.h>
#include <stdio.h>

#include "noisebench.h"

typedef struct {
  size_t size;
  uint8_t *mask;     /* a set bit is secret */
  uint8_t *variants; /* one after the other */
  uint8_t *given;    /* what the operation reads */
} probe_input;

typedef struct {
  const nb_operation *operation;
  probe_input *inputs;
  nb_call call;
} probe_call;

/* Calls in a row, with several values for each input. */
typedef struct {
  probe_call *calls;
  size_t count, variants;
} probe_script;

__attribute__((noreturn)) void probe_fail(const char *why);

/* The inputs of variant `base`. Where `swap` is all ones, their secret bits are those of variant `other`. The memory
 * that this touches, and its branches, do not depend on `swap`. */
void probe_fill(const probe_call *call, size_t base, size_t other, uint8_t swap);

/* Breakpoints, in this process's copy of the library that is loaded at `base`. x86-64 only. */
void probe_watch_mark(uintptr_t base, uintptr_t offset, bool declared);
/* The result is `width` bytes of vector register `result`, or of rax and rdx if that is negative. */
void probe_watch_division(uintptr_t base, uintptr_t offset, size_t length, int result, size_t width, bool relative);
void probe_honour_declared(bool honour);
/* Prints the breakpoints that were reached since the last time. */
void probe_report(int call);

/* Times the calls from `first` on, for about `seconds` of CPU time. */
void probe_time(const probe_script *script, void *state, size_t first, size_t base, double seconds);

#endif
