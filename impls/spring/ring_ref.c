/* The ring in portable C. A unit is kept as its values at the 128 roots, where products are pointwise, and both
 * changes of basis are plain sums. Every block is computed afresh from its input. */
#include "ring.h"

enum { ORDER = Q - 1, INVERSE_OF_N = Q - 2 /* 128 * -2 = 1 mod 257 */ };

struct ring {
  uint16_t powers[N][N];         /* [j][i] is root j to the power i */
  uint16_t inverse_powers[N][N]; /* [i][j] is root j to the power -i */
  uint16_t units[MAX_UNITS][N];
  uint64_t iv;
};

/* The sum is at most 128 * 256^2 = 2^23. */
static uint32_t dot_product(const uint16_t a[N], const uint16_t b[N])
{
  uint32_t sum = 0;
  for (size_t i = 0; i < N; i++) {
    sum += (uint32_t)a[i] * b[i];
  }
  return sum % Q;
}

ring *ring_open(void)
{
  ring *r = nb_alloc(sizeof *r);
  uint16_t power[ORDER] = {1};
  for (size_t e = 1; e < ORDER; e++) {
    power[e] = power[e - 1] * GENERATOR % Q;
  }
  for (size_t j = 0; j < N; j++) {
    for (size_t i = 0; i < N; i++) {
      r->powers[j][i] = power[(2 * j + 1) * i % ORDER];
      r->inverse_powers[i][j] = power[(2 * j + 1) * (ORDER - i) % ORDER];
    }
  }
  return r;
}

int ring_set_unit(ring *r, size_t index, const polynomial *unit)
{
  int invertible = 1;
  for (size_t j = 0; j < N; j++) {
    r->units[index][j] = (uint16_t)dot_product(r->powers[j], unit->at);
    invertible &= r->units[index][j] != 0;
  }
  return invertible;
}

void ring_forge_unit(ring *r, size_t index, const uint8_t bytes[N])
{
  for (size_t j = 0; j < N; j++) {
    r->units[index][j] = bytes[j] + 1;
  }
}

void ring_product(const ring *r, polynomial *out, bits128 x)
{
  uint16_t values[N];
  memcpy(values, r->units[0], sizeof values);
  for (size_t index = 1; x; index++, x >>= 1) {
    if (x & 1) {
      for (size_t j = 0; j < N; j++) {
        values[j] = (uint32_t)values[j] * r->units[index][j] % Q;
      }
    }
  }
  for (size_t i = 0; i < N; i++) {
    out->at[i] = dot_product(r->inverse_powers[i], values) * INVERSE_OF_N % Q;
  }
}

void ring_seek(ring *r, bits128 x)
{
  r->iv = (uint64_t)(x >> COUNTER_BITS);
}

void ring_walk(ring *r, polynomial *out, uint64_t counter, size_t count)
{
  for (size_t i = 0; i < count; i++) {
    ring_product(r, &out[i], (bits128)r->iv << COUNTER_BITS | gray(counter + i));
  }
}
