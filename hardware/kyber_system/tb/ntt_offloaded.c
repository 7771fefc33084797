/* The paper's first FPGA system: `ref` as it is, but for its two transforms, which go to kyber_ntt. */
#include "kyber/ref/ref.h"
#include "system.h"

enum { FORWARD, INVERSE };

static void offload(poly *f, uint32_t command)
{
  struct {
    uint32_t command;
    uint16_t at[N];
  } frame = {.command = command};
  for (size_t i = 0; i < N; i++) {
    frame.at[i] = (uint16_t)residue(f->at[i]);
  }
  core_exchange(&frame, sizeof frame, f->at, sizeof f->at);
}

/* `ref` wants its inverse times 2^16, which makes up for the Montgomery products before it. */
#define poly_ntt(f, table) ((void)(table), offload(f, FORWARD))
#define poly_intt(f, table) ((void)(table), offload(f, INVERSE), poly_to_montgomery(f))
#include "kyber/ref/kem.c" /* NOLINT(bugprone-suspicious-include) */

void system_encaps(uint8_t *key, uint8_t *c, const uint8_t *ek, const uint8_t *m)
{
  const kem_parameters p = {.k = 3, .eta1 = 2, .eta2 = 2, .du = 10, .dv = 4, .ek_bytes = EK_BYTES, .c_bytes = C_BYTES};
  kem *self = kem_open(&p);
  if (!kem_encaps(self, key, c, ek, m)) {
    abort();
  }
  free(self);
}
