/* The operations of all three variants: the key, the PRF and the Gray-code counter mode (Algorithm 1).
 * docs/spring.md has the conventions. */
#include "rounding.h"
#ifdef SPRING_SHORT_KEYS
#include "schedule.h"
#endif

typedef struct {
  ring *products;
  rounding *rounder;
  size_t k, modulus, block_bytes, prf_bytes;
#ifdef SPRING_SHORT_KEYS
  schedule key_schedule;
#endif
  size_t input_bits; /* the number of s_i in the key; 0 without a key */
  uint64_t spent;    /* blocks below this one became key material, and must never be output */
  bits128 next, end; /* of the counter; wide enough for the end to be 2^64 */
  size_t used, size; /* of `ready` */
  size_t spare_bits; /* in ready[size], once the last block is made */
  _Alignas(64) uint8_t ready[BATCH_BYTES];
} spring;

static int takes_integers(const nb_call *call, size_t count)
{
  int right = call->inputs == count;
  for (size_t i = 0; right && i < count; i++) {
    right = call->in[i].size == sizeof(uint64_t);
  }
  return right;
}

static int is_input(const spring *s, bits128 x)
{
  return s->input_bits && x >> (s->input_bits - 1) <= 1;
}

static void stop(spring *s)
{
  s->next = s->end = 0;
  s->used = s->size = s->spare_bits = 0;
}

/* A refused position leaves no stream, so that a caller who ignores the refusal cannot reuse an old one. */
static nb_status start(spring *s, uint64_t counter, uint64_t iv)
{
  bits128 x = (bits128)iv << COUNTER_BITS | gray(counter);
  stop(s);
  if (!is_input(s, x) || counter < s->spent) {
    return NB_REJECTED;
  }
  s->next = counter;
  s->end = (bits128)1 << (s->input_bits < COUNTER_BITS ? s->input_bits : COUNTER_BITS);
  ring_seek(s->products, x);
  rounding_seek(s->rounder, x);
  return NB_OK;
}

/* `bytes` holds N coefficients of 16 bits. */
static int load_unit(spring *s, size_t index, const uint8_t *bytes)
{
  polynomial unit;
  bits128 parities = 0;
  int valid = 1;
  memcpy(unit.at, bytes, sizeof unit.at);
  for (size_t i = 0; i < N; i++) {
    valid &= unit.at[i] < s->modulus;
    parities |= (bits128)(unit.at[i] & 1) << i;
    unit.at[i] -= Q & nb_opaque(-(uint64_t)(unit.at[i] >= Q));
  }
  return valid & ring_set_unit(s->products, index, &unit) & rounding_set_unit(s->rounder, index, parities);
}

/* a, s_0, s_1, ... With fewer than k of the s_i, the input is that much shorter. */
static nb_status load_key(spring *s, nb_bytes key)
{
  size_t units = key.size / sizeof(polynomial);
  if (key.size % sizeof(polynomial) || units < 2 || units > 1 + s->k) {
    return NB_BAD_CALL;
  }
  int valid = 1;
  for (size_t i = 0; i < units; i++) {
    valid &= load_unit(s, i, key.data + i * sizeof(polynomial));
  }
  s->input_bits = units - 1;
  NB_PUBLIC(&valid, sizeof valid, "whether the key is valid");
  return valid ? NB_OK : NB_REJECTED;
}

static nb_status take_key(spring *s, nb_bytes key)
{
#ifdef SPRING_SHORT_KEYS
  if (s->key_schedule != FULL) {
    s->input_bits = s->k;
    return expand_key(s->products, s->key_schedule, key, s->k, &s->spent);
  }
#endif
  return load_key(s, key);
}

static nb_status setup(void *state, const nb_call *call)
{
  spring *s = state;
  nb_status status = call->inputs == 1 ? take_key(s, call->in[0]) : NB_BAD_CALL;
  if (status != NB_OK) {
    s->input_bits = 0;
  }
  start(s, s->spent, 0); /* without a key, this only stops the stream */
  return status;
}

