/* What joins a host's C code to the simulated core. */
#ifndef KYBER_SYSTEM_H
#define KYBER_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Kyber-768. */
enum { EK_BYTES = 1184, M_BYTES = 32, KEY_BYTES = 32, C_BYTES = 1088 };

/* Sends one frame of 32-bit words, and waits for the answer. Ends the program unless that has exactly this size. */
void core_exchange(const void *frame, size_t frame_bytes, void *answer, size_t answer_bytes);

/* Each system defines this. */
void system_encaps(uint8_t *key, uint8_t *c, const uint8_t *ek, const uint8_t *m);

#ifdef __cplusplus
}
#endif

#endif
