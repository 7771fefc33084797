/* The one interface between an implementation and the driver that verifies and times it.
 *
 * An implementation is a shared library, built once for each instruction set that its manifest lists. It holds no
 * dispatch code: the build defines NB_HAS_AVX2, NB_HAS_PMULL and so on for the features that it may use, and
 * NB_PARAM_K and so on for the parameters that the manifest fixes at compile time. */
#ifndef NOISEBENCH_H
#define NOISEBENCH_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define NB_ABI 1

typedef enum {
  NB_OK,
  NB_REJECTED, /* the scheme says no: a failed opening, an invalid key, a counter that would wrap */
  NB_BAD_CALL  /* the wrong number or length of inputs, or calls in the wrong order */
} nb_status;

/* Aligned to 64 bytes, with no slack after the end. An integer input is 8 bytes, least significant first. */
typedef struct {
  const uint8_t *data;
  size_t size;
} nb_bytes;

typedef struct {
  const nb_bytes *in;
  size_t inputs;
  uint8_t *out; /* aligned to 64 bytes; an operation that returns NB_OK has written all of it */
  size_t out_size;
} nb_call;

typedef struct {
  const char *name; /* that of a method of the Python model */
  nb_status (*run)(void *state, const nb_call *call);
} nb_operation;

typedef struct {
  const char *const *words; /* "name=value" for each parameter and derived value, then NULL */
  int threads;              /* above 1 only if the manifest says threads = true */
  const int *cpus;          /* a CPU for each thread; the caller runs on cpus[0] */
} nb_setup;

typedef struct {
  uint32_t abi;
  void *(*open)(const nb_setup *setup); /* untimed; NULL on failure; many states may be open at once */
  void (*close)(void *state);
  const nb_operation *operations; /* ends with a NULL name */
} nb_implementation;

#ifdef __cplusplus
#define NB_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define NB_EXPORT __attribute__((visibility("default")))
#endif

/* Once in each library: NB_IMPLEMENTATION(open, close, {"setup", setup}, {"stream", stream}) */
#define NB_IMPLEMENTATION(open, close, ...)                                                                            \
  static const nb_operation nb_operations[] = {__VA_ARGS__, {NULL, NULL}};                                             \
  NB_EXPORT const nb_implementation nb_entry = {NB_ABI, open, close, nb_operations};

/* A parameter's value. The driver passes every one, so a missing name is a bug in the caller. */
static inline const char *nb_text(const nb_setup *setup, const char *name)
{
  size_t length = strlen(name);
  for (const char *const *word = setup->words; *word; word++) {
    if (strncmp(*word, name, length) == 0 && (*word)[length] == '=') {
      return *word + length + 1;
    }
  }
  abort();
}

static inline uint64_t nb_integer(const nb_setup *setup, const char *name)
{
  return strtoull(nb_text(setup, name), NULL, 10);
}

/* Both supported architectures are little-endian. */
static inline uint64_t nb_load64(const uint8_t *bytes)
{
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static inline void nb_store64(uint8_t *bytes, uint64_t word)
{
  memcpy(bytes, &word, sizeof word);
}

/* Hides a value from the optimiser, so that it cannot turn a mask made from a secret into a branch. */
static inline uint64_t nb_opaque(uint64_t value)
{
  __asm__("" : "+r"(value));
  return value;
}

/* For `noisebench leaks`: from here on, these bytes no longer count as secret. NB_PUBLIC is for what the scheme reveals
 * by design, and NB_DECLARED_LEAK for what this code is known to give away, which is still reported. `what` is a string
 * literal of plain words, and is listed in the result.
 *
 * A mark is one nop. A section that is never loaded holds its address, and the checker puts a breakpoint there. So the
 * binary that is checked is the one that is timed. */
#define NB_PUBLIC(bytes, size, what) NB_MARK("public", bytes, size, what)
#define NB_DECLARED_LEAK(bytes, size, what) NB_MARK("declared", bytes, size, what)

#define NB_MARK_CODE(text) "1: nop\n.pushsection .nb_marks, \"\"\n.quad 1b\n.asciz \"" text "\"\n.popsection"
#ifdef __x86_64__
#define NB_MARK(kind, bytes, size, what)                                                                               \
  __asm__ volatile(NB_MARK_CODE(kind " " what) : : "a"(bytes), "d"((size_t)(size)) : "memory")
#else
#define NB_MARK(kind, bytes, size, what)                                                                               \
  __asm__ volatile(NB_MARK_CODE(kind " " what) : : "r"(bytes), "r"((size_t)(size)) : "memory")
#endif

/* Zeroed memory on a cache line, for free(). Tables beyond the first-level cache ask for huge pages: with small ones,
 * the cache sets that a table lands in, and so its speed, change from one process to the next. */
static inline void *nb_alloc(size_t size)
{
  const size_t huge_page = (size_t)2 << 20;
  int huge = size >= (size_t)64 << 10;
#ifdef NB_SANITIZE /* padding would hide overruns */
  huge = 0;
#endif
  size_t reserved = huge ? (size + huge_page - 1) / huge_page * huge_page : size;
  void *memory = NULL;
  if (posix_memalign(&memory, huge ? huge_page : 64, reserved ? reserved : 1) != 0) {
    abort();
  }
  if (huge) {
    madvise(memory, reserved, MADV_HUGEPAGE);
  }
  return memset(memory, 0, size);
}

#endif
