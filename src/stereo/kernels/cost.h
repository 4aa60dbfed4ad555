/* The cost of a plane: the mean of its samples' costs over a window, each weighted by its likeness
 * in colour to the window's middle.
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
    POSITION_UNITS = PXP_PHASES << FRACTION_BITS,
    FULL_SUPPORT = 127
};

/* Where the halves of a segment lie in a view's own rows. */
typedef struct segment {
    int features[2], colors[2];
    vint x;          /* of each lane's sample */
    vint half_start; /* the x of the first sample of each lane's half */
    vint own_index;  /* likewise, the index of its features */
} segment;

/* The upper half starts `gap` pixels after the lower. */
PXP_INLINE segment segment_at(const pxp_features *features, int view, int x, int gap) {
    const vmask upper = vi_less(vi_set(HALF_LANES - 1), vi_lanes());
    segment result;
    PXP_UNROLL
    for (int half = 0; half < 2; half++) {
        result.features[half] = feature_index(features, view, x + half * gap);
        result.colors[half] = color_index(features, view, x + half * gap);
    }
    result.half_start = vi_select(upper, vi_set(x + gap), vi_set(x));
    result.x = result.half_start + (vi_lanes() & (HALF_LANES - 1)) * 2;
    result.own_index = vi_select(upper, vi_set(result.features[1]), vi_set(result.features[0]));
    return result;
}

/* One row of a segment. */
typedef struct sample_row {
    const int32_t *row;
    vint features, colors, support;
} sample_row;

/* Lanes that are not `used` get no support. */
PXP_INLINE sample_row samples_load(const pxp_cost *cost, const segment *where, const int32_t *row,
                                   vint middle_color, vmask used) {
    sample_row result;
    result.row = row;
    result.features = vi_load_halves(row, where->features[0], where->features[1]);
    result.colors = vi_load_halves(row, where->colors[0], where->colors[1]);
    const vfloat likeness = color_likeness(result.colors, middle_color, cost->falloff);
    result.support = vi_select(
        used, vf_to_int(vf_fma(likeness, vf_set(FULL_SUPPORT - 3.0f), vf_set(3.0f))), vi_set(0));
    return result;
}

/* Where halves that start at x, with this disparity, lie in the other view. */
PXP_INLINE vint match_position(const pxp_features *features, int view, vint x, vfloat disparity) {
    return (x + features->pad) * POSITION_UNITS + (1 << FRACTION_BITS) / 2 -
           vf_to_int(disparity * (view_sign(view) * POSITION_UNITS));
}

PXP_INLINE vmask match_is_inside(const pxp_features *features, vint position) {
    return vi_within(position - (features->pad - HALF_MIDDLE) * POSITION_UNITS,
                     features->width * POSITION_UNITS);
}

PXP_INLINE void quad_add_colors(const pxp_features *features, const pxp_cost *cost, int view,
                                const segment *where, const sample_row *own, vint position,
                                vint sums[QUAD]) {
    const vint x = ((position + POSITION_UNITS / 2) >> (FRACTION_BITS + 2)) - features->pad;
    lanes_runs runs;
    lanes_set_runs(&runs, vi_select(match_is_inside(features, position),
                                    color_indices(features, 1 - view, x),
                                    color_indices(features, view, where->half_start)));
    PXP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const vint distance = vi_byte_distance(own->colors, vi_load_runs(own->row, &runs, i));
        sums[i] +=
            vi_min(distance, vi_set(cost->color_limit)) * (own->support * cost->color_weight);
    }
}

/* Adds the weighted costs of the first `count` planes of a quad. A half that leaves the other view
 * is compared with itself, and so adds nothing. */
PXP_INLINE void quad_add(const pxp_features *features, const pxp_cost *cost, int view,
                         const segment *where, const sample_row *own, vint position, int count,
                         vint sums[QUAD]) {
    const vint quarter = position >> FRACTION_BITS;
    const vint index = (quarter & (PXP_FEATURE_RUNS - 1)) * features->pitch + (quarter >> 3) +
                       (1 - view) * PXP_VIEW_RUNS * features->pitch;
    lanes_runs runs;
    lanes_set_runs(&runs, vi_select(match_is_inside(features, position), index, where->own_index));
    const vint weights = own->support * cost->weights;
    PXP_UNROLL
    for (int i = 0; i < QUAD; i++)
        if (i < count)
            sums[i] += vi_mixed_distance(own->features, vi_load_runs(own->row, &runs, i),
                                         cost->limits, weights);
    if (cost->color_weight)
        quad_add_colors(features, cost, view, where, own, position, sums);
}

