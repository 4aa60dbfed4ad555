/* The kernels that turn the caller's images into pyramids, and their arguments. */
#ifndef PXP_IMAGE_KERNELS_H
#define PXP_IMAGE_KERNELS_H

#include "pixelpair/image.h"
#include "pixelpair/settings.h"
#include "runtime/kernel.h"

PXP_BEGIN_ARGS

/* One level of two frames' pyramids: a float plane per channel, on a scale of 0 to 255. The edge
 * pixels repeat for at least `pad` pixels on each side, so that kernels read without clamping. */
typedef struct pxp_level {
    int width, height, channels, pad;
    int rows;                 /* with the padding; a multiple of PXP_STRIP_ROWS */
    int stride;               /* floats from row to row; a multiple of 8 */
    ptrdiff_t channel_stride; /* floats from plane to plane */
    pxp_place frames[2];
} pxp_level;

enum {
    PXP_STRIP_ROWS = 4, /* for one site, in the stages that read the caller's images */
    PXP_RANGE_SITES = 32,
    PXP_RANGE_PARTS = 8, /* of each subset, sampled side by side */
    PXP_RANGE_SUBSETS = PXP_RANGE_SITES * PXP_LANES
};

typedef struct pxp_range_args {
    pxp_image frames[2];
    size_t extremes; /* for each part: each subset's least sample, then its greatest, negated */
    size_t range;    /* a pxp_range */
} pxp_range_args;

/* The caller's frames, and the values that mean black and white. */
typedef struct pxp_source {
    pxp_image frames[2];
    pxp_range range;    /* two zeros mean the one at `found_range` */
    size_t found_range; /* in the scratch */
} pxp_source;

/* The rows of the grid run through the padded rows of the first frame, then of the second. */
typedef struct pxp_import_args {
    pxp_source from;
    pxp_level to;
} pxp_import_args;

/* Likewise, with no padding. */
typedef struct pxp_grey_args {
    pxp_source from;
    pxp_image to[2];
} pxp_grey_args;

typedef struct pxp_copy_args {
    pxp_image from, to;
} pxp_copy_args;

typedef struct pxp_halve_args {
    pxp_level from, to;
} pxp_halve_args;

PXP_END_ARGS

extern const pxp_kernel pxp_sample_extremes_kernel, pxp_merge_extremes_kernel,
    pxp_choose_range_kernel;
extern const pxp_kernel pxp_import_pixels_kernel, pxp_halve_bytes_kernel, pxp_halve_level_kernel;

extern const pxp_kernel pxp_import_grey_bytes_kernel, pxp_copy_to_floats_kernel;

#endif
