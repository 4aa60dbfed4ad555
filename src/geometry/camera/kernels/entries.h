/* The entries that both precisions have. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_ENTRIES_H
#define PXP_GEOMETRY_CAMERA_KERNELS_ENTRIES_H

#include "geometry/camera/kernels/backward.h"
#include "geometry/camera/kernels/project.h"
#include "geometry/camera/kernels/triangulate.h"
#include "runtime/entry.h"

PXP_REAL_KERNEL(PXP_EARLY_KERNEL, project_depth, pxp_depth_args, 20)
PXP_REAL_KERNEL(PXP_KERNEL, triangulate, pxp_depth_args, 40)
PXP_REAL_KERNEL(PXP_KERNEL, project_backward, pxp_depth_backward_args, 300)

#endif
