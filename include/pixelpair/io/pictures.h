/* Pictures of flow, maps and errors. Each is a new PXP_RGB uint8 image, black where the value is
 * unknown; free it with pxp_image_free. */
#ifndef PIXELPAIR_IO_PICTURES_H
#define PIXELPAIR_IO_PICTURES_H

#include "pixelpair/image.h"
#include "pixelpair/settings.h"

/* The least and greatest known value of a map, or length of a flow. Two zeros if none is known. */
PXP_API pxp_status pxp_known_range(const pxp_image *field, pxp_range *range, pxp_error *error);

/* Middlebury's colour wheel: white is still, the hue is the direction, and the colour is full at
 * `max_length` pixels and darkened beyond. 0 takes the longest vector. */
PXP_API pxp_status pxp_flow_picture(const pxp_image *flow, float max_length, pxp_image *picture,
                                    pxp_error *error);

/* denseflow's encoding: two new PXP_GRAY uint8 images, of x and of y, in which 0 is -bound, 255 is
 * +bound, and unknown is 128. Counts the pixels that were clipped. Free both even after a failure.
 */
PXP_API pxp_status pxp_flow_bounded(const pxp_image *flow, float bound, pxp_image planes[2],
                                    size_t *clipped, pxp_error *error);

/* From dark blue at the low end of `range` to pale yellow at the high end. Two zeros take the
 * map's own range. */
PXP_API pxp_status pxp_map_picture(const pxp_image *map, pxp_range range, pxp_image *picture,
                                   pxp_error *error);

/* The error of a flow or a map on a fixed logarithmic scale: blue at 3/16 px or less, white at
 * 3 px, and red at 48 px or more. */
PXP_API pxp_status pxp_error_picture(const pxp_image *estimate, const pxp_image *truth,
                                     pxp_image *picture, pxp_error *error);

#endif
