/* An iteration of PatchMatch. A tile tries its neighbours' planes, and then changes to the best:
 * the plane through its neighbours, the other view's plane, and random steps of shrinking size.
 *
 *   energy = cost + smoothness * sum over 4 neighbours of likeness * need * min(gap / limit, 1)
 *
 * where the gap is the mean distance between two planes at their two anchors. A tile needs a
 * neighbour more, the worse it matches and the better that one does.
 *
 * A stage updates every second tile, or every second row, and reads only tiles that rest. The
 * right view rests where the left one works. */
#ifndef PXP_STEREO_KERNELS_IMPROVE_H
#define PXP_STEREO_KERNELS_IMPROVE_H

#include "stereo/kernels/tile.h"

/* The lanes of the first round. The last three hold tiles further away. */
enum {
    LANE_SELF,
    LANE_LEFT,
    LANE_RIGHT,
    LANE_UP,
    LANE_DOWN
};

/* The lanes of the second round that hold no random step. */
enum {
    LANE_FITTED,
    LANE_OTHER_VIEW
};

/* Planes agree if they are this near, for each pixel of a tile's side. */
static const float AGREEING_GAP = 0.2f;
static const float WIDEST_SMOOTH_GAP = 1.67f; /* the limit above, in pixels */
static const float LEAST_BOND = 0.05f;        /* added to the likeness */
static const float FITTED_TOLERANCE = 2.0f;   /* a neighbour further off is on another surface */
/* The need is 1 where both tiles have the usual cost. */
static const float USUAL_COST = 0.35f;
static const float NEED_PER_COST = 2.0f;
static const float NEED_PER_LEAD = 3.0f;
static const float LEAST_NEED = 0.1f;
/* Each random step halves this often, and changes the slopes by these times its reach. */
static const float STEP_HALVINGS = 1.5f;
static const float TILT_ACROSS = 0.1f;
static const float TILT_DOWN = 0.2f;

typedef struct neighbours {
    planes plane;  /* anchored at the tile */
    vfloat offset; /* of their own anchors, along their axis */
    vfloat bond;   /* the weight of their smoothness term */
} neighbours;

PXP_INLINE vfloat improve_need(const tile *self, vint neighbour) {
    const float own = self->arrays.score[self->index];
    const float alone = 1.0f + NEED_PER_COST * (own - USUAL_COST);
    return vf_max(alone + NEED_PER_LEAD * (own - floats_gather(self->arrays.score, neighbour)),
                  vf_set(LEAST_NEED));
}

/* The lanes after the four neighbours take three of the four directions, and go 3, 5, 7 or 9 tiles.
 * Where the grid ends, the tile stands in for its neighbour. */
PXP_INLINE neighbours improve_neighbours(const pxp_search_args *args, const tile *self) {
    const pxp_plane_map *map = &args->map;
    const vint bits = tile_random(args, self, vi_set(0));
    const vmask far = vi_less(vi_set(LANE_DOWN), vi_lanes());
    const vint direction = vi_select(far, vi_lanes() + (bits & 3), vi_lanes() - LANE_LEFT) & 3;
    const vint distance =
        vi_select(far, ((bits >> vi_lanes() * 3) & 3) * 2 + 3, VI_TABLE(0, 1, 1, 1, 1, 0, 0, 0));
    const vint step = ((direction & 1) * 2 - 1) * distance;
    const vmask across = vi_less(direction, vi_set(2));
    vint dx = vi_select(across, step, vi_set(0)), dy = step - dx;
    const vmask exists =
        vi_within(dx + self->column, map->columns) & vi_within(dy + self->row, map->rows);
    dx = vi_select(exists, dx, vi_set(0));
    dy = vi_select(exists, dy, vi_set(0));
    const int side = 1 << map->shift;

    neighbours result;
    const vint index = dy * map->stride + dx + self->index;
    result.plane = planes_moved(planes_gather(self->arrays, index), dx * -side, dy * -side);
    result.offset = vi_to_float((dx + dy) * side);
    const pxp_features *features = &args->features;
    const int y = pxp_min(self->at.y, features->height - 1);
    const vint rows = vi_clamp(dy * side + self->at.y, 0, features->height - 1) - y;
    const vint colors =
        vi_gather(features_row(features, self->at.site, y),
                  rows * (int)features_row_stride(features) +
                      color_indices(features, self->at.view, dx * side + self->at.x));
    const vfloat likeness = color_likeness(colors, self->at.color, args->cost.falloff);
    result.bond = vf_or_zero(exists, (likeness + LEAST_BOND) * args->cost.smoothness *
                                         improve_need(self, index));
    return result;
}

