/* The probe of `noisebench leaks`: `probe LIBRARY K=V...` obeys the words on its standard input.
 *
 *   mark OFFSET DECLARED                        watch an NB_PUBLIC, or an NB_DECLARED_LEAK
 *   division OFFSET LENGTH RESULT WIDTH RELATIVE  watch a division
 *   script CALLS VARIANTS                       then for each call NAME SIZE INPUTS, and for each input SIZE MASK HEX
 *   track OTHER HONOUR                          run variant 0, with the secrets of variant OTHER marked as undefined
 *   time FIRST BASES SECONDS BASE...            run the calls before FIRST once, and time the rest, SECONDS for each
 * base
 *
 * Each track and time has a fresh state. Outside valgrind, its requests do nothing. */
#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>
#include <time.h>
#include <valgrind/memcheck.h>

#include "probe.h"

static const nb_implementation *implementation;
static uintptr_t library_base;
static nb_setup setup;
static probe_script script;

void probe_fail(const char *why)
{
  fprintf(stderr, "%s\n", why);
  exit(1);
}

static const char *word(void)
{
  static char text[256];
  return scanf("%255s", text) == 1 ? text : "";
}

static size_t number(void)
{
  return strtoull(word(), NULL, 10);
}

/* No bytes are no word. */
static uint8_t *bytes(size_t size)
{
  uint8_t *data = nb_alloc(size);
  for (size_t i = 0; i < 2 * size;) {
    int digit = getchar_unlocked();
    if (digit == EOF) {
      probe_fail("the script ends early");
    }
    if (digit > ' ') {
      data[i / 2] = (uint8_t)(data[i / 2] << 4 | (digit <= '9' ? digit - '0' : digit - 'a' + 10));
      i++;
    }
  }
  return data;
}

static void read_call(probe_call *call)
{
  const char *name = word();
  for (call->operation = implementation->operations; call->operation->name; call->operation++) {
    if (strcmp(call->operation->name, name) == 0) {
      break;
    }
  }
  if (!call->operation->name) {
    probe_fail("the implementation lacks an operation of the workload");
  }
  call->call.out_size = number();
  call->call.out = nb_alloc(call->call.out_size);
  call->call.inputs = number();
  call->inputs = nb_alloc(call->call.inputs * sizeof *call->inputs);
  nb_bytes *in = nb_alloc(call->call.inputs * sizeof *in);
  call->call.in = in;
  for (size_t i = 0; i < call->call.inputs; i++) {
    probe_input *input = &call->inputs[i];
    input->size = number();
    input->mask = bytes(input->size);
    input->variants = bytes(script.variants * input->size);
    input->given = nb_alloc(input->size);
    in[i] = (nb_bytes){input->given, input->size};
  }
}

static void read_script(void)
{
  script.count = number();
  script.variants = number();
  script.calls = nb_alloc(script.count * sizeof *script.calls);
  for (size_t i = 0; i < script.count; i++) {
    read_call(&script.calls[i]);
  }
}

void probe_fill(const probe_call *call, size_t base, size_t other, uint8_t swap)
{
  swap = (uint8_t)nb_opaque(swap);
  for (size_t i = 0; i < call->call.inputs; i++) {
    const probe_input input = call->inputs[i];
    const uint8_t *kept = input.variants + base * input.size, *taken = input.variants + other * input.size;
    for (size_t j = 0; j < input.size; j++) {
      input.given[j] = kept[j] ^ ((kept[j] ^ taken[j]) & input.mask[j] & swap);
    }
  }
}

static void *open_state(void)
{
  void *state = implementation->open(&setup);
  if (!state) {
    probe_fail("the implementation could not open a state");
  }
  return state;
}

/* The control: if valgrind is silent on this branch, its silence on the library means nothing. */
static void expect_a_complaint(void)
{
  static volatile uint8_t secret, sink;
  const uint8_t mask = 1;
  unsigned before = VALGRIND_COUNT_ERRORS;
  (void)VALGRIND_SET_VBITS(&secret, &mask, 1);
  if (secret) {
    sink++;
  }
  if (RUNNING_ON_VALGRIND && VALGRIND_COUNT_ERRORS == before) {
    probe_fail("valgrind did not report the probe's own branch on a secret");
  }
}

static void track(void)
{
  const size_t other = number();
  probe_honour_declared(number());
  puts("track");
  void *state = open_state();
  probe_report(-1);
  for (size_t i = 0; i < script.count; i++) {
    const probe_call *call = &script.calls[i];
    probe_fill(call, 0, other, 0xff);
    for (size_t j = 0; j < call->call.inputs; j++) {
      (void)VALGRIND_SET_VBITS(call->inputs[j].given, call->inputs[j].mask, call->inputs[j].size);
    }
    VALGRIND_PRINTF("call %s\n", call->operation->name);
    nb_status status = call->operation->run(state, &call->call);
    VALGRIND_PRINTF("done\n");
    (void)VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status); /* the caller is told */
    if (other == 0 && status != NB_OK) {
      probe_fail("the implementation refused a call of the workload");
    }
    probe_report((int)i);
  }
  implementation->close(state);
}

/* A call too slow for its share of the time is tested on fewer bases. */
static void time_bases(void)
{
  const size_t first = number(), bases = number();
  const double seconds = strtod(word(), NULL);
  if (script.variants < 2) {
    probe_fail("a timing test needs two variants");
  }
  puts("time");
  void *state = open_state();
  const clock_t end = clock() + (clock_t)((double)bases * seconds * CLOCKS_PER_SEC);
  for (size_t done = 0; done < bases; done++) {
    const size_t base = number();
    if (done == 0 || clock() < end) {
      for (size_t i = 0; i < first; i++) {
        probe_fill(&script.calls[i], base, base, 0);
        script.calls[i].operation->run(state, &script.calls[i].call);
      }
      probe_time(&script, state, first, base, seconds);
    }
  }
  implementation->close(state);
}

static void watch_division(void)
{
  const size_t offset = number(), length = number();
  const int result = (int)strtol(word(), NULL, 10);
  const size_t width = number();
  probe_watch_division(library_base, offset, length, result, width, number());
}

static void load(const char *path)
{
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  struct link_map *map;
  implementation = library ? dlsym(library, "nb_entry") : NULL;
  if (!implementation || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0) {
    probe_fail(dlerror());
  }
  library_base = map->l_addr;
  printf("base %zu\n", (size_t)library_base);
}

int main(int argc, char **argv)
{
  static const int cpus[1];
  unsigned seed;
  if (argc < 2 || getrandom(&seed, sizeof seed, 0) != sizeof seed) {
    probe_fail("no library, or no randomness");
  }
  srandom(seed);
  setup = (nb_setup){(const char *const *)argv + 2, 1, cpus};
  load(argv[1]);
  expect_a_complaint();
  for (const char *command; *(command = word());) {
    if (strcmp(command, "mark") == 0) {
      const size_t offset = number();
      probe_watch_mark(library_base, offset, number());
    } else if (strcmp(command, "division") == 0) {
      watch_division();
    } else if (strcmp(command, "script") == 0) {
      read_script();
    } else if (strcmp(command, "track") == 0) {
      track();
    } else if (strcmp(command, "time") == 0) {
      time_bases();
    } else {
      probe_fail("unknown command");
    }
  }
  return fflush(stdout) != 0;
}
