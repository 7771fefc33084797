/* The driver: `driver LIBRARY...` loads implementations and obeys a script on standard input, a command a line.
 *
 *   pin CPU...               run on the first CPU, and offer the others to an implementation's threads
 *   open INDEX THREADS K=V...  open a state of a library; later commands use it
 *   operations               print the names of its operations
 *   call NAME SIZE HEX...    run an operation, and print its status and its SIZE bytes of output ("-" is no bytes)
 *   prepare NAME SIZE HEX... the same, silently; it must succeed
 *   case                     begin a timed case
 *   step NAME SIZE HEX...    add a call to that case
 *   measure ROUNDS NS        time all cases, interleaved, in samples of about NS nanoseconds
 *   duel NS TOTAL_NS         time two cases by turns of NS nanoseconds or more, for about TOTAL_NS
 *   pad BYTES                take heap memory, so that what is allocated next lies elsewhere
 *   repeat PASSES            run the last case, untimed
 *   profile SAMPLES          run the last case, and print that many of its call stacks
 *   emit BYTES               write the raw output of the last case's first step, until BYTES are out
 */
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>

#include "duel.h"
#include "profile.h"
#include "timing.h"

#define MAX_THREADS 64

typedef struct {
  const nb_implementation *implementation;
  void *state;
} opened;

static char **libraries;
static size_t library_count, state_count, case_count;
static opened *states;
static nb_case *cases;
static int cpus[MAX_THREADS], cpu_count;

static void *grow(void *array, size_t count, size_t item_size)
{
  void *grown = realloc(array, (count + 1) * item_size);
  if (!grown) {
    nb_fail("out of memory");
  }
  return grown;
}

static char *next_word(void)
{
  return strtok(NULL, " \n");
}

static const char *required_word(void)
{
  const char *word = next_word();
  if (!word) {
    nb_fail("a command ends early");
  }
  return word;
}

static uint64_t next_number(void)
{
  return strtoull(required_word(), NULL, 10);
}

static const opened *current(void)
{
  if (!state_count) {
    nb_fail("no state is open");
  }
  return &states[state_count - 1];
}

static nb_case *last_case(void)
{
  if (!case_count) {
    nb_fail("no case has begun");
  }
  return &cases[case_count - 1];
}

static nb_bytes from_hex(const char *hex)
{
  size_t size = strlen(hex) / 2;
  uint8_t *data = nb_alloc(size);
  for (size_t i = 0; i < 2 * size; i++) {
    data[i / 2] = (uint8_t)(data[i / 2] << 4 | (hex[i] <= '9' ? hex[i] - '0' : hex[i] - 'a' + 10));
  }
  return (nb_bytes){data, size};
}

static nb_step read_step(void)
{
  const char *name = required_word();
  const nb_operation *operation = current()->implementation->operations;
  while (operation->name && strcmp(operation->name, name) != 0) {
    operation++;
  }
  if (!operation->name) {
    nb_fail("the implementation has no operation %s", name);
  }
  nb_step step = {.run = operation->run, .call.out_size = next_number()};
  /* Not zero, so that output left unwritten cannot pass for output. */
  step.call.out = memset(nb_alloc(step.call.out_size), 0xa5, step.call.out_size);
  nb_bytes *in = NULL;
  for (const char *hex; (hex = next_word());) {
    in = grow(in, step.call.inputs, sizeof *in);
    in[step.call.inputs++] = from_hex(hex);
  }
  step.call.in = in;
  return step;
}

static void free_step(const nb_step *step)
{
  for (size_t i = 0; i < step->call.inputs; i++) {
    free((void *)step->call.in[i].data);
  }
  free((void *)step->call.in);
  free(step->call.out);
}

static void pin(void)
{
  cpu_count = 0;
  for (const char *word; cpu_count < MAX_THREADS && (word = next_word());) {
    cpus[cpu_count++] = (int)strtol(word, NULL, 10);
  }
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(cpus[0], &set);
  if (sched_setaffinity(0, sizeof set, &set) != 0) {
    nb_fail("cannot pin to CPU %d", cpus[0]);
  }
}

