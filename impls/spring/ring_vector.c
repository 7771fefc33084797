/* The ring in vectors. Counter mode keeps the product as its values at the roots, and multiplies it by one s_i or its
 * inverse for each block, or in `fast` for each LANES blocks. The PRF adds up logarithms instead (Section 2.1). */
#include "transform.h"
#ifdef SPRING_LANES
#include "lanes.h"
#endif

/* Lane l of at[i] holds the logarithms of lane l of vectors 2i and 2i + 1, in its low and its high byte. */
typedef struct {
  byte_vec at[VECTORS / 2];
} logarithms;

struct ring {
  values product;
  transform_tables tables;
  power_table powers;
  values roots;                    /* in scaled form */
  values factors[COUNTER_BITS][2]; /* s_i and its inverse, as as_factor() gives them */
  logarithms logs[MAX_UNITS];
#ifdef SPRING_LANES
  lanes side_by_side;
  int tabulated; /* whether that has the present s_i */
#endif
};

ring *ring_open(void)
{
  ring *r = nb_alloc(sizeof *r);
  uint16_t powers[Q - 1] = {1};
  for (size_t e = 1; e < Q - 1; e++) {
    powers[e] = powers[e - 1] * GENERATOR % Q;
  }
  fill_transform_tables(&r->tables, powers);
  fill_power_table(&r->powers, powers);
#ifdef SPRING_LANES
  lanes_prepare(&r->side_by_side, powers);
#endif
  for (size_t lane = 0; lane < N; lane++) {
    r->roots.at[lane / LANES][lane % LANES] = powers[2 * root_in_lane(lane) + 1] * SCALE;
  }
  return r;
}

static void exponentiate(const ring *r, values *out, const logarithms *logs)
{
  for (size_t i = 0; i < VECTORS / 2; i++) {
    out->at[2 * i] = as_value(power(&r->powers, (vec)logs->at[i] & 255));
    out->at[2 * i + 1] = as_value(power(&r->powers, (vec)logs->at[i] >> 8));
  }
}

/* In: values in 1..256. */
static void keep_unit(ring *r, size_t index, const values *unit)
{
  logarithms negated;
  for (size_t i = 0; i < VECTORS / 2; i++) {
    r->logs[index].at[i] = (byte_vec)(logarithm(unit->at[2 * i]) | logarithm(unit->at[2 * i + 1]) << 8);
    negated.at[i] = -r->logs[index].at[i];
  }
  if (index >= 1 && index <= COUNTER_BITS) {
    values inverse;
    exponentiate(r, &inverse, &negated);
    for (size_t i = 0; i < VECTORS; i++) {
      r->factors[index - 1][0].at[i] = as_factor(as_value(unit->at[i]));
      r->factors[index - 1][1].at[i] = as_factor(inverse.at[i]);
    }
#ifdef SPRING_LANES
    r->tabulated = 0;
#endif
  }
}

/* Horner's rule at all roots at once. No root is above 254, so a step reaches 256 * 254 + 257 < 2^16 at most. */
int ring_set_unit(ring *r, size_t index, const polynomial *unit)
{
  values sum = {0};
  for (size_t degree = N; degree--;) {
    vec term = splat((uint16_t)((unit->at[degree] + 1) * SCALE));
    UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
      sum.at[i] = reduce_less_one(sum.at[i] * r->roots.at[i] + term);
    }
  }
  vec zeros = {0};
  for (size_t i = 0; i < VECTORS; i++) {
    zeros |= (vec)(sum.at[i] == 0);
  }
  keep_unit(r, index, &sum);
  return signs(zeros, zeros) == 0;
}

void ring_forge_unit(ring *r, size_t index, const uint8_t bytes[N])
{
  values unit;
  for (size_t lane = 0; lane < N; lane++) {
    unit.at[lane / LANES][lane % LANES] = bytes[root_in_lane(lane)] + 1;
  }
  keep_unit(r, index, &unit);
}

static void subset_product(const ring *r, values *out, bits128 x)
{
  logarithms sum = r->logs[0];
  for (const logarithms *logs = r->logs + 1; x; logs += 64, x >>= 64) {
    for (uint64_t word = (uint64_t)x; word; word &= word - 1) {
      UNROLL
      for (size_t i = 0; i < VECTORS / 2; i++) {
        sum.at[i] += logs[__builtin_ctzll(word)].at[i];
      }
    }
  }
  logarithms total = sum; /* so that `sum` has no address, and stays in registers */
  exponentiate(r, out, &total);
}

void ring_product(const ring *r, polynomial *out, bits128 x)
{
  values product[BLOCKS_AT_ONCE] = {0};
  polynomial blocks[BLOCKS_AT_ONCE];
  subset_product(r, product, x);
  begin_transform(&r->tables, blocks, product);
  finish_transform(&r->tables, blocks);
  *out = blocks[0];
}

/* From the product of block `counter` to that of the next. */
INLINE void step(const ring *r, values *product, uint64_t counter)
{
  unsigned inverse, bit = gray_step(counter, &inverse);
  UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    product->at[i] = times(product->at[i], r->factors[bit][inverse].at[i]);
  }
}

#ifdef SPRING_LANES

static void tabulate(ring *r)
{
  values own;
  for (size_t i = 0; i < VECTORS; i++) {
    own.at[i] = splat(1);
  }
  for (size_t counter = 0; counter < LANES; counter++) {
    lanes_set_own(&r->side_by_side, counter, &own);
    step(r, &own, counter);
  }
  r->tabulated = 1;
}

/* The product leaves out the s_i in which the lanes differ. */
void ring_seek(ring *r, bits128 x)
{
  if (!r->tabulated) {
    tabulate(r);
  }
  subset_product(r, &r->product, x / LANES * LANES);
}

const lanes *ring_walk_lanes(ring *r, uint64_t counter, uint16_t factor)
{
  values shared;
  UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    shared.at[i] = times(r->product.at[i], as_factor(splat(factor)));
  }
  step(r, &r->product, counter | (LANES - 1));
  lanes_transform(&r->side_by_side, &shared, counter);
  return &r->side_by_side;
}

#else

void ring_seek(ring *r, bits128 x)
{
  subset_product(r, &r->product, x);
}

void ring_walk(ring *r, polynomial *out, uint64_t counter, size_t count)
{
  _Static_assert(BLOCKS_AT_ONCE == 1, "the paper has no 512-bit vectors");
  for (size_t done = 0; done < count; done++) {
    values product;
    UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
      product.at[i] = r->product.at[i];
    }
    step(r, &r->product, counter++);
    begin_transform(&r->tables, out + done, &product);
  }
  for (size_t done = 0; done < count; done++) {
    finish_transform(&r->tables, out + done);
  }
}

#endif
