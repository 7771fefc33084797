/* A times a batch of secrets by Winograd's inner product, whose cost does not depend on log B. */
#ifndef GGM_PANELS_H
#define GGM_PANELS_H

#include "ggm.h"

typedef struct panels panels;

panels *panels_open(const ggm_shape *shape);
void panels_close(panels *a); /* NULL is allowed */
void panels_set_row(panels *a, size_t i, const uint16_t *row);
void panels_multiply(const panels *a, uint16_t *t, const int16_t *secrets, ggm_rows rows, size_t count);

#endif
