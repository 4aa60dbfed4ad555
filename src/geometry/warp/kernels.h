/* The kernels of warping, and their arguments. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_H
#define PXP_GEOMETRY_WARP_KERNELS_H

#include "geometry/precision.h"
#include "pixelpair/warp.h"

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

typedef struct pxp_warp_backward_args {
    pxp_sampling from;
    pxp_image warped_gradient, image_gradient, flow_gradient;
    size_t sums;    /* an int64 plane for each channel of the image */
    size_t largest; /* an int32: see kernels/scatter.h */
} pxp_warp_backward_args;

PXP_END_ARGS

/* The layouts of the image that have kernels of their own: a name, the type, the channels taken
 * at once, and whether those are interleaved. One at a time serves any number of planes. The first
 * layout that suits is used. */
#define PXP_WARP_LAYOUTS(X)                \
    X(three_planes, PXP_FLOAT32, 3, false) \
    X(singles, PXP_FLOAT32, 1, true)       \
    X(planes, PXP_FLOAT32, 1, false)       \
    X(pairs, PXP_FLOAT32, 2, true)         \
    X(triples, PXP_FLOAT32, 3, true)       \
    X(quads, PXP_FLOAT32, 4, true)         \
    X(byte_singles, PXP_UINT8, 1, true)    \
    X(byte_planes, PXP_UINT8, 1, false)    \
    X(byte_triples, PXP_UINT8, 3, true)    \
    X(byte_quads, PXP_UINT8, 4, true)

/* Whether the image can be read with packed access, in a layout described like those. */
bool pxp_sampling_has_layout(const pxp_sampling *from, pxp_type type, int channels,
                             bool interleaved);

#define PXP_DECLARE_WARP(name, ...) extern const pxp_kernel pxp_warp_##name##_kernel;
PXP_WARP_LAYOUTS(PXP_DECLARE_WARP)
extern const pxp_kernel pxp_warp_plane_slopes_kernel;

PXP_DECLARE_REAL_KERNELS(warp_any)
PXP_DECLARE_REAL_KERNELS(warp_slopes)
PXP_DECLARE_REAL_KERNELS(clear_scatter)
PXP_DECLARE_REAL_KERNELS(measure_scatter)
PXP_DECLARE_REAL_KERNELS(scatter_gradient)
PXP_DECLARE_REAL_KERNELS(finish_scatter)

#endif