static void open_state(void)
{
  uint64_t index = next_number(), threads = next_number();
  if (index >= library_count || (threads > 1 && threads > (uint64_t)cpu_count)) {
    nb_fail("no such library, or more threads than pinned CPUs");
  }
  void *library = dlopen(libraries[index], RTLD_NOW | RTLD_LOCAL);
  const nb_implementation *implementation = library ? dlsym(library, "nb_entry") : NULL;
  if (!implementation || implementation->abi != NB_ABI) {
    nb_fail("%s", implementation ? "the library was built for another interface version" : dlerror());
  }
  const char **words = NULL;
  size_t count = 0;
  do {
    words = grow((void *)words, count, sizeof *words);
    words[count] = next_word();
  } while (words[count++]);
  void *state = implementation->open(&(nb_setup){words, (int)threads, cpus});
  free((void *)words);
  if (!state) {
    nb_fail("%s could not open a state", libraries[index]);
  }
  states = grow(states, state_count, sizeof *states);
  states[state_count++] = (opened){implementation, state};
}

static void list_operations(void)
{
  fputs("operations", stdout);
  for (const nb_operation *operation = current()->implementation->operations; operation->name; operation++) {
    printf(" %s", operation->name);
  }
  putchar('\n');
}

static void call(void)
{
  nb_step step = read_step();
  nb_status status = step.run(current()->state, &step.call);
  fputs(status == NB_OK ? "ok " : status == NB_REJECTED ? "rejected" : "bad-call", stdout);
  for (size_t i = 0; status == NB_OK && i < step.call.out_size; i++) {
    putchar_unlocked("0123456789abcdef"[step.call.out[i] >> 4]);
    putchar_unlocked("0123456789abcdef"[step.call.out[i] & 15]);
  }
  putchar('\n');
  free_step(&step);
}

static void prepare(void)
{
  nb_step step = read_step();
  if (step.run(current()->state, &step.call) != NB_OK) {
    nb_fail("a preparing call was refused");
  }
  free_step(&step);
}

static void begin_case(void)
{
  cases = grow(cases, case_count, sizeof *cases);
  cases[case_count++] = (nb_case){.state = current()->state};
}

static void add_step(void)
{
  nb_case *timed = last_case();
  timed->steps = grow(timed->steps, timed->step_count, sizeof *timed->steps);
  timed->steps[timed->step_count++] = read_step();
}

static void measure(void)
{
  uint64_t rounds = next_number();
  nb_measure(cases, case_count, rounds, next_number());
}

static void duel(void)
{
  if (case_count != 2) {
    nb_fail("a duel takes two cases");
  }
  uint64_t turn_ns = next_number();
  nb_duel(cases, turn_ns, next_number());
}

static void pad(void)
{
  static void *volatile chain; /* each pad points to the one before, so none is lost or optimised away */
  void **taken = (void **)nb_alloc(sizeof *taken + next_number());
  *taken = chain;
  chain = (void *)taken;
}

static void repeat(void)
{
  nb_run_passes(last_case(), next_number());
}

static void profile(void)
{
  nb_profile(last_case(), next_number());
}

static void emit(void)
{
  nb_case first = {.state = last_case()->state, .steps = last_case()->steps, .step_count = 1};
  for (uint64_t left = next_number(); left;) {
    size_t size = left < first.steps->call.out_size ? left : first.steps->call.out_size;
    nb_run_passes(&first, 1);
    if (fwrite(first.steps->call.out, 1, size, stdout) != size) {
      nb_fail("cannot write the output");
    }
    left -= size;
  }
}

static void obey(const char *name)
{
  static const struct {
    const char *name;
    void (*run)(void);
  } commands[] = {
      {"pin", pin},       {"open", open_state}, {"operations", list_operations},
      {"call", call},     {"prepare", prepare}, {"case", begin_case},
      {"step", add_step}, {"measure", measure}, {"repeat", repeat},
      {"emit", emit},     {"profile", profile}, {"duel", duel},
      {"pad", pad},
  };
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    if (strcmp(commands[i].name, name) == 0) {
      commands[i].run();
      return;
    }
  }
  nb_fail("unknown command %s", name);
}

int main(int argc, char **argv)
{
  libraries = argv + 1;
  library_count = (size_t)argc - 1;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
    const char *name = strtok(line, " \n");
    if (name) {
      obey(name);
    }
  }
  free(line);
  for (size_t i = 0; i < state_count; i++) {
    states[i].implementation->close(states[i].state);
  }
  return fflush(stdout) != 0;
}
