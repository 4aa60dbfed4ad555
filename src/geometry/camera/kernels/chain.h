/* From the rows' sums of backward.h to the gradients of the caller's parameters, in float64.
 *
 * Let G and g be the gradients for M = K2 R K1^-1 and b = K2 t, and A = G K1^-T. Then
 *
 *     dR = K2^T A,   dt = K2^T g,   dK2 = A R^T + g t^T,   dK1 = -M^T A.
 *
 * A small further turn w of R changes the loss by w.torque, where the torque is the axial vector of
 * dR R^T - R dR^T. The gradients of quaternions and angle-axis vectors are linear in it. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_CHAIN_H
#define PXP_GEOMETRY_CAMERA_KERNELS_CHAIN_H

#include "geometry/camera/kernels/parameters.h"
#include "geometry/sweep.h"
#include "runtime/lanes/real.h"

PXP_INLINE double *part_totals(const pxp_camera_gradients_args *args, pxp_site site, int part,
                               int sum) {
    return (double *)(site.scratch + args->parts) + 2 * (part * PXP_ROW_SUMS + sum);
}

/* The grid has a column for each sum, and a row for each part. */
PXP_INLINE void gather_row_sums(const pxp_camera_gradients_args *args, pxp_site site) {
    const double *sums = (const double *)(site.scratch + args->row_sums) + site.column;
    const int records = args->rows * PXP_SWEEP_SITES;
    vreal plain = vr_zero(), weighted = vr_zero();
    OWN_LANES(lane) {
        for (int i = site.row * PXP_LANES + lane; i < records; i += PXP_SUM_PARTS * PXP_LANES) {
            const int y = i / PXP_SWEEP_SITES;
            LANE(plain, lane) += sums[i * PXP_ROW_SUMS];
            LANE(weighted, lane) += sums[i * PXP_ROW_SUMS] * y;
        }
    }
    const double totals[2] = {vr_uniform(vr_sum(plain)), vr_uniform(vr_sum(weighted))};
    double *to = part_totals(args, site, site.row, site.column);
    if (lanes_leader()) {
        to[0] = finite_or_nan(totals[0]);
        to[1] = finite_or_nan(totals[1]);
    }
}

PXP_INLINE double total_of(const pxp_camera_gradients_args *args, pxp_site site, int sum,
                           bool weighted) {
    vreal total = vr_zero();
    PXP_UNROLL
    for (int part = 0; part < PXP_SUM_PARTS; part += PXP_LANES)
        OWN_LANES(lane) LANE(total, lane) += part_totals(args, site, part + lane, sum)[weighted];
    return vr_uniform(vr_sum(total));
}

PXP_INLINE void write_intrinsics_gradient(const pxp_camera_gradients_args *args, pxp_site site,
                                          int kind, pxp_matrix k) {
    const double x = args->units.scale[0], y = args->units.scale[1];
    const double matrix[PXP_MOST_VALUES] = {k.at[0][0] * x, k.at[0][1] * x, k.at[0][2] * x, 0,
                                            k.at[1][1] * y, k.at[1][2] * y};
    const double row[PXP_MOST_VALUES] = {matrix[0], matrix[4], matrix[2], matrix[5]};
    if (args->gradients[kind].height == 3)
        write_values(&args->gradients[kind], site.item, matrix);
    else
        write_values(&args->gradients[kind], site.item, row);
}

/* 2 (0, torque) q / |q|^2, as a product of quaternions. */
PXP_INLINE void quaternion_gradient(const double q[4], const double torque[3], double *gradient) {
    const double scale = 2 / squared_length4(q);
    double across[3];
    cross3(torque, q + 1, across);
    gradient[0] = -scale * dot3(torque, q + 1);
    EACH_AXIS(i) gradient[i + 1] = scale * (q[0] * torque[i] + across[i]);
}

/* The torque times the rotation's left Jacobian. The last factor loses its digits at small angles,
 * but only as fast as the term that it scales vanishes. */
PXP_INLINE void angle_axis_gradient(const double v[3], const double torque[3], double *gradient) {
    const half_angle half = half_angle_of(v);
    const double square = dot3(v, v);
    const double first = half.sinc * half.sinc / 2;
    const double second = square > 1e-30 ? (1 - half.sinc * half.cosine) / square : 0;
    double once[3], twice[3];
    cross3(v, torque, once);
    cross3(v, once, twice);
    EACH_AXIS(i) gradient[i] = torque[i] - first * once[i] + second * twice[i];
}

PXP_INLINE void write_rotation_gradient(const pxp_image *to, int item, const pxp_view_pair *pair,
                                        pxp_matrix for_matrix) {
    const pxp_matrix spin = multiplied(for_matrix, transposed(pair->rotation));
    double torque[3], gradient[PXP_MOST_VALUES];
    EACH_AXIS(i) torque[i] = spin.at[(i + 2) % 3][(i + 1) % 3] - spin.at[(i + 1) % 3][(i + 2) % 3];
    EACH_VALUE(i) gradient[i] = for_matrix.at[i / 3][i % 3];
    if (count_values(to) == 4)
        quaternion_gradient(pair->given_rotation, torque, gradient);
    else if (count_values(to) == 3)
        angle_axis_gradient(pair->given_rotation, torque, gradient);
    write_values(to, item, gradient);
}

PXP_INLINE void camera_gradients(const pxp_camera_gradients_args *args, pxp_site site) {
    const pxp_view_pair pair = *(const pxp_view_pair *)(site.scratch + args->pair);
    const double spoilt = is_finite(pair.projection64[0][0]) ? 0 : __builtin_nan("");
    pxp_matrix for_m, m;
    double for_b[3];
    EACH_AXIS(i) {
        for_m.at[i][0] = spoilt + total_of(args, site, i, false);
        for_m.at[i][1] = spoilt + total_of(args, site, 3 + i, true);
        for_m.at[i][2] = spoilt + total_of(args, site, 3 + i, false);
        for_b[i] = spoilt + total_of(args, site, 6 + i, false);
        EACH_AXIS(j) m.at[i][j] = pair.projection64[i][j] + (i == j);
    }
    const pxp_matrix a = multiplied(for_m, transposed(inverse_intrinsics(pair.first)));
    const pxp_matrix second_columns = transposed(pair.second);
    pxp_matrix for_first = multiplied(transposed(m), a);
    pxp_matrix for_second = multiplied(a, transposed(pair.rotation));
    double for_translation[PXP_MOST_VALUES] = {0};
    EACH_AXIS(i) {
        for_translation[i] = dot3(second_columns.at[i], for_b);
        EACH_AXIS(j) {
            for_second.at[i][j] += for_b[i] * pair.translation[j];
            for_first.at[i][j] =
                (args->same_intrinsics ? for_second.at[i][j] : 0) - for_first.at[i][j];
        }
    }
    write_intrinsics_gradient(args, site, PXP_INTRINSICS, for_first);
    write_intrinsics_gradient(args, site, PXP_SECOND_INTRINSICS, for_second);
    write_rotation_gradient(&args->gradients[PXP_ROTATION], site.item, &pair,
                            multiplied(second_columns, a));
    write_values(&args->gradients[PXP_TRANSLATION], site.item, for_translation);
}

#endif
