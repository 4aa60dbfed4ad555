/* From depth and camera motion to flow, and back.
 *
 * Cameras look along +z, with x to the right and y down. Depth is z in the first camera, and a
 * pose maps that camera's points to the second's: X2 = R X1 + t. */
#ifndef PIXELPAIR_CAMERA_H
#define PIXELPAIR_CAMERA_H

#include "pixelpair/geometry.h"
#include "pixelpair/settings.h"

/* Each parameter is a small one-channel image of float32 or float64, whose size tells its form. Its
 * count is that of the batch, or 1 to serve the whole batch.
 *
 * A value that is not finite, a focal length or quaternion of zero, and a 3x3 matrix that is not of
 * its kind are errors in host memory. In device memory they make that sample invalid throughout.
 * A host parameter with a count of 1 travels with the call, so CUDA need not wait for it. */
typedef struct pxp_cameras {
    pxp_image intrinsics;        /* a row (fx, fy, cx, cy), or 3x3, which may have skew */
    pxp_image second_intrinsics; /* zeroed if they are the same */
    /* 3x3; a row (w, x, y, z) of any length; or a row of 3, along the axis and as long as the angle
     * in radians. */
    pxp_image rotation;
    pxp_image translation; /* a row of 3 */
} pxp_cameras;

/* Views of one camera and one row-major pose in host memory. The pose's pointers may be NULL. */
PXP_API pxp_cameras pxp_cameras_of(const double intrinsics[4], const double rotation[9],
                                   const double translation[3]);

typedef struct pxp_camera_options {
    bool inverse_depth;   /* maps hold 1 / depth, and 0 is a point at infinity; default: false */
    bool normalized_flow; /* flow is in widths and heights; default: false */
    /* The intrinsics are in widths and heights, from the image's corner; default: false, pixels
     * from the first pixel's centre. */
    bool normalized_intrinsics;
    /* pxp_flow_to_depth needs a vector this many pixels from the flow of a point at infinity;
     * default: 0.001. */
    float min_parallax;
} pxp_camera_options;

PXP_API pxp_camera_options pxp_camera_defaults(void);

/* Describes every field of pxp_camera_options. */
PXP_API const pxp_setting *pxp_camera_settings(void);

/* The flow of a still scene. `depth` is one channel of float32 or float64, and `flow` two channels
 * of the same type. NULL options mean the defaults.
 *
 * A pixel is invalid if its depth is not positive and finite, or its point lands behind the second
 * camera. Its flow is NaN if `valid` is NULL; otherwise it is zero, and `valid` is the mask. */
PXP_API pxp_status pxp_depth_to_flow(pxp_geometry *geometry, const pxp_image *depth,
                                     const pxp_cameras *cameras, const pxp_camera_options *options,
                                     const pxp_image *flow, const pxp_image *valid,
                                     pxp_error *error);

/* The depth whose flow is nearest to each vector. A pixel is invalid, in the same way, if it has no
 * parallax or its point would lie behind either camera. */
PXP_API pxp_status pxp_flow_to_depth(pxp_geometry *geometry, const pxp_image *flow,
                                     const pxp_cameras *cameras, const pxp_camera_options *options,
                                     const pxp_image *depth, const pxp_image *valid,
                                     pxp_error *error);

/* Takes the gradient of a loss with respect to the flow back to the depth and the cameras. What is
 * NULL or zeroed is not computed. Invalid pixels pass nothing on, whatever comes in.
 *
 * A parameter's gradient has its size and either precision, but always the count of the batch: sum
 * it for a parameter that the samples share. It is NaN for a sample whose cameras are invalid. */
PXP_API pxp_status pxp_depth_to_flow_backward(
    pxp_geometry *geometry, const pxp_image *depth, const pxp_cameras *cameras,
    const pxp_camera_options *options, const pxp_image *flow_gradient,
    const pxp_image *depth_gradient, const pxp_cameras *camera_gradients, pxp_error *error);

#endif
