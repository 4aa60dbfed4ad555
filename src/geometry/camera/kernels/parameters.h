/* Reading, judging and writing the caller's camera parameters. The host checks those that it can
 * reach with the same functions. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_PARAMETERS_H
#define PXP_GEOMETRY_CAMERA_KERNELS_PARAMETERS_H

#include "geometry/camera/kernels/algebra.h"
#include "image/kernels/pixels.h"

#define EACH_VALUE(i) \
    PXP_UNROLL        \
    for (int(i) = 0; (i) < PXP_MOST_VALUES; (i)++)

/* Loose enough for a matrix in half precision, or one that is being optimised. */
#define ROTATION_TOLERANCE 0.05
#define INTRINSICS_TOLERANCE 1e-3
#define MOST_SQUARED_ANGLE 1e18

typedef enum parameter_fault {
    NO_FAULT,
    NOT_FINITE,
    ZERO_FOCAL_LENGTH,
    NOT_INTRINSICS,
    ZERO_QUATERNION,
    HUGE_ANGLE,
    NOT_A_ROTATION
} parameter_fault;

PXP_INLINE int count_values(const pxp_image *array) {
    return array->width * array->height;
}

PXP_INLINE char *value_at(const pxp_image *array, int item, int index) {
    const bool matrix = array->height == 3;
    return pixels_row(array, array->count == 1 ? 0 : item, matrix ? index / 3 : 0) +
           (matrix ? index % 3 : index) * array->pixel_stride;
}

/* Zeros follow the last value. */
PXP_INLINE void read_values(const pxp_image *array, int item, double values[PXP_MOST_VALUES]) {
    const int count = count_values(array);
    if (array->type == PXP_FLOAT64) {
        EACH_VALUE(i) values[i] = i < count ? *(const double *)value_at(array, item, i) : 0;
        return;
    }
    float narrow[PXP_MOST_VALUES];
    EACH_VALUE(i) narrow[i] = i < count ? *(const float *)value_at(array, item, i) : 0;
    EACH_VALUE(i) values[i] = narrow[i];
}

/* Does nothing if the array is not wanted. */
PXP_INLINE void write_values(const pxp_image *array, int item,
                             const double values[PXP_MOST_VALUES]) {
    EACH_VALUE(i) {
        if (i >= count_values(array) || !lanes_leader())
            continue;
        if (array->type == PXP_FLOAT64)
            *(double *)value_at(array, item, i) = finite_or_nan(values[i]);
        else
            *(float *)value_at(array, item, i) =
                is_finite(values[i]) ? (float)values[i] : __builtin_nanf("");
    }
}

PXP_INLINE parameter_fault intrinsics_fault(int count, const double *values) {
    if (count == 9 && fabs(values[3]) + fabs(values[6]) + fabs(values[7]) + fabs(values[8] - 1) >
                          INTRINSICS_TOLERANCE)
        return NOT_INTRINSICS;
    return values[0] == 0 || (count == 9 ? values[4] : values[1]) == 0 ? ZERO_FOCAL_LENGTH
                                                                       : NO_FAULT;
}

PXP_INLINE parameter_fault rotation_fault(int count, const double *values) {
    if (count == 3)
        return dot3(values, values) <= MOST_SQUARED_ANGLE ? NO_FAULT : HUGE_ANGLE;
    if (count == 4) {
        const double square = squared_length4(values);
        return is_finite(square) ? (square > 0x1p-1000 ? NO_FAULT : ZERO_QUATERNION) : NOT_FINITE;
    }
    const pxp_matrix matrix = matrix_of(values);
    double normal[3];
    cross3(matrix.at[0], matrix.at[1], normal);
    bool sound = dot3(normal, matrix.at[2]) > 0;
    EACH_AXIS(i) EACH_AXIS(j) {
        sound &= fabs(dot3(matrix.at[i], matrix.at[j]) - (i == j)) <= ROTATION_TOLERANCE;
    }
    return sound ? NO_FAULT : NOT_A_ROTATION;
}

PXP_INLINE parameter_fault fault_of(int kind, int count, const double values[PXP_MOST_VALUES]) {
    bool finite = true;
    EACH_VALUE(i) finite &= is_finite(values[i]);
    if (!finite)
        return NOT_FINITE;
    if (kind == PXP_TRANSLATION)
        return NO_FAULT;
    return kind == PXP_ROTATION ? rotation_fault(count, values) : intrinsics_fault(count, values);
}

#endif
