/* Breakpoints on a library's marks and divisions. The file stays as it is: only this process's copy gets an int3.
 *
 * At a mark, the handler tells valgrind that the marked bytes are defined. Valgrind has no complaint for a division,
 * but its result is undefined if any bit of an operand is. So a copy of the instruction runs, a stub stores its result,
 * and a second trap asks whether that is defined. Valgrind carries the registers' definedness across both signals. */
#include "probe.h"

#ifdef __x86_64__
#include <signal.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

enum { INT3 = 0xcc, MOST_SITES = 4096, STUB_BYTES = 16, COPY_BYTES = 32, REMAINDER = 32 };
/* Traps are slow, so a division is let go after this many results in one call, and the report says so. */
enum { MOST_RESULTS = 4096 };

typedef struct {
  uint8_t *code, first_byte;
  uintptr_t offset;
  uint8_t *copy; /* NULL for a mark */
  size_t length, width, hits;
  bool declared, integer, secret;
  uint64_t digest; /* of a division's results, in order */
} site;

static site sites[MOST_SITES], *running;
static size_t site_count;
static bool honour_declared;

/* Stubs of STUB_BYTES each that store a result: rax and rdx, then each xmm register, then each ymm register. */
__attribute__((used)) uint8_t probe_result[REMAINDER + 8];
extern const uint8_t probe_stubs[];
__asm__(".pushsection .text\n.balign 16\nprobe_stubs:\n"
        "mov %rax, probe_result(%rip)\nmov %rdx, probe_result+32(%rip)\nint3\n"
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n.balign 16\nmovups %xmm\\n, probe_result(%rip)\nint3\n.endr\n"
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n.balign 16\nvmovups %ymm\\n, probe_result(%rip)\nint3\n.endr\n"
        ".popsection");

static void set_first_byte(const site *s, uint8_t byte)
{
  const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
  // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): the page is running
  if (mprotect(s->code - (uintptr_t)s->code % page, page, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    probe_fail("cannot set a breakpoint");
  }
  *s->code = byte;
  VALGRIND_DISCARD_TRANSLATIONS(s->code, 1);
}

static void finish_division(site *s)
{
  uint8_t undefined[REMAINDER] = {0};
  (void)VALGRIND_GET_VBITS(probe_result, undefined, s->width);
  (void)VALGRIND_MAKE_MEM_DEFINED(probe_result, sizeof probe_result);
  for (size_t i = 0; i < s->width; i++) {
    /* The remainder of an 8-bit division is in ah. */
    uint8_t remainder = !s->integer ? 0 : probe_result[s->width == 1 ? 1 : REMAINDER + i];
    s->digest = (s->digest ^ (uint64_t)(probe_result[i] | remainder << 8)) * 0x9e3779b97f4a7c15 + 1;
    s->secret |= undefined[i] != 0;
  }
  if (s->secret || s->hits > MOST_RESULTS) {
    set_first_byte(s, s->first_byte);
  }
}

static void on_trap(int signal_number, siginfo_t *information, void *context)
{
  (void)signal_number, (void)information;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (running) {
    finish_division(running);
    registers[REG_RIP] = (greg_t)(running->code + running->length);
    running = NULL;
    return;
  }
  site *s = sites;
  while ((greg_t)(s->code + 1) != registers[REG_RIP]) {
    if (++s == sites + site_count) {
      abort();
    }
  }
  s->hits++;
  if (s->copy) {
    running = s;
    registers[REG_RIP] = (greg_t)s->copy;
  } else if (!s->declared || honour_declared) {
    (void)VALGRIND_MAKE_MEM_DEFINED(registers[REG_RAX], registers[REG_RDX]);
  }
}

static site *new_site(uintptr_t base, uintptr_t offset)
{
  if (site_count == MOST_SITES) {
    probe_fail("too many divisions and marks");
  }
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
  uint8_t *code = (uint8_t *)(base + offset); // NOLINT(performance-no-int-to-ptr)
  sites[site_count] = (site){.code = code, .first_byte = *code, .offset = offset};
  return &sites[site_count++];
}

void probe_watch_mark(uintptr_t base, uintptr_t offset, bool declared)
{
  site *s = new_site(base, offset);
  s->declared = declared;
  set_first_byte(s, INT3);
}

void probe_watch_division(uintptr_t base, uintptr_t offset, size_t length, int result, size_t width, bool relative)
{
  site *s = new_site(base, offset);
  s->length = length;
  s->width = width;
  s->integer = result < 0;
  // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): code is written here
  s->copy = mmap(NULL, COPY_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (s->copy == MAP_FAILED) {
    probe_fail("cannot map a copy of a division");
  }
  memcpy(s->copy, s->code, length);
  if (relative) { /* a division has no immediate, so it ends with the displacement */
    int32_t displacement;
    memcpy(&displacement, s->code + length - 4, 4);
    if (__builtin_add_overflow(displacement, (intptr_t)s->code - (intptr_t)s->copy, &displacement)) {
      probe_fail("the copy of a division is too far from its operand");
    }
    memcpy(s->copy + length - 4, &displacement, 4);
  }
  static const uint8_t jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
  const size_t stub = s->integer ? 0 : 1 + (size_t)result + (width > 16 ? 16 : 0);
  memcpy(s->copy + length, jump_to_next_word, sizeof jump_to_next_word);
  nb_store64(s->copy + length + sizeof jump_to_next_word, (uintptr_t)(probe_stubs + stub * STUB_BYTES));
  set_first_byte(s, INT3);
}

void probe_honour_declared(bool honour)
{
  honour_declared = honour;
}

void probe_report(int call)
{
  for (site *s = sites; s < sites + site_count; s++) {
    const bool let_go = s->copy && !s->secret && s->hits > MOST_RESULTS;
    if (s->hits) {
      printf("site %d %zu %d %d %llu\n", call, (size_t)s->offset, s->secret, let_go, (unsigned long long)s->digest);
    }
    if (let_go) {
      set_first_byte(s, INT3);
    }
    s->hits = 0;
    s->digest = 0;
  }
}
#else
void probe_watch_mark(uintptr_t base, uintptr_t offset, bool declared)
{
  (void)base, (void)offset, (void)declared;
}

void probe_watch_division(uintptr_t base, uintptr_t offset, size_t length, int result, size_t width, bool relative)
{
  (void)base, (void)offset, (void)length, (void)result, (void)width, (void)relative;
}

void probe_honour_declared(bool honour)
{
  (void)honour;
}

void probe_report(int call)
{
  (void)call;
}
#endif
