/* The kernels of warping, and their arguments. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_H
#define PXP_GEOMETRY_WARP_KERNELS_H

#include "pixelpair/warp.h"
#include "runtime/kernel.h"

PXP_BEGIN_ARGS

/* Where each pixel of the result comes from. */
typedef struct pxp_sampling {
    pxp_image image, flow;
    pxp_warp_options options;
    int channels;
} pxp_sampling;

typedef struct pxp_warp_args {
    pxp_sampling from;
    pxp_image warped, valid;
} pxp_warp_args;

PXP_END_ARGS

/* The layouts of the image that have kernels of their own: a name, the type, the channels taken
 * at once, and whether those are interleaved. The first that suits is used. */
#define PXP_WARP_LAYOUTS(X)                \
    X(three_planes, PXP_FLOAT32, 3, false) \
    X(planes, PXP_FLOAT32, 1, false)       \
    X(pairs, PXP_FLOAT32, 2, true)         \
    X(triples, PXP_FLOAT32, 3, true)       \
    X(quads, PXP_FLOAT32, 4, true)         \
    X(byte_planes, PXP_UINT8, 1, false)    \
    X(byte_triples, PXP_UINT8, 3, true)    \
    X(byte_quads, PXP_UINT8, 4, true)

#define PXP_DECLARE_WARP(name, ...) extern const pxp_kernel pxp_warp_##name##_kernel;
PXP_WARP_LAYOUTS(PXP_DECLARE_WARP)
extern const pxp_kernel pxp_warp_any_kernel, pxp_warp_any64_kernel;

#endif
