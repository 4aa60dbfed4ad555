/* Bilinear warping: warped(p) = image(p + flow(p)), where pixel centres are integers. Warping the
 * second frame by the flow from the first gives a picture of the first. */
#ifndef PIXELPAIR_WARP_H
#define PIXELPAIR_WARP_H

#include "pixelpair/geometry.h"
#include "pixelpair/settings.h"

typedef enum pxp_border {
    PXP_BORDER_CLAMP,   /* the edge pixels repeat */
    PXP_BORDER_CONSTANT /* every pixel outside has `border_value` */
} pxp_border;

/* What the vectors of `flow` hold. */
typedef enum pxp_warp_vectors {
    PXP_WARP_FLOW,            /* offsets in pixels */
    PXP_WARP_NORMALIZED_FLOW, /* offsets in widths and heights of the image */
    PXP_WARP_POSITIONS        /* places in the image, in pixels; the image may have any size */
} pxp_warp_vectors;

/* The defaults are all zero. */
typedef struct pxp_warp_options {
    pxp_border border;
    float border_value; /* within the range of the image's type */
    pxp_warp_vectors vectors;
} pxp_warp_options;

PXP_API pxp_warp_options pxp_warp_defaults(void);

/* Describes every field of pxp_warp_options. */
PXP_API const pxp_setting *pxp_warp_settings(void);

/* `image` has any type and any number of channels. `flow` has two channels of float32, or of
 * float64 if the image has. `warped` has the image's type and channels and the flow's size;
 * integers are rounded to nearest. A pixel of weight zero does not count, even if it is NaN.
 *
 * `valid` is NULL or a mask of the samples that lie within the image's pixel centres. Where a
 * vector is not finite the result is NaN, or `border_value` for integers or if there is a mask.
 * NULL options mean the defaults. */
PXP_API pxp_status pxp_warp(pxp_geometry *geometry, const pxp_image *image, const pxp_image *flow,
                            const pxp_warp_options *options, const pxp_image *warped,
                            const pxp_image *valid, pxp_error *error);

/* Takes the gradient of a loss with respect to `warped` back to the image, the flow or both; either
 * may be NULL. Each gradient has the shape of what it belongs to, and all have the image's type,
 * which is float32 or float64. A pixel whose vector is not finite passes nothing on.
 *
 * The image's gradient is summed in fixed point, so it is the same on every run. One unit is the
 * number of pixels times the largest incoming value of that image, over 2^60 or more. If an
 * incoming value is not finite, all of that image's gradient is NaN. */
PXP_API pxp_status pxp_warp_backward(pxp_geometry *geometry, const pxp_image *image,
                                     const pxp_image *flow, const pxp_warp_options *options,
                                     const pxp_image *warped_gradient,
                                     const pxp_image *image_gradient,
                                     const pxp_image *flow_gradient, pxp_error *error);

#endif
