/* The kernels around the hardware engine, and their arguments. Its vectors are images of one
 * 32-bit word a pixel. */
#ifndef PXP_FLOW_NVOF_KERNELS_H
#define PXP_FLOW_NVOF_KERNELS_H

#include "flow/kernels.h"

enum {
    PXP_NVOF_STEPS_PER_PIXEL = 32
};

PXP_BEGIN_ARGS

typedef struct pxp_pack_args {
    pxp_hints hints;
    pxp_image to;
    int octaves; /* a pixel of `to` covers 2^octaves of the input */
    int direction;
} pxp_pack_args;

typedef struct pxp_unpack_args {
    pxp_image from;
    pxp_field to;
    float pixels_per_step;
    int padding;
} pxp_unpack_args;

PXP_END_ARGS

extern const pxp_kernel pxp_pack_hints_kernel, pxp_unpack_vectors_kernel;

#endif
