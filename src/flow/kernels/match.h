/* Whether two frames show the same scene.
 *
 * Probes lie on a lattice. Each takes 8x8 widely spaced samples of the first frame, and of the
 * second moved by the one vector at its centre, and matches if the two correlate. Between
 * unrelated frames an engine still finds small patches that look alike, but not such wide ones.
 * Probes that are flat in both frames, or leave the frame, have no say. */
#ifndef PXP_FLOW_KERNELS_MATCH_H
#define PXP_FLOW_KERNELS_MATCH_H

#include "flow/kernels/field.h"
#include "image/kernels/level.h"
#include "pixelpair/flow.h"

static const float PROBE_SPACING = 1.0f / 128; /* of the frame's longer side */
static const float LEAST_PROBE_VARIANCE = 16.0f;
static const float LEAST_CORRELATION = 0.7f;

typedef struct probe_sums {
    vfloat a, b, aa, ab, bb;
} probe_sums;

PXP_INLINE probe_sums probe_sample(const pxp_level *level, pxp_site site, int x, int y,
                                   vector flow) {
    const float spacing = (float)pxp_max(level->width, level->height) * PROBE_SPACING;
    const float middle = 0.5f * (PXP_LANES - 1);
    const vfloat column = (vi_to_float(vi_lanes()) - middle) * spacing + (float)x, zero = vf_zero();
    probe_sums sums = {zero, zero, zero, zero, zero};
    for (int i = 0; i < PXP_LANES; i++) {
        const vfloat row = vf_set(((float)i - middle) * spacing + (float)y);
        const vfloat a = level_sample(level, level_origin(level, 0, site), column, row);
        const vfloat b =
            level_sample(level, level_origin(level, 1, site), column + flow.u, row + flow.v);
        sums.a += a;
        sums.b += b;
        sums.aa = vf_fma(a, a, sums.aa);
        sums.ab = vf_fma(a, b, sums.ab);
        sums.bb = vf_fma(b, b, sums.bb);
    }
    return sums;
}

PXP_INLINE vfloat probe_covariance(vfloat products, vfloat a, vfloat b) {
    const float share = 1.0f / (PXP_LANES * PXP_LANES);
    return (vf_sum(products) - vf_sum(a) * vf_sum(b) * share) * share;
}

/* A verdict is 1 for a match, -1 for none, and 0 for no say. */
PXP_INLINE void probe_match(const pxp_match_args *args, pxp_site site) {
    const pxp_level *level = &args->level;
    const int x = (2 * site.column + 1) * level->width / (2 * PXP_PROBES_ACROSS);
    const int y = (2 * site.row + 1) * level->height / (2 * PXP_PROBES_ACROSS);
    const vector flow = field_gather_flow(&args->flow, site, vi_set(x), vi_set(y));
    const probe_sums sums = probe_sample(level, site, x, y, flow);
    const vfloat aa = probe_covariance(sums.aa, sums.a, sums.a);
    const vfloat bb = probe_covariance(sums.bb, sums.b, sums.b);
    const vfloat ab = probe_covariance(sums.ab, sums.a, sums.b);
    const vmask has_say = vf_above(vf_max(aa, bb), LEAST_PROBE_VARIANCE) &
                          level_contains(level, flow.u + (float)x, flow.v + (float)y, 0.5f);
    const vfloat floor = vf_set(0.25f * LEAST_PROBE_VARIANCE);
    const vmask matches =
        vf_less(vf_sqrt(vf_max(aa, floor) * vf_max(bb, floor)) * LEAST_CORRELATION, ab);
    const float verdict =
        vf_uniform(vf_or_zero(has_say, vf_select(matches, vf_set(1.0f), vf_set(-1.0f))));
    if (lanes_leader())
        pxp_scratch_floats(site, args->verdicts)[site.row * PXP_PROBES_ACROSS + site.column] =
            verdict;
}

/* Where no probe has a say, nothing speaks against a match. */
PXP_INLINE void count_matches(const pxp_match_args *args, pxp_site site) {
    float *verdicts = pxp_scratch_floats(site, args->verdicts);
    vfloat votes = vf_zero(), against = vf_zero();
    for (int i = 0; i < PXP_PROBES; i += PXP_LANES) {
        votes += vf_abs(vf_load(verdicts + i));
        against += vf_max(-vf_load(verdicts + i), vf_zero());
    }
    const float share = vf_uniform(1.0f - vf_sum(against) / vf_max(vf_sum(votes), vf_set(1.0f)));
    if (lanes_leader()) {
        verdicts[PXP_PROBES] = share;
        if (args->share.data)
            *(float *)pixels_row(&args->share, site.item, 0) = share;
    }
}

/* The vectors across a scene cut mean nothing to the next pair. */
PXP_INLINE void forget_prior(const pxp_forget_args *args, pxp_site site) {
    if (*pxp_scratch_floats(site, args->share) >= PXP_SCENE_CUT)
        return;
    for (int direction = 0; direction < args->prior.count; direction++)
        flow_store(&args->prior, direction, site.column * PXP_LANES, site.row, vf_set(INFINITY),
                   vf_set(INFINITY));
}

#endif
