/* The cost of a plane: the mean of its samples' costs over a window, each weighted by its support,
 * which is its likeness in colour to the window's middle.
 *
 *   sample cost = wc min(census distance, Lc) + wg min(gradient distance, Lg)
 *                 + wk min(colour distance, Lk)
 *
 * A window is made of segments: eight samples of a row, one in each lane. The four samples of each
 * half lie two pixels apart and share one disparity, so each half is one load from a run of
 * features. Planes are scored in quads, whose addresses are worked out together: lanes i and i + 4
 * follow the two halves of plane i. Sums are integers, so their order does not matter. */
#ifndef PXP_STEREO_KERNELS_COST_H
#define PXP_STEREO_KERNELS_COST_H

#include "stereo/kernels/planes.h"

enum {
    QUAD = HALF_LANES,
    HALF_MIDDLE = 3,   /* pixels from a half's first sample to its middle */
    FRACTION_BITS = 8, /* of a position, below the quarter pixel */
    POSITION_UNITS = PXP_PHASES << FRACTION_BITS
};

/* Times the weights of pxp_cost, it must stay below 2^15. */
static const float MOST_SUPPORT = 127.0f;
/* Of a sample that leaves the other view: a little better than a mismatch. Any lower, and planes
 * would flee the image wherever matching is hard. */
static const float OUTSIDE_COST = 0.82f;

/* Where the halves of a segment lie in a view's own rows. */
typedef struct segment {
    int features[2], colors[2];
    vint x;          /* of each lane's sample */
    vint half_start; /* the x of the first sample of each lane's half */
} segment;

/* The upper half starts `gap` pixels after the lower. */
PXP_INLINE segment segment_at(const pxp_features *features, int view, int x, int gap) {
    segment result;
    PXP_UNROLL
    for (int half = 0; half < 2; half++) {
        result.features[half] = feature_index(features, view, x + half * gap);
        result.colors[half] = color_index(features, view, x + half * gap);
    }
    result.half_start = (vi_lanes() >> 2) * gap + x;
    result.x = result.half_start + (vi_lanes() & (HALF_LANES - 1)) * 2;
    return result;
}

/* One row of a segment. */
typedef struct sample_row {
    const int32_t *row;
    vint features, colors, support;
} sample_row;

/* Only lanes in which `used` is -1, and not 0, get support. */
PXP_INLINE sample_row samples_load(const pxp_cost *cost, const segment *where, const int32_t *row,
                                   vint middle_color, vint used) {
    sample_row result;
    result.row = row;
    result.features = vi_load_halves(row, where->features[0], where->features[1]);
    result.colors = vi_load_halves(row, where->colors[0], where->colors[1]);
    const vfloat likeness = color_likeness(result.colors, middle_color, cost->falloff);
    const float least = cost->least_support * MOST_SUPPORT;
    result.support =
        used & vf_to_int(vf_fma(likeness, vf_set(MOST_SUPPORT - least), vf_set(least)));
    return result;
}

/* Where halves that start at x, with this disparity, lie in the other view's padded row. */
PXP_INLINE vint match_position(const pxp_features *features, int view, vint x, vfloat disparity) {
    return (x + features->pad) * POSITION_UNITS + (1 << FRACTION_BITS) / 2 -
           vf_to_int(disparity * (view_sign(view) * POSITION_UNITS));
}

PXP_INLINE vmask match_is_inside(const pxp_features *features, vint position) {
    return vi_within(position - (features->pad - HALF_MIDDLE) * POSITION_UNITS,
                     features->width * POSITION_UNITS);
}

PXP_INLINE void quad_add_colors(const pxp_features *features, const pxp_cost *cost, int view,
                                const sample_row *own, vint quarter, vint sums[QUAD]) {
    const vint x = ((quarter + PXP_PHASES / 2) >> 2) - features->pad;
    lanes_runs runs;
    lanes_set_runs(&runs, color_indices(features, 1 - view, x));
    PXP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const vint distance = vi_byte_distance(own->colors, vi_load_runs(own->row, &runs, i));
        sums[i] +=
            vi_min(distance, vi_set(cost->color_limit)) * (own->support * cost->color_weight);
    }
}

/* The features that each plane of a quad finds in the other view. */
typedef struct quad_row {
    vint quarter, features[QUAD];
} quad_row;

PXP_INLINE quad_row quad_fetch(const pxp_features *features, int view, const int32_t *row,
                               vint position) {
    quad_row found;
    found.quarter =
        vi_clamp(position >> FRACTION_BITS, 0, (features->pad + features->width) * PXP_PHASES);
    lanes_runs runs;
    lanes_set_runs(&runs, (found.quarter & (PXP_FEATURE_RUNS - 1)) * features->pitch +
                              (found.quarter >> 3) + (1 - view) * PXP_VIEW_RUNS * features->pitch);
    PXP_UNROLL
    for (int i = 0; i < QUAD; i++)
        found.features[i] = vi_load_runs(row, &runs, i);
    return found;
}

/* Adds the weighted costs of one row to each plane's sums. */
PXP_INLINE void quad_add(const pxp_features *features, const pxp_cost *cost, int view,
                         const sample_row *own, const quad_row *found, vint sums[QUAD]) {
    if (cost->color_weight)
        quad_add_colors(features, cost, view, own, found->quarter, sums);
    const vint weights = own->support * cost->weights;
    PXP_UNROLL
    for (int i = 0; i < QUAD; i++)
        sums[i] += vi_mixed_distance(own->features, found->features[i], cost->limits, weights);
}

