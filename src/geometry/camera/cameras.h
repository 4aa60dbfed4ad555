/* Checking the caller's cameras, and planning the stage that prepares them. */
#ifndef PXP_GEOMETRY_CAMERA_CAMERAS_H
#define PXP_GEOMETRY_CAMERA_CAMERAS_H

#include "geometry/call.h"
#include "geometry/camera/kernels.h"

/* Adds the cameras of a batch like `size` to a call. Without `with_pose`, the caller's pose is not
 * looked at, and the cameras stand still. */
pxp_status pxp_call_read_cameras(pxp_call *call, const pxp_cameras *cameras, bool with_pose,
                                 bool normalized_intrinsics, const pxp_image *size,
                                 pxp_cameras_args *args, pxp_error *error);

/* Adds an output of one parameter for each sample, if it is wanted. */
pxp_status pxp_call_write_parameter(pxp_call *call, const char *name, const pxp_image *output,
                                    int rows, int columns, int count, pxp_image *view,
                                    pxp_error *error);

/* Returns the offset of the pxp_view_pair in the scratch. */
size_t pxp_plan_cameras(pxp_plan *plan, pxp_cameras_args *args);

const pxp_image *pxp_parameter_of(const pxp_cameras *cameras, pxp_parameter_kind kind);

#endif
