/* A tile in search of its plane. */
#ifndef PXP_STEREO_KERNELS_TILE_H
#define PXP_STEREO_KERNELS_TILE_H

#include "stereo/kernels/cost.h"

static const uint32_t GOLDEN_STEP = 0x9e3779b9U; /* 2^32 over the golden ratio */

typedef struct tile {
    int column, row, index;
    window at;
    plane_arrays arrays;
    planes best;         /* the same in all lanes */
    vfloat cost, energy; /* of the best; its energy includes smoothness */
} tile;

PXP_INLINE tile tile_at(const pxp_search_args *args, pxp_site site, int view, int column, int row) {
    const pxp_plane_map *map = &args->map;
    const tile result = {column,
                         row,
                         row * map->stride + column,
                         window_at(&args->features, &args->cost, site, view,
                                   map_anchor(map, column), map_anchor(map, row)),
                         map_arrays(map, site, view),
                         planes_facing(vf_set(args->range.low)),
                         vf_set(1.0f),
                         vf_set(INFINITY)};
    return result;
}

/* For the tiles further along, which are visited `spacing` apart. Small ones are slow enough to do
 * without. */
PXP_INLINE void tile_prefetch(const pxp_search_args *args, const tile *self, int spacing) {
    const pxp_cost *cost = &args->cost;
    const window *at = &self->at;
    if (args->map.shift < 2)
        return;
    const int top = at->y - cost->row_step * (cost->rows - 1) / 2;
    for (int i = 0; i < cost->rows; i++)
        features_prefetch(at->features,
                          features_row(at->features, at->site, top + i * cost->row_step), at->view,
                          at->x, vf_uniform(self->best.disparity), self->column / spacing,
                          LINE_PIXELS / spacing >> args->map.shift);
}

/* Keeps the candidate of least energy, if it beats the best so far. */
PXP_INLINE void tile_offer(tile *self, planes candidates, vfloat costs, vfloat energies) {
    const int lane = vf_least_lane(energies);
    const vfloat least = vf_broadcast(energies, lane);
    const vmask better = vf_less(least, self->energy);
    self->best = planes_select(better, planes_broadcast(candidates, lane), self->best);
    self->cost = vf_select(better, vf_broadcast(costs, lane), self->cost);
    self->energy = vf_min(least, self->energy);
}

PXP_INLINE void tile_store(const tile *self) {
    plane_store_one(self->arrays, self->index, self->best, self->cost);
}

/* Random bits that depend on the stage, the tile and `draw` alone. */
PXP_INLINE vint tile_random(const pxp_search_args *args, const tile *self, vint draw) {
    const uint32_t place = (uint32_t)self->index * PXP_VIEWS + (uint32_t)self->at.view;
    return vi_hash(vi_set((int)(place * GOLDEN_STEP + args->seed)) ^
                   vi_wrapping_multiply(draw, 0x85ebca6bU));
}

/* One of three numbers from -1 to 1 that random bits hold. */
PXP_INLINE vfloat random_signed(vint bits, int which) {
    return vf_fma(vi_to_float((bits >> 10 * which) & 1023), vf_set(1.0f / 512),
                  vf_set(-1023.0f / 1024));
}

#endif