/* Lanes with the bit `distance` set get the sum of two lanes of `high`; the others of `low`. */
PXP_INLINE vint sums_fold(vint low, vint high, int distance) {
    const vmask keeps_low = vi_equal(vi_lanes() & distance, vi_set(0));
    return vi_select(keeps_low, low, high) +
           vi_exchange_words(vi_select(keeps_low, high, low), distance);
}

PXP_INLINE vint sum_of_half(vint values) {
    values += vi_exchange_words(values, 1);
    return values + vi_exchange_words(values, 2);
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

typedef struct quad {
    planes plane;
    vint sums[QUAD];
    vint outside; /* the support of each half's sample_row that left the other view */
} quad;

/* Adds the segments whose first sample is the window's `column`. Returns each half's support. */
PXP_INLINE vint window_add_segments(const window *at, int column, quad *quads, int quad_count) {
    const pxp_features *features = at->features;
    const pxp_cost *cost = at->cost;
    const int span = cost->column_step * (cost->columns - 1), left = at->x - span / 2;
    const segment where = segment_at(features, at->view, left + column * cost->column_step,
                                     cost->column_step == 1 ? 1 : PXP_LANES);
    const vmask used = vi_within(where.x, pxp_min(features->width, left + span + 1));
    const int top = at->y - cost->row_step * (cost->rows - 1) / 2;
    const int end = pxp_min(top + cost->rows * cost->row_step, features->height);
    int y = top;
    while (y < 0)
        y += cost->row_step;

    vint position[2], advance[2], support = vi_set(0);
    PXP_UNROLL
    for (int i = 0; i < quad_count; i++) {
        const vfloat disparity =
            planes_at(quads[i].plane, vi_to_float(where.half_start + (HALF_MIDDLE - at->x)),
                      vf_set((float)(y - at->y)));
        position[i] = match_position(features, at->view, where.half_start, disparity);
        advance[i] = vf_to_int(quads[i].plane.slope_y *
                               (view_sign(at->view) * (float)(POSITION_UNITS * cost->row_step)));
    }
    const int32_t *row = features_row(features, at->site, y);
    for (; y < end; y += cost->row_step, row += cost->row_step * features_row_stride(features)) {
        const sample_row own = samples_load(cost, &where, row, at->color, used);
        const vint half_support = sum_of_half(own.support);
        support += half_support;
        PXP_UNROLL
        for (int i = 0; i < quad_count; i++) {
            quad_add(features, cost, at->view, &where, &own, position[i], QUAD, quads[i].sums);
            quads[i].outside +=
                vi_select(match_is_inside(features, position[i]), vi_set(0), half_support);
            position[i] -= advance[i];
        }
    }
    return support;
}

/* The costs, from 0 to 1, of the limited planes in all lanes. With a `quad_count` of 1, the upper
 * four lanes must repeat the lower. */
PXP_INLINE vfloat window_costs(const window *at, planes candidates, int quad_count) {
    quad quads[2];
    PXP_UNROLL
    for (int i = 0; i < quad_count; i++) {
        quads[i].plane = quad_count == 1
                             ? candidates
                             : planes_permute(candidates, (vi_lanes() & (QUAD - 1)) + i * QUAD);
        quads[i].outside = vi_set(0);
        PXP_UNROLL
        for (int j = 0; j < QUAD; j++)
            quads[i].sums[j] = vi_set(0);
    }
    vint support = vi_set(0), halves[2];
    for (int column = 0; column < at->cost->columns; column += PXP_LANES)
        support += window_add_segments(at, column, quads, quad_count);
    PXP_UNROLL
    for (int i = 0; i < quad_count; i++) {
        const vint *sums = quads[i].sums;
        halves[i] = sums_fold(sums_fold(sums[0], sums[1], 1), sums_fold(sums[2], sums[3], 1), 2) +
                    quads[i].outside * at->cost->outside;
    }
    const vint total = sums_fold(halves[0], halves[quad_count - 1], QUAD);
    support = vi_max(support + vi_exchange_words(support, QUAD), vi_set(1));
    return vi_to_float(total) * (at->cost->scale / vi_to_float(support));
}

#endif