/* In: the counter and the IV. */
static nb_status seek(void *state, const nb_call *call)
{
  if (!takes_integers(call, 2)) {
    return NB_BAD_CALL;
  }
  return start(state, nb_load64(call->in[0].data), nb_load64(call->in[1].data));
}

static void refill(spring *s)
{
  size_t most = BATCH - (size_t)s->next % BATCH, count = s->end - s->next < most ? (size_t)(s->end - s->next) : most;
  s->used = 0;
  s->size = round_blocks(s->rounder, s->ready, s->products, (uint64_t)s->next, count);
  s->next += count;
  if (s->next == s->end) {
    size_t bits = round_rest(s->rounder, s->ready + s->size);
    s->size += bits / 8;
    s->spare_bits = bits % 8;
  }
}

/* Gives fewer than `size` bytes only when the counter has run out. */
static size_t take(spring *s, uint8_t *out, size_t size)
{
  size_t done = 0;
  while (done < size && (s->used < s->size || s->next < s->end)) {
    if (s->used == s->size) {
      refill(s);
    }
    size_t step = size - done < s->size - s->used ? size - done : s->size - s->used;
    memcpy(out + done, s->ready + s->used, step);
    s->used += step;
    done += step;
  }
  return done;
}

static nb_status stream(void *state, const nb_call *call)
{
  return take(state, call->out, call->out_size) == call->out_size ? NB_OK : NB_REJECTED;
}

/* In: the first counter, the IV and a number of blocks. Out: all their output, padded with zeros to what it would be
 * with no rejection, and then its length in bits. It leaves no stream. */
static nb_status blocks(void *state, const nb_call *call)
{
  spring *s = state;
  if (!takes_integers(call, 3)) {
    return NB_BAD_CALL;
  }
  uint64_t count = nb_load64(call->in[2].data);
  if (call->out_size != (bits128)count * s->block_bytes + sizeof(uint64_t)) {
    return NB_BAD_CALL;
  }
  if (start(s, nb_load64(call->in[0].data), nb_load64(call->in[1].data)) != NB_OK || count > s->end - s->next) {
    stop(s);
    return NB_REJECTED;
  }
  s->end = s->next + count;
  memset(call->out, 0, call->out_size);
  size_t size = take(s, call->out, call->out_size);
  if (s->spare_bits) {
    call->out[size] = s->ready[s->size];
  }
  nb_store64(call->out + count * s->block_bytes, 8 * size + s->spare_bits);
  return NB_OK;
}

static uint64_t counter_of(uint64_t code)
{
  for (unsigned shift = 1; shift < COUNTER_BITS; shift *= 2) {
    code ^= code >> shift;
  }
  return code;
}

/* In: x, as 16 bytes. */
static nb_status evaluate(void *state, const nb_call *call)
{
  const spring *s = state;
  bits128 x;
  if (call->inputs != 1 || call->in[0].size != sizeof x || call->out_size != s->prf_bytes) {
    return NB_BAD_CALL;
  }
  memcpy(&x, call->in[0].data, sizeof x);
  if (!is_input(s, x) || counter_of((uint64_t)x) < s->spent) {
    return NB_REJECTED;
  }
  polynomial product;
  ring_product(s->products, &product, x);
  round_prf(s->rounder, call->out, &product, x);
  return NB_OK;
}

static void *open_spring(const nb_setup *given)
{
  spring *s = nb_alloc(sizeof *s);
  s->products = ring_open();
  s->rounder = rounding_open(given);
  s->k = nb_integer(given, "k");
  s->modulus = nb_integer(given, "modulus");
  s->block_bytes = nb_integer(given, "block_bytes");
  s->prf_bytes = nb_integer(given, "prf_bytes");
#ifdef SPRING_SHORT_KEYS
  s->key_schedule = schedule_named(nb_text(given, "schedule"));
#endif
  return s;
}

static void close_spring(void *state)
{
  spring *s = state;
  free(s->products);
  free(s->rounder);
  free(s);
}

NB_IMPLEMENTATION(open_spring, close_spring, {"setup", setup}, {"seek", seek}, {"stream", stream}, {"blocks", blocks},
                  {"evaluate", evaluate})
