/* SPRING-RS: the symbols that survive rejection form one stream of bits, across groups and blocks. */
#include "rounding.h"
#include "symbols.h"
#ifdef SPRING_LANES
#include "nibbles.h"
#endif

enum { PRF_SYMBOLS = 96 };

struct rounding {
#ifndef SPRING_LANES
  polynomial blocks[BATCH];
#endif
  _Alignas(64) uint8_t symbols[8 + BATCH * N + SYMBOL_SLACK];
  size_t held; /* fewer than 8 symbols, which wait for the next batch */
  symbol_rule rule;
};

rounding *rounding_open(const nb_setup *setup)
{
  rounding *r = nb_alloc(sizeof *r);
  const char *kind = nb_text(setup, "rounding");
  r->rule.bits = (unsigned)__builtin_ctzll(nb_integer(setup, "p"));
  r->rule.d = (unsigned)nb_integer(setup, "d");
  r->rule.kind = strcmp(kind, "authors") == 0 ? AUTHORS : strcmp(kind, "printed") == 0 ? PRINTED : TOP_BITS;
  return r;
}

size_t round_blocks(rounding *r, uint8_t out[BATCH_BYTES], ring *products, uint64_t counter, size_t count)
{
#ifdef SPRING_LANES
  if (r->rule.bits == 4 && r->rule.d > 1 && r->rule.kind == TOP_BITS) {
    return r->rule.d == 16 ? keep_nibbles(out, products, counter, count, 16)
                           : keep_nibbles(out, products, counter, count, 8);
  }
  size_t kept = keep_symbols_in_lanes(r->rule, r->symbols + r->held, products, counter, count);
#else
  ring_walk(products, r->blocks, counter, count);
  size_t kept = keep_symbols(r->rule, r->symbols + r->held, r->blocks, count);
#endif
  size_t total = r->held + kept, whole = total / 8 * 8;
  pack_symbols(out, r->symbols, whole, r->rule.bits);
  memmove(r->symbols, r->symbols + whole, 8);
  r->held = total - whole;
  return whole / 8 * r->rule.bits;
}

size_t round_rest(rounding *r, uint8_t *out)
{
  memset(r->symbols + r->held, 0, 8);
  pack_symbols(out, r->symbols, 8, r->rule.bits);
  return r->held * r->rule.bits;
}

/* The first 96 symbols, padded with zeros. Rejection is by single coefficients, whatever d is: with whole groups,
 * padding would be needed far more often than the 2^-156 of Section 2.1. */
void round_prf(const rounding *r, uint8_t *out, polynomial *product, bits128 x)
{
  (void)x;
  uint8_t symbols[N + SYMBOL_SLACK] = {0}, packed[N / 2 + SYMBOL_SLACK];
  size_t kept = keep_symbols((symbol_rule){r->rule.bits, 1, r->rule.kind}, symbols, product, 1);
  if (kept < PRF_SYMBOLS) {
    memset(symbols + kept, 0, PRF_SYMBOLS - kept);
  }
  pack_symbols(packed, symbols, PRF_SYMBOLS, r->rule.bits);
  memcpy(out, packed, PRF_SYMBOLS / 8 * r->rule.bits);
}

int rounding_set_unit(rounding *r, size_t index, bits128 parities)
{
  (void)r, (void)index, (void)parities;
  return 1;
}

void rounding_seek(rounding *r, bits128 x)
{
  (void)x;
  r->held = 0;
}
