#define PXP_REAL_IS_DOUBLE
#include "geometry/camera/kernels/chain.h"
#include "geometry/camera/kernels/entries.h"
#include "geometry/camera/kernels/prepare.h"

PXP_KERNEL(prepare_cameras, pxp_cameras_args, 200)
PXP_KERNEL(gather_row_sums, pxp_camera_gradients_args, 200)
PXP_KERNEL(camera_gradients, pxp_camera_gradients_args, 500)
