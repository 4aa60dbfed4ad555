/* The kernels that every flow engine uses, and their arguments. */
#ifndef PXP_FLOW_KERNELS_H
#define PXP_FLOW_KERNELS_H

#include "pixelpair/image.h"
#include "runtime/kernel.h"

PXP_BEGIN_ARGS

/* Float planes in the scratch, of which the first two are a dense flow's x and y in pixels of its
 * pyramid level. A row holds its even columns, then its odd ones, so that a colour of the
 * checkerboard is contiguous. At least two columns of zeros follow the image. */
typedef struct pxp_field {
    size_t offset;
    int width, height;
    int half;         /* floats in half a row; a multiple of 8 */
    int plane_stride; /* floats from plane to plane */
} pxp_field;

enum {
    PXP_UPSAMPLE_ROWS = 4 /* of the result, for one site */
};

typedef struct pxp_upsample_args {
    pxp_field from;
    pxp_image to;
    int octaves; /* the result has 2^octaves pixels to a pixel of the field */
    float gain;  /* on the vectors */
} pxp_upsample_args;

PXP_END_ARGS

extern const pxp_kernel pxp_upsample_flow_kernel;

#endif
