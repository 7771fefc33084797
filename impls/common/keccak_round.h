/* One round of Keccak-f[1600] (FIPS 202, Section 3.2), for any lane type that has C's bitwise operators. */
#ifndef NB_KECCAK_ROUND_H
#define NB_KECCAK_ROUND_H

#include <stdint.h>

#include "codegen.h"

#define KECCAK_ROUNDS 24
#define KECCAK_LANES 25 /* lane (x, y) is at x + 5 y */

/* Iota's constants (Algorithm 5) and rho's offsets (Table 2). The tests compare every function with hashlib. */
static const uint64_t keccak_iota[KECCAK_ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
static const int keccak_rho[5][5] = {
    {0, 1, 62, 28, 27}, {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39}, {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14}};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared */
#define KECCAK_EACH(i) _Pragma("GCC unroll 5") for (int i = 0; (i) < 5; (i)++)

/* Defines name(to, from, round), where to and from do not overlap. It makes one row of the result at a time, so that
 * few values are live. Unrolling makes every index and every count of `rotate` (0 to 63) a constant. */
#define KECCAK_DEFINE_ROUND(name, lane, rotate)                                                                        \
  NB_INLINE void name(lane to[KECCAK_LANES], const lane from[KECCAK_LANES], int round)                                 \
  {                                                                                                                    \
    lane parity[5], theta[5], row[5];                                                                                  \
    KECCAK_EACH(x)                                                                                                     \
    {                                                                                                                  \
      parity[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];                                  \
    }                                                                                                                  \
    KECCAK_EACH(x)                                                                                                     \
    {                                                                                                                  \
      theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);                                                 \
    }                                                                                                                  \
    KECCAK_EACH(y)                                                                                                     \
    {                                                                                                                  \
      KECCAK_EACH(x)                                                                                                   \
      {                                                                                                                \
        const int source = (x + 3 * y) % 5; /* pi takes lane (source, x) to (x, y) */                                  \
        row[x] = rotate(from[source + 5 * x] ^ theta[source], keccak_rho[x][source]);                                  \
      }                                                                                                                \
      KECCAK_EACH(x)                                                                                                   \
      {                                                                                                                \
        to[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);                                               \
      }                                                                                                                \
    }                                                                                                                  \
    to[0] ^= keccak_iota[round];                                                                                       \
  }

#endif
