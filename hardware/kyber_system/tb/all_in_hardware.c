/* The paper's second FPGA system: the host only moves bytes to and from kyber_encaps. */
#include <string.h>

#include "system.h"

void system_encaps(uint8_t *key, uint8_t *c, const uint8_t *ek, const uint8_t *m)
{
  uint8_t frame[EK_BYTES + M_BYTES], answer[C_BYTES + KEY_BYTES];
  memcpy(frame, ek, EK_BYTES);
  memcpy(frame + EK_BYTES, m, M_BYTES);
  core_exchange(frame, sizeof frame, answer, sizeof answer);
  memcpy(c, answer, C_BYTES);
  memcpy(key, answer + C_BYTES, KEY_BYTES);
}