PXP_INLINE vfloat improve_roughness(const neighbours *around, planes candidates) {
    vfloat sum = vf_zero();
    PXP_UNROLL
    for (int lane = LANE_LEFT; lane <= LANE_DOWN; lane++) {
        const vfloat tilt = lane <= LANE_RIGHT
                                ? candidates.slope_x - vf_broadcast(around->plane.slope_x, lane)
                                : candidates.slope_y - vf_broadcast(around->plane.slope_y, lane);
        const vfloat here = candidates.disparity - vf_broadcast(around->plane.disparity, lane);
        const vfloat there = vf_fma(tilt, vf_broadcast(around->offset, lane), here);
        const vfloat gap =
            vf_min((vf_abs(here) + vf_abs(there)) * (0.5f / WIDEST_SMOOTH_GAP), vf_set(1.0f));
        sum = vf_fma(gap, vf_broadcast(around->bond, lane), sum);
    }
    return sum;
}

PXP_INLINE void improve_offer(tile *self, const neighbours *around, planes candidates,
                              vfloat costs) {
    tile_offer(self, candidates, costs, costs + improve_roughness(around, candidates));
}

/* Where all neighbours agree with the tile, it keeps its plane and its cost unmeasured. */
PXP_INLINE void improve_from_neighbours(const pxp_search_args *args, tile *self,
                                        const neighbours *around) {
    const planes candidates = planes_limited(around->plane, args->range);
    const vfloat gap = vf_abs(candidates.disparity - vf_broadcast(candidates.disparity, LANE_SELF));
    const bool differ = vm_any(vf_above(gap, AGREEING_GAP * (float)(1 << args->map.shift)));
    vfloat costs =
        vf_select(vm_lane(LANE_SELF), vf_set(self->arrays.score[self->index]), vf_set(INFINITY));
    if (lockstep_any(differ)) {
        const vfloat measured = window_costs(&self->at, candidates, 2);
        costs = differ ? measured : costs;
    }
    improve_offer(self, around, candidates, costs);
}

/* The plane through the four neighbours' anchors. The best plane stands in for those that lie on
 * another surface. */
PXP_INLINE planes improve_fitted(const pxp_search_args *args, const tile *self,
                                 const neighbours *around) {
    const vmask across = vi_less(vi_lanes(), vi_set(LANE_UP));
    const vfloat tilt = vf_select(across, around->plane.slope_x - self->best.slope_x,
                                  around->plane.slope_y - self->best.slope_y);
    vfloat rise = vf_fma(tilt, around->offset, around->plane.disparity - self->best.disparity);
    rise = vf_or_zero(vf_below(vf_abs(rise), FITTED_TOLERANCE), rise);
    const vfloat left = vf_broadcast(rise, LANE_LEFT), right = vf_broadcast(rise, LANE_RIGHT);
    const vfloat up = vf_broadcast(rise, LANE_UP), down = vf_broadcast(rise, LANE_DOWN);
    const float per_pixel = 1.0f / (float)(2 << args->map.shift);
    const planes fitted = {self->best.disparity + (left + right + up + down) * 0.25f,
                           self->best.slope_x + (right - left) * per_pixel,
                           self->best.slope_y + (down - up) * per_pixel};
    return fitted;
}

