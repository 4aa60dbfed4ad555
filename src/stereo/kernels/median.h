/* A weighted median of planes. Each pixel of a 5x5 lattice votes for the disparity that its plane
 * has at the middle, with a weight that grows with its likeness in colour and its confidence.
 *
 * Bisection finds the median to within a tolerance, and the result is the weighted mean of the
 * votes that near it. A pixel that is outvoted, or has few valid supporters, is no longer valid. */
#ifndef PXP_STEREO_KERNELS_MEDIAN_H
#define PXP_STEREO_KERNELS_MEDIAN_H

#include "stereo/kernels/check.h"

enum {
    MEDIAN_SIDE = 5,
    MEDIAN_VOTES = MEDIAN_SIDE * MEDIAN_SIDE
};

typedef struct election {
    vfloat disparity[MEDIAN_VOTES], weight[MEDIAN_VOTES];
    vint slopes[MEDIAN_VOTES];
    vfloat total, least, most, valid[MEDIAN_VOTES];
} election;

PXP_INLINE void median_collect(const pxp_finish_args *args, pxp_site site, map_strip at, planes own,
                               election *votes) {
    const pxp_features *features = &args->features;
    const plane_arrays arrays = map_arrays(&args->from, site, at.view);
    const vint colors = colors_load(features, features_row(features, site, at.y), at.view, at.x);
    votes->total = vf_zero();
    votes->least = votes->most = own.disparity;
    for (int i = 0; i < MEDIAN_VOTES; i++) {
        const int dx = (i % MEDIAN_SIDE - MEDIAN_SIDE / 2) * args->spacing;
        const int y = pxp_clamp(at.y + (i / MEDIAN_SIDE - MEDIAN_SIDE / 2) * args->spacing, 0,
                                features->height - 1);
        const int index = y * args->from.stride + at.x + dx;
        const vmask exists = vi_within(vi_lanes() + (at.x + dx), features->width);
        const vfloat vote =
            planes_at(planes_load(arrays, index), vf_set((float)-dx), vf_set((float)(at.y - y)));
        const vfloat likeness = color_likeness(
            colors_load(features, features_row(features, site, y), at.view, at.x + dx), colors,
            args->cost.falloff * (args->last ? 1.0f : 1.5f));
        const vfloat score = vf_load(arrays.score + index);
        const vfloat trust = vf_min(score * 2.0f, vf_set(1)) + 0.3f;
        votes->valid[i] = vf_or_zero(exists & vf_above(score, 0), vf_set(1));
        votes->slopes[i] = vi_load_words(arrays.slopes + index);
        votes->disparity[i] = vf_select(exists, vote, own.disparity);
        votes->weight[i] = vf_or_zero(exists, likeness * trust);
        votes->total += votes->weight[i];
        votes->least = vf_min(votes->least, votes->disparity[i]);
        votes->most = vf_max(votes->most, votes->disparity[i]);
    }
}

PXP_INLINE vfloat median_bisect(const election *votes, vfloat share) {
    vfloat low = votes->least, high = votes->most;
    while (vm_any(vf_above(high - low, 0.5f))) {
        const vfloat middle = (low + high) * 0.5f;
        vfloat below[2] = {vf_zero(), vf_zero()};
        for (int i = 0; i < MEDIAN_VOTES; i++)
            below[i & 1] += vf_or_zero(vf_less(votes->disparity[i], middle), votes->weight[i]);
        const vmask is_above = vf_less(below[0] + below[1], votes->total * share);
        low = vf_select(is_above, middle, low);
        high = vf_select(is_above, high, middle);
    }
    return (low + high) * 0.5f;
}

PXP_INLINE void median_planes(const pxp_finish_args *args, pxp_site site) {
    const map_strip at = strip_of(&args->from, args->first_view, site);
    const plane_arrays from = map_arrays(&args->from, site, at.view);
    const vmask exists = vi_within(vi_lanes() + at.x, args->from.columns);
    const planes own = planes_select(exists, planes_load(from, at.index), planes_facing(vf_zero()));
    const vfloat score = vf_load(from.score + at.index);
    if (!args->last && !vm_any(vf_below(score, 1e-6f))) {
        planes_store(map_arrays(&args->to, site, at.view), at.index, own, score);
        return;
    }
    election votes;
    median_collect(args, site, at, own, &votes);
    const vfloat median =
        median_bisect(&votes, vf_select(vf_above(score, 0), vf_set(0.45f), vf_set(0.4f)));
    vfloat total = vf_zero(), sum = total, supporters = total, sx = total, sy = total;
    for (int i = 0; i < MEDIAN_VOTES; i++) {
        const vfloat offset = votes.disparity[i] - median;
        const vmask near = vf_below(vf_abs(offset), 1.0f);
        const vfloat weight = vf_or_zero(near, votes.weight[i]);
        total += weight;
        sum = vf_fma(weight, offset, sum);
        supporters += vf_or_zero(near, votes.valid[i]);
        planes p = planes_unpack(offset, votes.slopes[i]);
        sx = vf_fma(weight, p.slope_x, sx);
        sy = vf_fma(weight, p.slope_y, sy);
    }
    const vfloat share = 1.0f / vf_max(total, vf_set(1e-20f));
    planes result = {vf_fma(sum, share, median), sx * share, sy * share};
    const vmask stays = vf_below(vf_abs(result.disparity - own.disparity), 1.0f) &
                        vf_above(score, 0) & vf_above(supporters, 0.0f);
    planes_store(map_arrays(&args->to, site, at.view), at.index,
                 planes_limited(result, args->range), vf_or_zero(stays, score));
    const unsigned bits = vm_bits(stays);
    if (lanes_leader())
        check_masks(args, site, at)[site.column] = (int32_t)bits;
}

#endif
