/* Reading stereo calibrations: Middlebury's calib.txt, KITTI's text and OpenCV's YAML. */
#ifndef PIXELPAIR_IO_CALIBRATION_H
#define PIXELPAIR_IO_CALIBRATION_H

#include "pixelpair/calibration.h"

/* The content tells the format. In a build without libyaml, YAML is PXP_ERROR_UNAVAILABLE. */
PXP_API pxp_status pxp_read_calibration(const char *path, pxp_calibration *calibration,
                                        pxp_error *error);

/* The same for a file in memory. */
PXP_API pxp_status pxp_decode_calibration(const void *bytes, size_t size,
                                          pxp_calibration *calibration, pxp_error *error);

#endif
