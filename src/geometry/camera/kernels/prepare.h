/* Turns one sample's parameters, in whatever form, into a pxp_view_pair. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_PREPARE_H
#define PXP_GEOMETRY_CAMERA_KERNELS_PREPARE_H

#include "geometry/camera/kernels/parameters.h"

PXP_INLINE pxp_matrix intrinsics_in_pixels(int count, const double *values,
                                           const pxp_intrinsic_units *units) {
    const bool matrix = count == 9;
    const double x = units->scale[0], y = units->scale[1];
    const pxp_matrix k = {
        {{values[0] * x, matrix ? values[1] * x : 0, values[2] * x - units->center},
         {0, (matrix ? values[4] : values[1]) * y,
          (matrix ? values[5] : values[3]) * y - units->center},
         {0, 0, 1}}};
    return k;
}

PXP_INLINE pxp_matrix rotation_matrix(int count, const double *values) {
    if (count == 9)
        return matrix_of(values);
    return count == 4 ? quaternion_matrix(values) : angle_axis_matrix(values);
}

/* Subtracting K1 before dividing by it keeps D exact where nothing turns. */
PXP_INLINE void store_view_pair(pxp_view_pair *to, const pxp_view_pair *pair, bool valid) {
    pxp_matrix change = multiplied(pair->second, pair->rotation);
    EACH_AXIS(i) EACH_AXIS(j) change.at[i][j] -= pair->first.at[i][j];
    change = multiplied(change, inverse_intrinsics(pair->first));
    if (!lanes_leader())
        return;
    EACH_AXIS(i) {
        PXP_UNROLL
        for (int j = 0; j < 4; j++) {
            const double value =
                j < 3 ? change.at[i][j] : dot3(pair->second.at[i], pair->translation);
            const bool known = valid && is_finite(value);
            to->projection64[i][j] = known ? value : __builtin_nan("");
            to->projection[i][j] = known ? (float)value : __builtin_nanf("");
        }
        EACH_AXIS(j) {
            to->first.at[i][j] = finite_or_nan(pair->first.at[i][j]);
            to->second.at[i][j] = finite_or_nan(pair->second.at[i][j]);
            to->rotation.at[i][j] = finite_or_nan(pair->rotation.at[i][j]);
        }
        to->translation[i] = finite_or_nan(pair->translation[i]);
    }
}

PXP_INLINE void prepare_cameras(const pxp_cameras_args *args, pxp_site site) {
    double values[PXP_PARAMETERS][PXP_MOST_VALUES];
    int counts[PXP_PARAMETERS];
    PXP_UNROLL
    for (int kind = 0; kind < PXP_PARAMETERS; kind++) {
        const pxp_parameter *parameter = &args->parameters[kind];
        counts[kind] = count_values(&parameter->array);
        if (parameter->array.data)
            read_values(&parameter->array, site.item, values[kind]);
        else
            EACH_VALUE(i) values[kind][i] = parameter->values[i];
    }
    bool valid = true;
    PXP_UNROLL
    for (int kind = 0; kind < PXP_PARAMETERS; kind++)
        valid &= counts[kind] == 0 || fault_of(kind, counts[kind], values[kind]) == NO_FAULT;

    pxp_view_pair pair, *to = (pxp_view_pair *)(site.scratch + args->pair);
    pair.first = intrinsics_in_pixels(counts[PXP_INTRINSICS], values[PXP_INTRINSICS], &args->units);
    pair.second = counts[PXP_SECOND_INTRINSICS]
                      ? intrinsics_in_pixels(counts[PXP_SECOND_INTRINSICS],
                                             values[PXP_SECOND_INTRINSICS], &args->units)
                      : pair.first;
    pair.rotation = rotation_matrix(counts[PXP_ROTATION], values[PXP_ROTATION]);
    EACH_AXIS(i) pair.translation[i] = values[PXP_TRANSLATION][i];
    store_view_pair(to, &pair, valid);
    PXP_UNROLL
    for (int i = 0; i < 4; i++)
        if (lanes_leader())
            to->given_rotation[i] = finite_or_nan(values[PXP_ROTATION][i]);
}

#endif
