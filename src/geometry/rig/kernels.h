/* The kernels that need a stereo rig's calibration, and their arguments. */
#ifndef PXP_GEOMETRY_RIG_KERNELS_H
#define PXP_GEOMETRY_RIG_KERNELS_H

#include "pixelpair/image.h"
#include "runtime/kernel.h"

enum {
    PXP_LENS_TERMS = 12 /* of the distortion, without the sensor's tilt */
};

PXP_BEGIN_ARGS

typedef struct pxp_rectify_args {
    pxp_image map;
    float to_ray[9]; /* from a rectified pixel to a ray of the raw camera */
    float lens[PXP_LENS_TERMS];
    float to_pixel[9]; /* from a distorted ray to a raw pixel */
} pxp_rectify_args;

/* `result` is the depth or the points. `valid`, `slopes` and `normals` may have no data. */
typedef struct pxp_reproject_args {
    pxp_image disparity, valid, slopes, result, normals;
    float focal[2], inverse_focal[2], center[2];
    float depth_scale; /* fx times the baseline */
    float disparity_offset;
} pxp_reproject_args;

PXP_END_ARGS

/* The packed ones take results that are interleaved, and disparities and masks with no gaps. */
extern const pxp_kernel pxp_rectification_map_kernel, pxp_packed_rectification_map_kernel;
extern const pxp_kernel pxp_disparity_depth_kernel, pxp_packed_disparity_depth_kernel;
extern const pxp_kernel pxp_disparity_points_kernel, pxp_packed_disparity_points_kernel;

#endif
