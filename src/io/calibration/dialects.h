/* What the entries of each kind of calibration file mean. */
#ifndef PXP_IO_CALIBRATION_DIALECTS_H
#define PXP_IO_CALIBRATION_DIALECTS_H

#include "io/calibration/entries.h"
#include "pixelpair/calibration.h"

pxp_status pxp_interpret_middlebury(const pxp_entries *entries, pxp_calibration *calibration,
                                    pxp_error *error);
pxp_status pxp_interpret_kitti(const pxp_entries *entries, pxp_calibration *calibration,
                               pxp_error *error);
pxp_status pxp_interpret_opencv(const pxp_entries *entries, pxp_calibration *calibration,
                                pxp_error *error);

/* Adds the images' size, if the file states it in any of the usual ways. */
pxp_status pxp_interpret_size(const pxp_entries *entries, pxp_calibration *calibration,
                              pxp_error *error);

#endif
