/* OpenCV's model of a lens, in either precision. A ray (x, y, 1), with r2 = x^2 + y^2, is bent to
 *
 *     x' = x g + 2 p1 x y + p2 (r2 + 2 x^2) + s1 r2 + s2 r2^2
 *     y' = y g + 2 p2 x y + p1 (r2 + 2 y^2) + s3 r2 + s4 r2^2
 *     g  = (1 + k1 r2 + k2 r2^2 + k3 r2^3) / (1 + k4 r2 + k5 r2^2 + k6 r2^3).
 *
 * The sensor's tilt and the camera matrix then make one homography from (x', y', 1) to a pixel. */
#ifndef PXP_GEOMETRY_RIG_KERNELS_LENS_H
#define PXP_GEOMETRY_RIG_KERNELS_LENS_H

#include "runtime/lanes/real.h"

enum {
    LENS_K1,
    LENS_K2,
    LENS_P1,
    LENS_P2,
    LENS_K3,
    LENS_K4,
    LENS_K5,
    LENS_K6,
    LENS_S1,
    LENS_S2,
    LENS_S3,
    LENS_S4,
    LENS_TILT_X,
    LENS_TILT_Y
};

/* 1 + a x + b x^2 + c x^3 */
PXP_INLINE vreal unit_cubic(vreal x, real a, real b, real c) {
    return vr_fma(x, vr_fma(x, vr_fma(x, vr_set(c), vr_set(b)), vr_set(a)), vr_set(1));
}

/* The tangential terms are 2 (p2 x + p1 y) (x, y) + r2 (p2, p1). */
PXP_INLINE void distort(const real *lens, vreal point[2]) {
    const vreal x = point[0], y = point[1], r2 = vr_fma(x, x, y * y);
    const vreal radial = unit_cubic(r2, lens[LENS_K1], lens[LENS_K2], lens[LENS_K3]) /
                         unit_cubic(r2, lens[LENS_K4], lens[LENS_K5], lens[LENS_K6]);
    const vreal gain =
        vr_fma(x, vr_set(2 * lens[LENS_P2]), vr_fma(y, vr_set(2 * lens[LENS_P1]), radial));
    const vreal shift_x = vr_fma(r2, vr_set(lens[LENS_S2]), vr_set(lens[LENS_S1] + lens[LENS_P2]));
    const vreal shift_y = vr_fma(r2, vr_set(lens[LENS_S4]), vr_set(lens[LENS_S3] + lens[LENS_P1]));
    point[0] = vr_fma(x, gain, r2 * shift_x);
    point[1] = vr_fma(y, gain, r2 * shift_y);
}

PXP_INLINE vreal homography_row(const real *row, const vreal point[2]) {
    return vr_fma(point[0], vr_set(row[0]), vr_fma(point[1], vr_set(row[1]), vr_set(row[2])));
}

/* Returns where the point stays in front of the camera. */
PXP_INLINE vmask apply_homography(const real *matrix, vreal point[2]) {
    const vreal z = homography_row(matrix + 6, point), scale = 1 / z;
    const vreal x = homography_row(matrix, point), y = homography_row(matrix + 3, point);
    point[0] = x * scale;
    point[1] = y * scale;
    return vr_is_positive(z);
}

#endif
