/* From the left view's disparity to depth, points and normals in the rectified left camera's frame.
 *
 * `disparity` is one channel of float32, and `valid` is NULL or a mask. A pixel is NaN in every
 * result if it is 0 in the mask, if its disparity is not finite, or if that puts it at infinity or
 * behind the camera. One calibration serves a whole batch. */
#ifndef PIXELPAIR_DEPTH_H
#define PIXELPAIR_DEPTH_H

#include "pixelpair/calibration.h"

/* `depth` is one channel of float32: z, in the baseline's unit. */
PXP_API pxp_status pxp_disparity_to_depth(pxp_geometry *geometry, const pxp_image *disparity,
                                          const pxp_image *valid,
                                          const pxp_calibration *calibration,
                                          const pxp_image *depth, pxp_error *error);

/* `points` and `normals` are three channels of float32, and `normals` may be NULL. Normals have
 * unit length and face the camera.
 *
 * They come from `slopes`, the matcher's two channels of float32. If that is NULL, a slope is the
 * smaller step in disparity to the two neighbours on its axis, or zero if neither has a point. */
PXP_API pxp_status pxp_disparity_to_points(pxp_geometry *geometry, const pxp_image *disparity,
                                           const pxp_image *valid, const pxp_image *slopes,
                                           const pxp_calibration *calibration,
                                           const pxp_image *points, const pxp_image *normals,
                                           pxp_error *error);

#endif
