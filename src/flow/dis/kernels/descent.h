/* Inverse search: Gauss-Newton steps whose Hessian comes from the first frame, once for a patch.
 *
 * In the terms of patch.h, with the gain g = sqrt(var(I) / var(J)):
 *
 *   step = -(cov(grad I, grad I) + damping)^-1 (g cov(grad I, d) + (g - 1) cov(grad I, I)) */
#ifndef PXP_FLOW_DIS_KERNELS_DESCENT_H
#define PXP_FLOW_DIS_KERNELS_DESCENT_H

#include "flow/dis/kernels/patch.h"

static const float HESSIAN_DAMPING = 0.05f;
static const float LONGEST_STEP = 2.0f;
static const float LEAST_STRIPE_FREQUENCY = 0.1f; /* squared, in radians a pixel */

/* Slopes are differences over two pixels, so twice the gradient. */
static const float SLOPE_PER_GRADIENT = 2.0f;

typedef struct descent {
    patch_slopes slopes;
    vfloat xx, xy, yy; /* turn covariances with the slopes into a step */
    vector with_value; /* cov(slope, I) */
} descent;

typedef struct slope_sums {
    vfloat x, y, xx, xy, yy, x_value, y_value;
} slope_sums;

PXP_INLINE void block_read_slopes(const patch *p, patch_slopes *slopes, int channel, int block,
                                  slope_sums *sums) {
    const ptrdiff_t stride = p->matching->level.stride;
    const float *corner = p->source + block_offset(&p->matching->level, channel, block);
    const vfloat *values = p->value[channel][block];
    PXP_UNROLL
    for (int row = 0; row < BLOCK_SIDE; row++) {
        const float *pixels = corner + row * stride;
        const vfloat x = vf_load(pixels + 1) - vf_load(pixels - 1);
        const vfloat y = (row + 1 < BLOCK_SIDE ? values[row + 1] : vf_load(pixels + stride)) -
                         (row > 0 ? values[row - 1] : vf_load(pixels - stride));
        const vfloat weighted_x = p->weight[block][row] * x, weighted_y = p->weight[block][row] * y;
        const vfloat centred = values[row] - p->mean[channel];
        slopes->x[channel][block][row] = x;
        slopes->y[channel][block][row] = y;
        sums->x += weighted_x;
        sums->y += weighted_y;
        sums->xx = vf_fma(weighted_x, x, sums->xx);
        sums->xy = vf_fma(weighted_x, y, sums->xy);
        sums->yy = vf_fma(weighted_y, y, sums->yy);
        sums->x_value = vf_fma(weighted_x, centred, sums->x_value);
        sums->y_value = vf_fma(weighted_y, centred, sums->y_value);
    }
}

PXP_INLINE void descent_prepare(descent *d, const patch *p, patch_shape shape) {
    const vfloat zero = vf_zero();
    const float centring = p->matching->normalization == PXP_NORMALIZE_NONE ? 0.0f : 1.0f;
    slope_sums sums = {zero, zero, zero, zero, zero, zero, zero};
    for (int channel = 0; channel < shape.channels; channel++) {
        sums.x = sums.y = zero;
        for (int block = 0; block < shape.blocks; block++)
            block_read_slopes(p, &d->slopes, channel, block, &sums);
        const vector mean = vector_of(vf_sum(sums.x) * (p->inverse_weight * centring),
                                      vf_sum(sums.y) * (p->inverse_weight * centring));
        d->slopes.mean[channel] = mean;
        sums.xx = vf_fma(-mean.u, sums.x, sums.xx);
        sums.xy = vf_fma(-mean.u, sums.y, sums.xy);
        sums.yy = vf_fma(-mean.v, sums.y, sums.yy);
    }
    const vfloat scale = p->inverse_weight * (1.0f / (float)shape.channels);
    const float damping = HESSIAN_DAMPING * SLOPE_PER_GRADIENT * SLOPE_PER_GRADIENT;
    const vfloat xx = vf_max(vf_sum(sums.xx) * scale, zero) + damping;
    const vfloat yy = vf_max(vf_sum(sums.yy) * scale, zero) + damping;
    const vfloat xy = vf_sum(sums.xy) * scale;
    const vfloat determinant = vf_max(vf_fma(xx, yy, -(xy * xy)), vf_set(damping * damping));
    const vfloat factor = -SLOPE_PER_GRADIENT * vf_tame_reciprocal(determinant);
    d->xx = yy * factor;
    d->xy = -xy * factor;
    d->yy = xx * factor;
    d->with_value = vector_of(vf_sum(sums.x_value) * scale, vf_sum(sums.y_value) * scale);
}

/* Whether the gradients' variance in their strongest direction is large beside that of the values,
 * and `anisotropy` times that in their weakest. The inverse Hessian gives about the inverse of
 * each. */
PXP_INLINE vmask descent_sees_stripes(const descent *d, const patch *p, float anisotropy) {
    const vfloat trace = -SLOPE_PER_GRADIENT * (d->xx + d->yy);
    const vfloat determinant =
        SLOPE_PER_GRADIENT * SLOPE_PER_GRADIENT * (d->xx * d->yy - d->xy * d->xy);
    return vf_less(determinant * anisotropy, trace * trace) &
           vf_less(determinant * LEAST_STRIPE_FREQUENCY, trace * p->inverse_variance);
}

PXP_INLINE vector descent_step(const descent *d, vector slope, vfloat gain) {
    const vfloat x = vf_fma(gain, slope.u, (gain - 1.0f) * d->with_value.u);
    const vfloat y = vf_fma(gain, slope.v, (gain - 1.0f) * d->with_value.v);
    return vector_of(vf_clamp(vf_fma(d->xx, x, d->xy * y), -LONGEST_STEP, LONGEST_STEP),
                     vf_clamp(vf_fma(d->xy, x, d->yy * y), -LONGEST_STEP, LONGEST_STEP));
}

/* Moves a cell downhill from its vector, if `active`, and sets its cost. A step must lower the
 * cost, except that a short one is taken on trust and ends the search. */
PXP_INLINE void descend(const descent *d, const patch *p, patch_shape shape, bool active,
                        cell_lanes *cell) {
    const float stop = p->matching->stop_step;
    vector flow = cell->flow;
    for (int steps = 0; lockstep_any(active); steps++) {
        const placement at = patch_place(p, flow);
        const patch_moments moments =
            patch_compare(p, shape, &d->slopes, vi_uniform(at.offset), at.fraction);
        const vfloat gain = patch_gain(p, moments.square, moments.cross);
        const vfloat cost = patch_cost(p, moments.square, moments.cross, gain, at.inside);
        const vector step = descent_step(d, moments.slope, gain);
        active = active && (steps == 0 || vm_uniform(vf_less(cost, cell->cost)));
        if (!active)
            continue;
        const vector next = vector_of(flow.u + step.u, flow.v + step.v);
        const vmask arrived = vf_below(vf_square_sum(step.u, step.v), stop * stop);
        cell->flow = p->matching->iterations ? vector_select(arrived, next, flow) : flow;
        cell->cost = cost;
        flow = next;
        active = steps < p->matching->iterations && !vm_uniform(arrived);
    }
}

#endif
