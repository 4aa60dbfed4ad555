/* What a raw camera sees, and the choice of the rectified camera. */
#ifndef PXP_GEOMETRY_RIG_VIEW_H
#define PXP_GEOMETRY_RIG_VIEW_H

#include "geometry/camera/kernels.h"
#include "pixelpair/calibration.h"

/* The homography from a distorted ray to a pixel: the sensor's tilt, then the camera matrix. */
pxp_matrix pxp_sensor_matrix(const pxp_raw_camera *camera);

/* Sets the intrinsics of a raw calibration that has a size. */
pxp_status pxp_choose_view(pxp_calibration *calibration, pxp_error *error);

#endif