/* Lanes with the bit `distance` set get the sum of two lanes of `high`; the others of `low`. */
PXP_INLINE vint sums_fold(vint low, vint high, int distance) {
    const vmask keeps_low = vi_equal(vi_lanes() & distance, vi_set(0));
    return vi_select(keeps_low, low, high) +
           vi_exchange_words(vi_select(keeps_low, high, low), distance);
}

/* The anchor whose planes are scored. */
typedef struct window {
    const pxp_features *features;
    const pxp_cost *cost;
    pxp_site site;
    int view, x, y;
    vint color;
} window;

PXP_INLINE window window_at(const pxp_features *features, const pxp_cost *cost, pxp_site site,
                            int view, int x, int y) {
    const int32_t color = features_row(features, site, y)[color_index(features, view, x)];
    const window result = {features, cost, site, view, x, y, vi_set(color)};
    return result;
}

/* Four planes on their way down a column of segments. */
typedef struct quad {
    vint position, advance;
    vmask inside; /* whether each half is in the other view, at the anchor's row */
    vint sums[QUAD];
} quad;

PXP_INLINE quad quad_start(const window *at, const segment *where, planes plane, int first_row) {
    const vfloat middle = vi_to_float(where->half_start + (HALF_MIDDLE - at->x));
    const vint position = match_position(at->features, at->view, where->half_start,
                                         vf_fma(plane.slope_x, middle, plane.disparity));
    const vint per_row = vf_to_int(plane.slope_y * (-view_sign(at->view) * POSITION_UNITS));
    const quad result = {position + per_row * (first_row - at->y),
                         per_row * at->cost->row_step,
                         match_is_inside(at->features, position),
                         {vi_set(0), vi_set(0), vi_set(0), vi_set(0)}};
    return result;
}

/* Adds each half of the segments whose first sample is the window's `column` to the `totals` of its
 * plane. Returns the half's support. */
PXP_INLINE vint window_add_segments(const window *at, int column, const planes plane[2],
                                    vint totals[2], int quad_count) {
    const pxp_features *features = at->features;
    const pxp_cost *cost = at->cost;
    const int span = cost->column_step * (cost->columns - 1), left = at->x - span / 2;
    const segment where = segment_at(features, at->view, left + column * cost->column_step,
                                     cost->column_step == 1 ? 1 : PXP_LANES);
    const vint used = vi_select(vi_within(where.x, pxp_min(features->width, left + span + 1)),
                                vi_set(-1), vi_set(0));
    int y = at->y - cost->row_step * (cost->rows - 1) / 2;
    const int end = pxp_min(y + cost->rows * cost->row_step, features->height);
    while (y < 0)
        y += cost->row_step;

    quad quads[2];
    PXP_UNROLL
    for (int i = 0; i < quad_count; i++)
        quads[i] = quad_start(at, &where, plane[i], y);
    vint support = vi_set(0);
    const int32_t *row = features_row(features, at->site, y);
    for (; y < end; y += cost->row_step, row += cost->row_step * features_row_stride(features)) {
        /* All loads come first, so that the GPU waits for memory once a row. */
        quad_row found[2];
        PXP_UNROLL
        for (int i = 0; i < quad_count; i++) {
            found[i] = quad_fetch(features, at->view, row, quads[i].position);
            quads[i].position += quads[i].advance;
        }
        const sample_row own = samples_load(cost, &where, row, at->color, used);
        support += own.support;
        PXP_UNROLL
        for (int i = 0; i < quad_count; i++)
            quad_add(features, cost, at->view, &own, &found[i], quads[i].sums);
    }

    support += vi_exchange_words(support, 1);
    support += vi_exchange_words(support, 2);
    const vint outside = support * (int)(OUTSIDE_COST * (float)cost->highest);
    PXP_UNROLL
    for (int i = 0; i < quad_count; i++) {
        const vint *sums = quads[i].sums;
        const vint halves =
            sums_fold(sums_fold(sums[0], sums[1], 1), sums_fold(sums[2], sums[3], 1), 2);
        totals[i] += vi_select(quads[i].inside, halves, outside);
    }
    return support;
}

/* The costs, from 0 to 1, of the limited planes in all lanes. With a `quad_count` of 1, the upper
 * four lanes must repeat the lower. */
PXP_INLINE vfloat window_costs(const window *at, planes candidates, int quad_count) {
    planes plane[2] = {candidates, candidates};
    if (quad_count == 2) {
        plane[0] = planes_permute(candidates, vi_lanes() & (QUAD - 1));
        plane[1] = planes_permute(candidates, vi_lanes() | QUAD);
    }
    vint support = vi_set(0), totals[2] = {vi_set(0), vi_set(0)};
    for (int column = 0; column < at->cost->columns; column += PXP_LANES)
        support += window_add_segments(at, column, plane, totals, quad_count);
    support += vi_exchange_words(support, QUAD);
    return vi_to_float(sums_fold(totals[0], totals[quad_count - 1], QUAD)) *
           vf_tame_reciprocal(vi_to_float(vi_max(support * at->cost->highest, vi_set(1))));
}

#endif
