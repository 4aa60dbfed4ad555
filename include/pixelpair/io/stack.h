/* One .npy of shape (N, H, W[, C]), written an image at a time when N is not known in advance. */
#ifndef PIXELPAIR_IO_STACK_H
#define PIXELPAIR_IO_STACK_H

#include "pixelpair/io/files.h"

#include <stdint.h>

/* Set `stream`, to an empty file that can seek, and `options`; zero the rest. */
typedef struct pxp_stack {
    FILE *stream;
    pxp_write_options options;
    pxp_image shape; /* of the first image, without data */
    int64_t count;
} pxp_stack;

/* All the images have one size, type and format. After each, the file is a whole .npy. */
PXP_API pxp_status pxp_stack_append(pxp_stack *stack, const pxp_image *image, pxp_error *error);

#endif
