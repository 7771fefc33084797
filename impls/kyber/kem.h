/* What `ref` and `fast` each provide, and what they share. ROUND3 is 1 for Kyber and 0 for ML-KEM.
 * Algorithms are numbered as in FIPS 203. */
#ifndef KYBER_KEM_H
#define KYBER_KEM_H

#include "calls.h"
#include "keccak.h"

enum {
  N = 256,
  Q = 3329,
  ZETA = 17,                    /* of order 256 modulo q */
  MONTGOMERY_R = (1 << 16) % Q, /* Montgomery's radix */
  Q_INVERSE = -3327,            /* modulo 2^16 */
};
_Static_assert((uint16_t)(Q * Q_INVERSE) == 1, "Q_INVERSE");

#define PACKED_BYTES(bits) ((size_t)N / 8 * (bits)) /* of a polynomial */
#define POLY_BYTES PACKED_BYTES(12)

typedef struct {
  _Alignas(32) int16_t at[N];
} poly;

/* Parameters, constant tables and scratch space. Nothing about a key is used again in a later call. */
typedef struct kem kem;

kem *kem_open(const kem_parameters *p); /* for free() */
void kem_keygen(kem *self, uint8_t *ek, uint8_t *dk, const uint8_t *d, const uint8_t *z);
/* False if ek fails the modulus check (Section 7.2). */
bool kem_encaps(kem *self, uint8_t *key, uint8_t *c, const uint8_t *ek, const uint8_t *m);
/* False if dk fails the hash check (Section 7.3). */
bool kem_decaps(kem *self, uint8_t *key, const uint8_t *dk, const uint8_t *c);
/* The transforms as the KEM runs them: |in| < q, out is not reduced, and the inverse also multiplies by 2^16. */
void kem_ntt(const kem *self, poly *out, const poly *in);
void kem_intt(const kem *self, poly *out, const poly *in);

/* x / q for x < 2^26, by a product: a compiler may turn the operator into a division, whose time depends on x. The
 * reciprocal is too large by less than 2^-38, which adds less than 2^-12 < 1/q. */
static inline uint32_t quotient(uint32_t x)
{
  const uint64_t reciprocal = ((uint64_t)1 << 38) / Q + 1;
  return (uint32_t)(x * reciprocal >> 38);
}

/* x mod q, from 0 to q - 1, for |x| < 2^24. */
static inline int residue(int x)
{
  uint32_t positive = (uint32_t)(x + (Q << 13));
  return (int)(positive - quotient(positive) * Q);
}

/* For tables: scale zeta^exponent mod q, from -q/2 to q/2. The exponent may be negative. */
static inline int16_t scaled_root(int scale, int exponent)
{
  int value = residue(scale);
  for (int i = 0; i < (exponent & (N - 1)); i++) {
    value = residue(value * ZETA);
  }
  return (int16_t)(value > Q / 2 ? value - Q : value);
}

static inline int reverse7(int index)
{
  int reversed = 0;
  for (int bit = 0; bit < 7; bit++) {
    reversed |= (index >> bit & 1) << (6 - bit);
  }
  return reversed;
}

/* The 1/128 of the inverse transform, since 128 * 26 = -1 mod q, times 2^16 twice: for the Montgomery product that
 * applies it, and for the one that made the transform's input. */
#define INVERSE_SCALE (-(Q / 128) * (MONTGOMERY_R * MONTGOMERY_R % Q))

/* (rho, sigma) = G(d || k). Round 3 leaves out k. */
static inline void hash_key_seed(uint8_t seeds[2 * SEED_BYTES], const uint8_t *d, size_t k)
{
  uint8_t input[SEED_BYTES + 1];
  memcpy(input, d, SEED_BYTES);
  input[SEED_BYTES] = (uint8_t)k;
  sha3_512(seeds, input, ROUND3 ? SEED_BYTES : sizeof input);
  NB_PUBLIC(seeds, SEED_BYTES, "rho, the seed of the matrix, which is part of the public key");
}

/* Round 3's last step: key = KDF(key || H(c)). */
static inline void hash_shared_key(uint8_t *key, const uint8_t *c_hash)
{
  uint8_t input[2 * SEED_BYTES];
  memcpy(input, key, SEED_BYTES);
  memcpy(input + SEED_BYTES, c_hash, SEED_BYTES);
  shake256(key, SEED_BYTES, input, sizeof input);
}

/* Implicit rejection, with no branch: key = accepted if the two ciphertexts are equal, and else rejected. */
static inline void select_key(uint8_t *key, const uint8_t *accepted, const uint8_t *rejected, const uint8_t *c,
                              const uint8_t *again, size_t c_bytes)
{
  uint64_t difference = 0;
  for (size_t i = 0; i < c_bytes; i += 8) {
    difference |= nb_load64(c + i) ^ nb_load64(again + i);
  }
  uint64_t differs = nb_opaque(-((difference | -nb_opaque(difference)) >> 63));
  for (size_t i = 0; i < SEED_BYTES; i += 8) {
    nb_store64(key + i, (nb_load64(accepted + i) & ~differs) | (nb_load64(rejected + i) & differs));
  }
}

#endif
