/* From a plane for each tile to a plane for each pixel.
 *
 * A strip of eight pixels takes the planes of the 4x2 tiles around it, and groups those that agree
 * into at most four surfaces. Where there are several, each pixel takes the one of least cost over
 * a small window of its own. Its plane is then the mean of that surface's planes, weighted by
 * nearness. Lanes hold the strip's even pixels and then its odd ones, as in a segment. */
#ifndef PXP_STEREO_KERNELS_CHOOSE_H
#define PXP_STEREO_KERNELS_CHOOSE_H

#include "stereo/kernels/cost.h"

typedef struct nearby_tiles {
    planes plane; /* anchored at the map_strip's first pixel */
    vfloat cost;
    vfloat x, y; /* of their own anchors, from that pixel */
} nearby_tiles;

PXP_INLINE nearby_tiles choose_nearby(const pxp_finish_args *args, pxp_site site, map_strip at) {
    const pxp_plane_map *map = &args->from;
    const vint down = map->shift == 3 ? VI_TABLE(-1, -2, 0, -1, 1, 0, 2, 1) * 4
                                      : VI_TABLE(-2, -6, -2, -2, 2, 2, 6, 2);
    vint columns = ((vi_lanes() & 3) * 4 + (at.x - 2)) >> map->shift,
         rows = (down + at.y) >> map->shift;
    columns = vi_clamp(columns, 0, map->columns - 1);
    rows = vi_clamp(rows, 0, map->rows - 1);
    const plane_arrays arrays = map_arrays(map, site, at.view);
    const vint index = rows * map->stride + columns;
    const vint x = map_anchors(map, columns) - at.x, y = map_anchors(map, rows) - at.y;
    const nearby_tiles tiles = {planes_moved(planes_gather(arrays, index), -x, -y),
                                floats_gather(arrays.score, index), vi_to_float(x), vi_to_float(y)};
    return tiles;
}

typedef struct surfaces {
    int count;
    vint leader; /* as in a quad: the lane of each surface's cheapest tile */
    vint of_tile;
} surfaces;

PXP_INLINE surfaces choose_surfaces(const nearby_tiles *tiles) {
    const vfloat middle = planes_at(tiles->plane, vf_set(0.5f * (PXP_LANES - 1)), vf_zero());
    surfaces found = {0, vi_set(0), vi_set(QUAD)};
    vmask left = vi_equal(found.of_tile, vi_set(QUAD));
    do {
        const int lane = vf_least_lane(vf_select(left, tiles->cost, vf_set(INFINITY)));
        const vmask joins = left & vf_below(vf_abs(middle - vf_broadcast(middle, lane)), 0.8f);
        found.of_tile = vi_select(joins, vi_set(found.count), found.of_tile);
        found.leader = vi_select(vi_equal(vi_lanes() & (QUAD - 1), vi_set(found.count)),
                                 vi_set(lane), found.leader);
        left = left & vm_not(joins);
    } while (++found.count < QUAD && vm_any(left));
    return found;
}

/* Each pixel's cost of each surface. */
PXP_INLINE void choose_costs(const pxp_finish_args *args, pxp_site site, map_strip at,
                             planes leaders, int count, vfloat costs[QUAD]) {
    const pxp_features *features = &args->features;
    const segment middle = segment_at(features, at.view, at.x, 1);
    const vint colors =
        vi_load_halves(features_row(features, site, at.y), middle.colors[0], middle.colors[1]);
    vint sums[QUAD] = {vi_set(0), vi_set(0), vi_set(0), vi_set(0)}, support = vi_set(0);
    for (int dx = -1; dx <= 1; dx++) {
        const segment where = segment_at(features, at.view, at.x + dx, 1);
        for (int dy = -1 + (dx & 1); dy <= 1; dy += 2) {
            const sample_row own =
                samples_load(&args->cost, &where, features_row(features, site, at.y + dy), colors,
                             vi_within(where.x, features->width));
            const vfloat disparity = planes_at(
                leaders, vi_to_float(where.half_start + (HALF_MIDDLE - at.x)), vf_set((float)dy));
            quad_add(features, &args->cost, at.view, &where, &own,
                     match_position(features, at.view, where.half_start, disparity), count, sums);
            support += own.support;
        }
    }
    const vfloat scale = args->cost.scale / vi_to_float(vi_max(support, vi_set(1)));
    const vfloat x = vi_to_float(middle.x);
    PXP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const vfloat target = x - vf_broadcast(leaders.disparity, i) * view_sign(at.view);
        const vmask inside =
            vf_above(target, 1.0f) & vf_below(target, (float)(features->width - 2));
        costs[i] = vf_select(inside, vi_to_float(sums[i]) * scale,
                             vf_set((float)args->cost.outside * args->cost.scale));
    }
}

PXP_INLINE vfloat choose_nearness(const pxp_finish_args *args, const nearby_tiles *tiles, int lane,
                                  vfloat x) {
    const vfloat distance =
        vf_square_sum(x - vf_broadcast(tiles->x, lane), vf_broadcast(tiles->y, lane));
    const vfloat root = vf_rough_reciprocal(distance + 0.5f * (float)(1 << 2 * args->from.shift));
    return root * root;
}

PXP_INLINE void choose_planes(const pxp_finish_args *args, pxp_site site) {
    const map_strip at = strip_of(&args->to, args->first_view, site);
    const nearby_tiles tiles = choose_nearby(args, site, at);
    const surfaces found = choose_surfaces(&tiles);
    const vfloat x = vi_to_float(vi_lanes());
    vint chosen = vi_set(0);
    if (found.count > 1) {
        vfloat costs[QUAD], least = vf_set(INFINITY);
        choose_costs(args, site, at, planes_permute(tiles.plane, found.leader), found.count, costs);
        PXP_UNROLL
        for (int i = 0; i < QUAD; i++) {
            const vfloat cost = vf_permute(costs[i], VI_TABLE(0, 4, 1, 5, 2, 6, 3, 7));
            const vmask better = vf_less(cost, least) & vi_less(vi_set(i), vi_set(found.count));
            chosen = vi_select(better, vi_set(i), chosen);
            least = vf_select(better, cost, least);
        }
    }
    planes sum = planes_facing(vf_zero());
    vfloat cost = vf_zero(), total = vf_zero();
    PXP_UNROLL
    for (int lane = 0; lane < PXP_LANES; lane++) {
        const vmask member = vi_equal(chosen, vi_permute_words(found.of_tile, vi_set(lane)));
        const vfloat weight = vf_or_zero(member, choose_nearness(args, &tiles, lane, x));
        const planes plane = planes_broadcast(tiles.plane, lane);
        sum.disparity = vf_fma(weight, vf_fma(plane.slope_x, x, plane.disparity), sum.disparity);
        sum.slope_x = vf_fma(weight, plane.slope_x, sum.slope_x);
        sum.slope_y = vf_fma(weight, plane.slope_y, sum.slope_y);
        cost = vf_fma(weight, vf_broadcast(tiles.cost, lane), cost);
        total += weight;
    }
    const vfloat share = 1.0f / total;
    const planes mean = {sum.disparity * share, sum.slope_x * share, sum.slope_y * share};
    planes_store(map_arrays(&args->to, site, at.view), at.index, planes_limited(mean, args->range),
                 cost * share);
}

#endif
