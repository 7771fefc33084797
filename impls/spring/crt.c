/* SPRING-CRT: q = 514, and a coefficient rounds to 1 if it lies in 129..385. That bit is its parity, plus the parity
 * of its centred residue mod 257. So this file keeps the product mod 2, and the ring keeps it mod 257. */
#include "parities.h"
#include "rounding.h"

enum { WINDOW = 4, WINDOWS = (MAX_UNITS - 1) / WINDOW };

struct rounding {
  binary product, a;
  binary factors[COUNTER_BITS][2];      /* s_i and its inverse */
  binary subsets[WINDOWS][1 << WINDOW]; /* the products of each four s_i */
};

rounding *rounding_open(const nb_setup *setup)
{
  (void)setup;
  rounding *r = nb_alloc(sizeof *r);
  for (size_t window = 0; window < WINDOWS; window++) {
    r->subsets[window][0] = as_binary(1);
  }
  return r;
}

/* A unit u has u^128 = u(X^128) = u(1) = 1, so its inverse is u^127. */
static binary invert(binary unit)
{
  binary power = unit;
  for (int i = 0; i < 6; i++) {
    power = binary_multiply(binary_multiply(power, power), unit);
  }
  return power;
}

/* The units must come in order. X^128 + 1 is (X + 1)^128, so a unit is a polynomial of odd weight. */
int rounding_set_unit(rounding *r, size_t index, bits128 parities)
{
  binary unit = as_binary(parities);
  if (index == 0) {
    r->a = unit;
  } else {
    size_t i = index - 1, known = (size_t)1 << i % WINDOW;
    for (size_t subset = 0; subset < known; subset++) {
      r->subsets[i / WINDOW][known + subset] = binary_multiply(r->subsets[i / WINDOW][subset], unit);
    }
    if (i < COUNTER_BITS) {
      r->factors[i][0] = unit;
      r->factors[i][1] = invert(unit);
    }
  }
  return __builtin_parityll(unit[0] ^ unit[1]);
}

static binary subset_product(const rounding *r, bits128 x)
{
  binary product = r->a;
  for (size_t window = 0; x; window++, x >>= WINDOW) {
    product = binary_multiply(product, r->subsets[window][x % (1 << WINDOW)]);
  }
  return product;
}

void rounding_seek(rounding *r, bits128 x)
{
  r->product = subset_product(r, x);
}

size_t round_blocks(rounding *r, uint8_t out[BATCH_BYTES], ring *products, uint64_t counter, size_t count)
{
  walked_block room[BATCH];
  const walked_block *blocks = walk_blocks(products, room, counter, count);
  binary product = r->product;
  for (size_t i = 0; i < count; i++) {
    binary bits = product ^ walked_parities(&blocks[i]);
    memcpy(out + i * sizeof bits, &bits, sizeof bits);
    unsigned inverse, bit = gray_step(counter + i, &inverse);
    product = binary_multiply(product, r->factors[bit][inverse]);
  }
  r->product = product;
  return count * sizeof product;
}

void round_prf(const rounding *r, uint8_t *out, polynomial *product, bits128 x)
{
  binary bits = subset_product(r, x) ^ centred_parities(product);
  memcpy(out, &bits, sizeof bits);
}

size_t round_rest(rounding *r, uint8_t *out)
{
  (void)r, (void)out;
  return 0;
}
