/* The commitment of Figure 1, over any multiplier. model.py describes each operation.
 *
 * m, r, e and the seed are secret. All that depends on them is whether an input is rejected, and whether a noise vector
 * was above the cap, in which case it is thrown away. */
#include "keccak.h"
#include "multiplier.h"
#include "noise.h"

enum { SEED_BYTES = AES_KEY_BYTES };

typedef struct {
  sampler bernoulli;
  field_shape shape;
  size_t size; /* bytes of y, and of e */
  size_t max_weight;
  multiplier *products;
  int has_key;
  uint8_t *e;
} commitment;

/* The bits of an element's last byte that hold no coefficient. */
static uint8_t padding(const field_shape *shape)
{
  return (uint8_t)(0xff00 >> (8 * shape->bytes - shape->n));
}

static void clear_padding(const field_shape *shape, uint8_t *elements, size_t count)
{
  if (padding(shape)) {
    for (size_t i = 1; i <= count; i++) {
      elements[i * shape->bytes - 1] &= (uint8_t)~padding(shape);
    }
  }
}

static int are_elements(const field_shape *shape, nb_bytes given, size_t count)
{
  if (given.size != count * shape->bytes) {
    return 0;
  }
  uint8_t stray = 0;
  for (size_t i = 1; padding(shape) && i <= count; i++) {
    stray |= given.data[i * shape->bytes - 1] & padding(shape);
  }
  NB_PUBLIC(&stray, sizeof stray, "the padding bits of an input, which must be zero");
  return !stray;
}

/* m, r, and a vector of beta elements. */
static int is_opening(const field_shape *shape, const nb_bytes in[3])
{
  return are_elements(shape, in[0], 1) && are_elements(shape, in[1], 1) && are_elements(shape, in[2], shape->beta);
}

static void add(uint8_t *restrict sum, const uint8_t *restrict term, size_t size)
{
  for (size_t i = 0; i < size; i++) {
    sum[i] ^= term[i];
  }
}

static size_t weight(const uint8_t *vector, size_t size)
{
  size_t total = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < size / 8; i++) {
    total += (size_t)__builtin_popcountll(nb_load64(vector + 8 * i));
  }
  for (size_t i = size - size % 8; i < size; i++) {
    total += (size_t)__builtin_popcountll(vector[i]);
  }
  return total;
}

static int is_within_cap(const commitment *c)
{
  int within = weight(c->e, c->size) <= c->max_weight;
  NB_PUBLIC(&within, sizeof within, "whether noise is above the cap, so that it is redrawn or an opening fails");
  return within;
}

/* r, and capped noise in c->e. */
static void draw(commitment *c, uint8_t *r, const uint8_t *seed)
{
  aes_stream stream;
  aes_start(&stream, seed);
  aes_read(&stream, r, c->shape.bytes);
  clear_padding(&c->shape, r, 1);
  do {
    sample_bernoulli(&c->bernoulli, &stream, c->e);
    clear_padding(&c->shape, c->e, c->shape.beta);
  } while (!is_within_cap(c));
}

static int has_form(const nb_call *call, size_t inputs, size_t out_size)
{
  return call->inputs == inputs && call->out_size == out_size;
}

static nb_status load_key(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!has_form(call, 1, 0)) {
    return NB_BAD_CALL;
  }
  if (!are_elements(&c->shape, call->in[0], 2 * c->shape.beta)) {
    return NB_REJECTED;
  }
  multiplier_load(c->products, call->in[0].data);
  c->has_key = 1;
  return NB_OK;
}

static nb_status setup(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!has_form(call, 1, 0) || call->in[0].size != SEED_BYTES) {
    return NB_BAD_CALL;
  }
  uint8_t *key = nb_alloc(2 * c->size);
  shake256(key, 2 * c->size, call->in[0].data, SEED_BYTES);
  clear_padding(&c->shape, key, 2 * c->shape.beta);
  multiplier_load(c->products, key);
  c->has_key = 1;
  free(key);
  return NB_OK;
}

static nb_status multiply(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!c->has_key || !has_form(call, 1, c->shape.bytes)) {
    return NB_BAD_CALL;
  }
  if (!are_elements(&c->shape, call->in[0], 1)) {
    return NB_REJECTED;
  }
  multiplier_single(c->products, call->out, call->in[0].data);
  return NB_OK;
}

static nb_status sample(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!has_form(call, 1, c->shape.bytes + c->size) || call->in[0].size != SEED_BYTES) {
    return NB_BAD_CALL;
  }
  draw(c, call->out, call->in[0].data);
  memcpy(call->out + c->shape.bytes, c->e, c->size);
  return NB_OK;
}

static nb_status commit_with(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!c->has_key || !has_form(call, 3, c->size)) {
    return NB_BAD_CALL;
  }
  if (!is_opening(&c->shape, call->in)) {
    return NB_REJECTED;
  }
  multiplier_encode(c->products, call->out, call->in[0].data, call->in[1].data);
  add(call->out, call->in[2].data, c->size);
  return NB_OK;
}

static nb_status commit(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!c->has_key || !has_form(call, 2, c->size + c->shape.bytes) || call->in[1].size != SEED_BYTES) {
    return NB_BAD_CALL;
  }
  if (!are_elements(&c->shape, call->in[0], 1)) {
    return NB_REJECTED;
  }
  uint8_t *y = call->out, *r = y + c->size;
  draw(c, r, call->in[1].data);
  multiplier_encode(c->products, y, call->in[0].data, r);
  add(y, c->e, c->size);
  return NB_OK;
}

static nb_status verify(void *state, const nb_call *call)
{
  commitment *c = state;
  if (!c->has_key || !has_form(call, 3, 0)) {
    return NB_BAD_CALL;
  }
  if (!is_opening(&c->shape, call->in)) {
    return NB_REJECTED;
  }
  multiplier_encode(c->products, c->e, call->in[0].data, call->in[1].data);
  add(c->e, call->in[2].data, c->size);
  return is_within_cap(c) ? NB_OK : NB_REJECTED;
}

static field_shape read_shape(const nb_setup *given)
{
  field_shape shape = {.n = nb_integer(given, "n"), .beta = nb_integer(given, "beta")};
  shape.bytes = (shape.n + 7) / 8;
  shape.words = (shape.n + 63) / 64;
  const char *taps = nb_text(given, "taps");
  while (*taps && shape.tap_count < MAX_TAPS) {
    char *end;
    shape.taps[shape.tap_count++] = strtoull(taps, &end, 10);
    taps = end + (*end == ',');
  }
  return shape;
}

static void *open_commitment(const nb_setup *given)
{
  commitment *c = nb_alloc(sizeof *c);
  c->shape = read_shape(given);
  c->products = multiplier_open(&c->shape);
  if (!c->products) {
    free(c);
    return NULL;
  }
  c->size = c->shape.beta * c->shape.bytes;
  c->max_weight = nb_integer(given, "max_weight");
  sampler_open(&c->bernoulli, c->size, (uint32_t)nb_integer(given, "threshold"), nb_integer(given, "spares"));
  c->e = nb_alloc(c->bernoulli.rows * PLANE_BYTES);
  return c;
}

static void close_commitment(void *state)
{
  commitment *c = state;
  multiplier_close(c->products);
  sampler_close(&c->bernoulli);
  free(c->e);
  free(c);
}

NB_IMPLEMENTATION(open_commitment, close_commitment, {"load_key", load_key}, {"setup", setup}, {"multiply", multiply},
                  {"sample", sample}, {"commit_with", commit_with}, {"commit", commit}, {"verify", verify})
