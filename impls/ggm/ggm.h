/* What the parts of the GGM PRF share. Plain LWR is module-LWR with d = 1.
 *
 * tree.c walks the tree, format.c moves bits, and expand.c makes A. The implementations differ only in the file that
 * multiplies by A. No branch or address depends on the key or on a secret; they do depend on the input x. */
#ifndef GGM_H
#define GGM_H

#include "noisebench.h"

enum {
  GGM_LOG_Q = 16,
  GGM_INPUT_BITS = 128,
  GGM_KEY_BYTES = 128,
  GGM_RHO_BYTES = 32,
  GGM_MAX_BATCH = 64,
  GGM_PADDING = 32 /* secrets and products are padded to a multiple of this many coefficients, a cache line */
};

typedef struct {
  size_t d, m, n, log_b, log_p, log_omega;
  int zero_free;         /* the secret lies in -B/2..B/2 without 0, and not in -B/2..B/2 - 1 */
  int authors_layout;    /* the order of bits of the published code, for its one parameter set */
  size_t secret_stride;  /* n d, padded; the padding may hold anything */
  size_t product_stride; /* m d, padded */
  size_t block_bytes;
} ggm_shape;

static inline size_t ggm_round_up(size_t value, size_t step)
{
  return (value + step - 1) / step * step;
}

static inline size_t ggm_min(size_t a, size_t b)
{
  return a < b ? a : b;
}

/* The matrix A, in whatever form its product needs. It starts as zero. */
typedef struct ggm_matrix ggm_matrix;

/* The most leaves that counter mode takes at once, and the most secrets in a call of ggm_multiply. */
extern const size_t ggm_batch;

ggm_matrix *ggm_matrix_open(const ggm_shape *shape);
void ggm_matrix_close(ggm_matrix *a);

/* `row` has n d coefficients, and then zeros up to secret_stride. */
void ggm_set_row(ggm_matrix *a, size_t i, const uint16_t *row);

typedef struct {
  size_t first, end;
} ggm_rows;

/* The rows wanted[k] of A s, for each of `count` secrets. Row i for secret k goes to
 * t + k product_stride + i d, and the rest of that product may be overwritten. All arrays are aligned to 64 bytes,
 * and have room for ggm_batch secrets or products. Unless it is alone, a secret must lie in its range. */
void ggm_multiply(ggm_matrix *a, uint16_t *t, const int16_t *secrets, const ggm_rows *wanted, size_t count);

/* The paper's set-up phase. */
void ggm_expand(ggm_matrix *a, const ggm_shape *shape, const uint8_t rho[GGM_RHO_BYTES]);

/* The size of the `scratch` that the next functions take. */
size_t ggm_scratch_bytes(const ggm_shape *shape);

/* Reformat(Random(key)). */
void ggm_root_secret(const ggm_shape *shape, int16_t *s, const uint8_t key[GGM_KEY_BYTES], uint8_t *scratch);

/* The rows of A s that hold the secrets of `count` children, from child c on. */
ggm_rows ggm_child_rows(const ggm_shape *shape, size_t c, size_t count);

/* Rounds child c's rows of t = A s, and reformats them. */
void ggm_child_secret(const ggm_shape *shape, int16_t *s, const uint16_t *t, size_t c, uint8_t *scratch);

/* Rounds all of t = A s, and writes exactly block_bytes bytes. */
void ggm_pack_block(const ggm_shape *shape, uint8_t *out, const uint16_t *t, uint8_t *scratch);

#endif
