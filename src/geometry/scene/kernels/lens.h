/* What the kernels of a scene share: rays, poses in float32, and when a vector agrees. */
#ifndef PXP_GEOMETRY_SCENE_KERNELS_LENS_H
#define PXP_GEOMETRY_SCENE_KERNELS_LENS_H

#include "geometry/camera/kernels/algebra.h"
#include "geometry/kernels/rows.h"
#include "geometry/scene/kernels.h"

typedef struct lens {
    float center[2], per_pixel[2], skew;
} lens;

PXP_INLINE lens lens_of(const pxp_matrix *k) {
    const lens result = {{(float)k->at[0][2], (float)k->at[1][2]},
                         {1 / (float)k->at[0][0], 1 / (float)k->at[1][1]},
                         (float)k->at[0][1]};
    return result;
}

/* The point of a pixel at depth 1. */
PXP_INLINE void ray_of(const lens *camera, vfloat x, vfloat y, vfloat ray[2]) {
    ray[1] = (y - camera->center[1]) * camera->per_pixel[1];
    ray[0] = vf_fma(ray[1], vf_set(-camera->skew), x - camera->center[0]) * camera->per_pixel[0];
}

PXP_INLINE const pxp_view_pair *view_pair_at(pxp_site site, size_t offset) {
    return (const pxp_view_pair *)(site.scratch + offset);
}

PXP_INLINE bool view_pair_is_valid(const pxp_view_pair *pair) {
    return is_finite(pair->projection64[0][0]);
}

typedef struct narrow_pose {
    float rotation[3][3], translation[3];
} narrow_pose;

PXP_INLINE narrow_pose narrowed(const pxp_matrix *rotation, const double translation[3]) {
    narrow_pose pose;
    EACH_AXIS(i) {
        EACH_AXIS(j) pose.rotation[i][j] = (float)rotation->at[i][j];
        pose.translation[i] = (float)translation[i];
    }
    return pose;
}

/* One coordinate of R (ray, 1). */
PXP_INLINE vfloat turned_ray(const narrow_pose *pose, int axis, const vfloat ray[2]) {
    const float *row = pose->rotation[axis];
    return vf_fma(vf_set(row[0]), ray[0], vf_fma(vf_set(row[1]), ray[1], vf_set(row[2])));
}

PXP_INLINE vmask depth_is_known(vfloat depth) {
    return vf_above(depth, 0) & vf_is_finite(depth);
}

/* The squared distance from `vector` up to which another agrees with it. */
PXP_INLINE vfloat tolerance_of(const pxp_agreement *agreement, const vfloat vector[2]) {
    const float share = agreement->relative_threshold;
    return vf_square_sum(vector[0] * share, vector[1] * share) +
           agreement->threshold * agreement->threshold;
}

#endif
