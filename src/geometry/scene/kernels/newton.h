/* One Gauss-Newton step of a pose.
 *
 * A sample with ray p and inverse depth q is seen along Y = R p + q t, at (a, b) = Y.xy / Y.z. A
 * further small turn w and shift v, applied after the pose, move that by J (w, v), where with
 * s = q / Y.z,
 *
 *     J = [ -ab      1 + a^2  -b   s  0  -as ]
 *         [ -1 - b^2   ab      a   0  s  -bs ].
 *
 * Each row is scaled by its focal length, so that errors are in pixels. */
#ifndef PXP_GEOMETRY_SCENE_KERNELS_NEWTON_H
#define PXP_GEOMETRY_SCENE_KERNELS_NEWTON_H

#include "geometry/scene/kernels/lens.h"

/* Above the rounding of the sums, so that an unknown which the samples do not fix stays put. */
#define DAMPING 1e-6

#define EACH_BELOW(i, count) \
    PXP_UNROLL               \
    for (int(i) = 0; (i) < (count); (i)++)

typedef struct fit_samples {
    vfloat ray[2], second_ray[2], inverse_depth;
} fit_samples;

typedef struct sighting {
    vfloat at[2], nearness; /* (a, b) and s */
    vfloat miss[2], error;  /* in pixels; the error is the squared length of the miss */
    vmask seen;             /* the sample is usable, and ahead of the second camera */
} sighting;

PXP_INLINE sighting sight(const narrow_pose *pose, const float focal[2],
                          const fit_samples *samples) {
    vfloat along[3];
    EACH_AXIS(i) {
        along[i] = vf_fma(samples->inverse_depth, vf_set(pose->translation[i]),
                          turned_ray(pose, i, samples->ray));
    }
    const vfloat inverse_z = 1 / along[2];
    sighting found;
    EACH_BELOW(i, 2) {
        found.at[i] = along[i] * inverse_z;
        found.miss[i] = (samples->second_ray[i] - found.at[i]) * focal[i];
    }
    found.nearness = samples->inverse_depth * inverse_z;
    found.error = vf_square_sum(found.miss[0], found.miss[1]);
    found.seen = vf_above(found.nearness, 0) & vf_is_finite(found.error);
    return found;
}

PXP_INLINE int triangle_index(int row, int column) {
    return row * (row + 1) / 2 + column;
}

/* A sample that is not seen must have no weight. */
PXP_INLINE void add_equations(const sighting *found, const float focal[2], vfloat weight,
                              vfloat *sums) {
    const vmask counts = vf_above(weight, 0);
    const vfloat a = vf_or_zero(counts, found->at[0]), b = vf_or_zero(counts, found->at[1]);
    const vfloat s = vf_or_zero(counts, found->nearness);
    const vfloat jacobian[2][PXP_POSE_UNKNOWNS] = {{-a * b, 1 + a * a, -b, s, vf_zero(), -a * s},
                                                   {-1 - b * b, a * b, a, vf_zero(), s, -b * s}};
    EACH_BELOW(axis, 2) EACH_BELOW(i, PXP_POSE_UNKNOWNS) {
        const vfloat weighted = jacobian[axis][i] * (weight * focal[axis]);
        vfloat *row = sums + PXP_SUM_NORMAL + triangle_index(i, 0);
        EACH_BELOW(j, i + 1) row[j] = vf_fma(weighted * focal[axis], jacobian[axis][j], row[j]);
        sums[PXP_SUM_GRADIENT + i] =
            vf_fma(weighted, vf_or_zero(counts, found->miss[axis]), sums[PXP_SUM_GRADIENT + i]);
    }
}

/* By elimination within the lower triangle. An unknown without a positive pivot gets zero. */
PXP_INLINE void solve_step(const float *sums, double step[PXP_POSE_UNKNOWNS]) {
    double normal[PXP_POSE_UNKNOWNS][PXP_POSE_UNKNOWNS], inverse_pivots[PXP_POSE_UNKNOWNS];
    EACH_BELOW(i, PXP_POSE_UNKNOWNS) {
        EACH_BELOW(j, i + 1) normal[i][j] = sums[PXP_SUM_NORMAL + triangle_index(i, j)];
        normal[i][i] *= 1 + DAMPING;
        step[i] = sums[PXP_SUM_GRADIENT + i];
    }
    EACH_BELOW(k, PXP_POSE_UNKNOWNS) {
        inverse_pivots[k] = normal[k][k] > 0 ? 1 / normal[k][k] : 0;
        PXP_UNROLL
        for (int i = k + 1; i < PXP_POSE_UNKNOWNS; i++) {
            const double factor = normal[i][k] * inverse_pivots[k];
            step[i] -= factor * step[k];
            PXP_UNROLL
            for (int j = k + 1; j <= i; j++)
                normal[i][j] -= factor * normal[j][k];
        }
    }
    PXP_UNROLL
    for (int k = PXP_POSE_UNKNOWNS - 1; k >= 0; k--) {
        step[k] *= inverse_pivots[k];
        EACH_BELOW(j, k) step[j] -= normal[k][j] * step[k];
    }
}

PXP_INLINE pxp_trial_pose stepped(const pxp_trial_pose *pose, const float *sums) {
    double step[PXP_POSE_UNKNOWNS];
    solve_step(sums, step);
    const pxp_matrix turn = angle_axis_matrix(step);
    pxp_trial_pose next;
    next.rotation = multiplied(turn, pose->rotation);
    EACH_AXIS(i) {
        EACH_AXIS(j) next.rotation.at[i][j] = finite_or_nan(next.rotation.at[i][j]);
        next.translation[i] = finite_or_nan(dot3(turn.at[i], pose->translation) + step[3 + i]);
    }
    return next;
}

#endif
