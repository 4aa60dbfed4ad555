/* How the camera moved between two frames, and what moved by itself.
 *
 * The conventions are those of camera.h, with its default options. Depth is one channel of float32,
 * unknown where it is not positive and finite. Flow is two channels of float32, in pixels. */
#ifndef PIXELPAIR_SCENE_H
#define PIXELPAIR_SCENE_H

#include "pixelpair/camera.h"
#include "pixelpair/flow.h"

typedef struct pxp_scene_options {
    /* A vector disagrees with the rigid flow if the two are further apart than the hypotenuse of
     * `threshold` pixels and `relative_threshold` times the rigid flow's length. Defaults: 1 and
     * 0.05. */
    float threshold, relative_threshold;
    /* A point that lands on a depth further than this share from where it would be if still counts
     * as hidden, and has no scene flow. Default: 0.2. */
    float max_depth_change;
    /* Whether scene flow is X2 - X1, each in its own camera's frame. By default it is the point's
     * own motion in the first camera's frame, R^T (X2 - t) - X1, which is zero if it is still. */
    bool relative_to_camera;
} pxp_scene_options;

PXP_API pxp_scene_options pxp_scene_defaults(void);

/* Describes every field of pxp_scene_options. */
PXP_API const pxp_setting *pxp_scene_settings(void);

/* Each is one channel of float32 or float64, with the count of the batch. One that is left zeroed
 * is not computed. */
typedef struct pxp_pose {
    pxp_image rotation;    /* 3x3 */
    pxp_image translation; /* a row of 3, in the unit of the depth */
    pxp_image inliers;     /* 1x1: the share of the sampled vectors that agree with the pose */
} pxp_pose;

/* Fits the pose that explains the most of the flow, from up to 4096 pixels spread over the image.
 * Only the intrinsics of `cameras` are read. `mask` is NULL, or not zero at the pixels to use.
 *
 * With fewer than six usable pixels, or invalid intrinsics on the device, the pose is NaN and has
 * no inliers. NULL options mean the defaults. */
PXP_API pxp_status pxp_fit_pose(pxp_geometry *geometry, const pxp_image *flow,
                                const pxp_image *depth, const pxp_image *mask,
                                const pxp_cameras *cameras, const pxp_scene_options *options,
                                const pxp_pose *pose, pxp_error *error);

/* Two frames, as pxp_flow_compute takes them, and the depth that each of them sees. */
typedef struct pxp_scene {
    pxp_image first, second;
    pxp_image depth, second_depth; /* the second is needed only for scene flow */
} pxp_scene;

/* Compares the measured flow with the rigid flow, which pxp_depth_to_flow predicts. `residual` is
 * the first less the second. `moving` is a mask, which is 0 where the depth is unknown. Either may
 * be NULL.
 *
 * The frames may both be zeroed, but with them errors of the flow are rarely taken for motion. */
PXP_API pxp_status pxp_find_moving(pxp_geometry *geometry, const pxp_scene *scene,
                                   const pxp_image *flow, const pxp_image *rigid_flow,
                                   const pxp_scene_options *options, const pxp_image *residual,
                                   const pxp_image *moving, pxp_error *error);

/* The motion in space of each pixel of the first frame, as three channels of float32. It is NaN
 * where either depth is unknown, and where the point leaves the picture or is hidden. */
PXP_API pxp_status pxp_scene_flow(pxp_geometry *geometry, const pxp_image *flow,
                                  const pxp_image *depth, const pxp_image *second_depth,
                                  const pxp_cameras *cameras, const pxp_scene_options *options,
                                  const pxp_image *scene_flow, pxp_error *error);

typedef struct pxp_scene_results {
    pxp_image flow, rigid_flow;
    pxp_pose pose; /* with its rotation and translation */
    /* One of these that is left zeroed is not computed. */
    pxp_image residual, moving, scene_flow;
} pxp_scene_results;

/* All the steps in turn, starting with the flow, whose `hint` may be NULL. The estimator has the
 * context of `geometry`, and gives full-size flow. Only the intrinsics of `cameras` are read.
 *
 * Where no pose can be fitted, what depends on it is NaN, and nothing moves. */
PXP_API pxp_status pxp_scene_compute(pxp_geometry *geometry, pxp_flow *estimator,
                                     const pxp_scene *scene, const pxp_image *hint,
                                     const pxp_cameras *cameras, const pxp_scene_options *options,
                                     const pxp_scene_results *results, pxp_error *error);

#endif
