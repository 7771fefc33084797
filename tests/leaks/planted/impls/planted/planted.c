/* Each operation takes 32 secret bytes and a public integer. Results go to the state, so that they are not dropped. */
#include "noisebench.h"

enum { BYTES = 32, Q = 3329 };

typedef struct {
  uint16_t coefficients[8 * BYTES];
  uint8_t table[256], guess[BYTES];
  volatile uint64_t sink;
  volatile double real;
} state;

static void *open_planted(const nb_setup *setup)
{
  (void)setup;
  return nb_alloc(sizeof(state));
}

/* The repaired forms: a product for the division, a hidden mask, a division of public values, and a public value. */
static nb_status clean(void *opaque, const nb_call *call)
{
  state *s = opaque;
  const uint8_t *secret = call->in[0].data;
  s->sink = (((uint32_t)(secret[0] << 5) + Q / 2) * 80635 >> 28) & 1;
  for (size_t i = 0; i < 8 * BYTES; i++) {
    s->coefficients[i] = nb_opaque(-(uint64_t)(secret[i / 8] >> i % 8 & 1)) & (Q + 1) / 2;
  }
  s->sink = 1000 / nb_load64(call->in[1].data);
  uint8_t revealed = secret[1];
  NB_PUBLIC(&revealed, 1, "the second byte");
  s->sink = s->table[revealed];
  call->out[0] = secret[0] ^ 1;
  return NB_OK;
}

static nb_status branch(void *opaque, const nb_call *call)
{
  state *s = opaque;
  if (call->in[0].data[BYTES - 1] & 128) {
    s->sink = 1;
  }
  return NB_OK;
}

static nb_status lookup(void *opaque, const nb_call *call)
{
  state *s = opaque;
  s->sink = s->table[call->in[0].data[0]];
  return NB_OK;
}

static nb_status compare(void *opaque, const nb_call *call)
{
  state *s = opaque;
  s->sink = memcmp(s->guess, call->in[0].data, call->in[0].size) == 0;
  return NB_OK;
}

/* KyberSlash: the compression of a coefficient to one bit. */
static nb_status divide(void *opaque, const nb_call *call)
{
  state *s = opaque;
  s->sink = (((uint32_t)(call->in[0].data[0] << 5) + Q / 2) / Q) & 1;
  return NB_OK;
}

static nb_status divide_floats(void *opaque, const nb_call *call)
{
  state *s = opaque;
  s->real = call->in[0].data[0] / 3.0;
  return NB_OK;
}

/* Bits to 0 or 1665, by a mask that the compiler can see through. */
static nb_status expand(void *opaque, const nb_call *call)
{
  state *s = opaque;
  for (size_t i = 0; i < BYTES; i++) {
    for (unsigned j = 0; j < 8; j++) {
      int16_t mask = (int16_t)-(int16_t)(call->in[0].data[i] >> j & 1);
      s->coefficients[8 * i + j] = mask & (Q + 1) / 2;
    }
  }
  return NB_OK;
}

__attribute__((noinline)) static void shared_lookup(state *s, uint8_t index)
{
  s->sink = s->table[index];
}

/* One instruction leaks the declared byte, and then another byte. */
static nb_status declared(void *opaque, const nb_call *call)
{
  state *s = opaque;
  uint8_t known = call->in[0].data[0];
  NB_DECLARED_LEAK(&known, 1, "the first byte");
  if (known & 1) {
    s->sink = 1;
  }
  shared_lookup(s, known);
  shared_lookup(s, call->in[0].data[1]);
  return NB_OK;
}

static nb_status slow(void *opaque, const nb_call *call)
{
  state *s = opaque;
  for (size_t i = 0; i < 16 * (size_t)call->in[0].data[0]; i++) {
    s->sink += i;
  }
  return NB_OK;
}

static nb_status overrun(void *opaque, const nb_call *call)
{
  state *s = opaque;
  s->sink = call->in[0].data[BYTES];
  return NB_OK;
}

NB_IMPLEMENTATION(open_planted, free, {"clean", clean}, {"branch", branch}, {"lookup", lookup}, {"compare", compare},
                  {"divide", divide}, {"divide_floats", divide_floats}, {"expand", expand}, {"declared", declared},
                  {"slow", slow}, {"overrun", overrun})
