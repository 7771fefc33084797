/* SPRING-BCH: one biased bit from each coefficient, compressed to 64 by the extended BCH code [128, 64, 22]. */
#include "parities.h"
#include "rounding.h"

/* The generator polynomial of the BCH code [127, 64, 21]; tests/spring/test_model.py finds its roots. */
#define BCH_GENERATOR 0xa40137e3da81d585

/* Coefficients 0..63 of b g mod X^128 + 1. They leave out b_64 alone, which meets the code's parity bit: every row of
 * the generator matrix has odd weight, so b_64 is added to all of them. */
static uint64_t encode(binary b)
{
  const binary g = {BCH_GENERATOR, 0};
  uint64_t rest = CARRYLESS(b, 0, g, 0)[0] ^ CARRYLESS(b, 1, g, 0)[1];
  return rest ^ -(b[1] & 1);
}

rounding *rounding_open(const nb_setup *setup)
{
  (void)setup;
  return NULL;
}

size_t round_blocks(rounding *r, uint8_t out[BATCH_BYTES], ring *products, uint64_t counter, size_t count)
{
  (void)r;
  walked_block room[BATCH];
  const walked_block *blocks = walk_blocks(products, room, counter, count);
  for (size_t i = 0; i < count; i++) {
    nb_store64(out + i * sizeof(uint64_t), encode(walked_parities(&blocks[i])));
  }
  return count * sizeof(uint64_t);
}

void round_prf(const rounding *r, uint8_t *out, polynomial *product, bits128 x)
{
  (void)r, (void)x;
  nb_store64(out, encode(centred_parities(product)));
}

int rounding_set_unit(rounding *r, size_t index, bits128 parities)
{
  (void)r, (void)index, (void)parities;
  return 1;
}

void rounding_seek(rounding *r, bits128 x)
{
  (void)r, (void)x;
}

size_t round_rest(rounding *r, uint8_t *out)
{
  (void)r, (void)out;
  return 0;
}
