/* 3x3 matrices and rotations, in plain doubles.
 *
 * Every rotation becomes a matrix by way of a quaternion, which is divided by its length on the
 * way, so the matrix is orthonormal to rounding. An angle-axis vector is halved until a short
 * series in the squared angle is exact, and its quaternion is then squared as often. That needs no
 * root and no special case at zero, and gives the same bits everywhere. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_ALGEBRA_H
#define PXP_GEOMETRY_CAMERA_KERNELS_ALGEBRA_H

#include "geometry/camera/kernels.h"
#include "runtime/lanes.h"

#define EACH_AXIS(i) \
    PXP_UNROLL       \
    for (int(i) = 0; (i) < 3; (i)++)

PXP_INLINE bool is_finite(double value) {
    return fabs(value) < __builtin_huge_val();
}

PXP_INLINE double finite_or_nan(double value) {
    return is_finite(value) ? value : __builtin_nan("");
}

PXP_INLINE double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

PXP_INLINE void cross3(const double a[3], const double b[3], double product[3]) {
    EACH_AXIS(i) product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

PXP_INLINE pxp_matrix matrix_of(const double values[9]) {
    pxp_matrix matrix;
    EACH_AXIS(i) EACH_AXIS(j) matrix.at[i][j] = values[3 * i + j];
    return matrix;
}

PXP_INLINE pxp_matrix transposed(pxp_matrix a) {
    pxp_matrix result;
    EACH_AXIS(i) EACH_AXIS(j) result.at[i][j] = a.at[j][i];
    return result;
}

PXP_INLINE pxp_matrix multiplied(pxp_matrix a, pxp_matrix b) {
    const pxp_matrix columns = transposed(b);
    pxp_matrix product;
    EACH_AXIS(i) EACH_AXIS(j) product.at[i][j] = dot3(a.at[i], columns.at[j]);
    return product;
}

PXP_INLINE pxp_matrix inverse_intrinsics(pxp_matrix k) {
    const double x = 1 / k.at[0][0], y = 1 / k.at[1][1], skew = -k.at[0][1] * x * y;
    const pxp_matrix inverse = {
        {{x, skew, -k.at[0][2] * x - skew * k.at[1][2]}, {0, y, -k.at[1][2] * y}, {0, 0, 1}}};
    return inverse;
}

PXP_INLINE double squared_length4(const double q[4]) {
    return q[0] * q[0] + dot3(q + 1, q + 1);
}

PXP_INLINE pxp_matrix quaternion_matrix(const double q[4]) {
    const double w = q[0], x = q[1], y = q[2], z = q[3], s = 2 / squared_length4(q);
    const pxp_matrix matrix = {
        {{1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)},
         {s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)},
         {s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)}}};
    return matrix;
}

/* cos(a) and sin(a) / a, where a is half the length of an angle-axis vector. */
typedef struct half_angle {
    double cosine, sinc;
} half_angle;

enum {
    SERIES_TERMS = 8,  /* exact for a up to 1/2 */
    MOST_HALVINGS = 32 /* angles beyond a billion radians are refused */
};

PXP_INLINE half_angle half_angle_of(const double vector[3]) {
    double square = dot3(vector, vector) / 4;
    int halvings = 0;
    for (; square > 0.25 && halvings < MOST_HALVINGS; halvings++)
        square /= 4;
    half_angle half = {1, 1};
    PXP_UNROLL
    for (int term = SERIES_TERMS; term > 0; term--) {
        half.cosine = 1 - half.cosine * (square * (1.0 / ((2 * term - 1) * 2 * term)));
        half.sinc = 1 - half.sinc * (square * (1.0 / (2 * term * (2 * term + 1))));
    }
    for (; halvings > 0; halvings--) {
        const double cosine = half.cosine * half.cosine - half.sinc * half.sinc * square;
        half.sinc *= half.cosine;
        half.cosine = cosine;
        square *= 4;
    }
    return half;
}

PXP_INLINE pxp_matrix angle_axis_matrix(const double vector[3]) {
    const half_angle half = half_angle_of(vector);
    double quaternion[4] = {half.cosine};
    EACH_AXIS(i) quaternion[i + 1] = vector[i] * (half.sinc / 2);
    return quaternion_matrix(quaternion);
}

#endif