/* The plane of the other view's nearest resting tile to where the best plane leads. There it is
 * d = D + a (x' - X') with x' = x - sign d, so here d = (D + a (x - X')) / (1 + sign a). */
PXP_INLINE planes improve_from_other_view(const pxp_search_args *args, const tile *self,
                                          bool by_rows) {
    const pxp_plane_map *map = &args->map;
    const float sign = view_sign(self->at.view);
    const int x = vi_uniform(vf_to_int((float)self->at.x + 0.5f - self->best.disparity * sign));
    /* In red-black order, the resting tiles lie an even number of columns from this one. */
    const int side = 1 << map->shift;
    const int column = by_rows ? x >> map->shift
                               : self->column + ((x - self->at.x + side) >> (map->shift + 1)) * 2;
    if (column < 0 || column >= map->columns)
        return self->best;
    const plane_arrays arrays = map_arrays(map, self->at.site, 1 - self->at.view);
    const int index = self->row * map->stride + column;
    const planes other =
        planes_moved(planes_unpack(vf_set(arrays.disparity[index]), vi_set(arrays.slopes[index])),
                     vi_set((self->column - column) * side), vi_set(0));
    const vfloat scale = vf_tame_reciprocal(vf_fma(other.slope_x, vf_set(sign), vf_set(1.0f)));
    const planes result = {other.disparity * scale, other.slope_x * scale, other.slope_y * scale};
    return result;
}

/* Four random steps from the best plane, each smaller than the last. */
PXP_INLINE planes improve_steps(const pxp_search_args *args, const tile *self, int round) {
    const vint step = ((QUAD - 1 - vi_lanes()) & (QUAD - 1)) + round * QUAD;
    const vint bits = tile_random(args, self, step + 1);
    const vfloat reach =
        vf_from_bits(vf_bits(vf_set(args->reach)) - step * (int)(STEP_HALVINGS * (1 << 23)));
    const planes moved = {vf_fma(random_signed(bits, 0), reach, self->best.disparity),
                          vf_fma(random_signed(bits, 1), reach * TILT_ACROSS, self->best.slope_x),
                          vf_fma(random_signed(bits, 2), reach * TILT_DOWN, self->best.slope_y)};
    return moved;
}

PXP_INLINE void improve_tile(const pxp_search_args *args, pxp_site site, int view, int column,
                             int row, bool by_rows) {
    tile self = tile_at(args, site, view, column, row);
    const neighbours around = improve_neighbours(args, &self);
    improve_from_neighbours(args, &self, &around);
    tile_prefetch(args, &self, 2);
    for (int round = 0; round < args->refinements; round++) {
        planes changes = improve_steps(args, &self, round);
        const vint lanes = vi_lanes() & (QUAD - 1);
        if (round == 0)
            changes = planes_select(vi_equal(lanes, vi_set(LANE_FITTED)),
                                    improve_fitted(args, &self, &around), changes);
        if (round == 0 && args->view_propagation)
            changes = planes_select(vi_equal(lanes, vi_set(LANE_OTHER_VIEW)),
                                    improve_from_other_view(args, &self, by_rows), changes);
        changes = planes_limited(changes, args->range);
        improve_offer(&self, &around, changes, window_costs(&self.at, changes, 1));
    }
    tile_store(&self);
}

/* A site is a pair of tiles, and rows of the two views alternate. */
PXP_INLINE void improve_planes(const pxp_search_args *args, pxp_site site) {
    const int view = site.row & 1, row = site.row >> 1;
    const int column = 2 * site.column + ((row + view + args->parity) & 1);
    if (column < args->map.columns)
        improve_tile(args, site, view, column, row, false);
}

/* A site is a whole row, of the view that works there. */
PXP_INLINE void sweep_planes(const pxp_search_args *args, pxp_site site) {
    const int columns = args->map.columns, view = (site.row + args->parity) & 1;
    for (int i = 0; i < columns; i++)
        improve_tile(args, site, view, args->backwards ? columns - 1 - i : i, site.row, true);
}

#endif
