/* The first planes of a level. A site is a tile, and rows of the two views alternate. */
#ifndef PXP_STEREO_KERNELS_START_H
#define PXP_STEREO_KERNELS_START_H

#include "stereo/kernels/tile.h"

PXP_INLINE tile start_tile(const pxp_search_args *args, pxp_site site) {
    return tile_at(args, site, site.row & 1, site.column, site.row >> 1);
}

/* The whole disparities of the range that keep the anchor in the other view: at least one. */
PXP_INLINE void start_bounds(const pxp_search_args *args, const tile *self, int *low, int *high) {
    const int last = args->features.width - 1, x = self->at.view ? last - self->at.x : self->at.x;
    const int least = (int)floorf(args->range.low), most = (int)ceilf(args->range.high);
    *low = pxp_clamp(x - last, least, most);
    *high = pxp_clamp(x, least, most);
}

PXP_INLINE void start_offer(const pxp_search_args *args, tile *self, planes candidates,
                            vfloat handicap) {
    candidates = planes_limited(candidates, args->range);
    const vfloat costs = window_costs(&self->at, candidates, 2);
    tile_offer(self, candidates, costs, costs + handicap);
}

PXP_INLINE void search_disparities(const pxp_search_args *args, pxp_site site) {
    tile self = start_tile(args, site);
    int low, high;
    start_bounds(args, &self, &low, &high);
    for (int first = low; first <= high; first += PXP_LANES)
        start_offer(args, &self, planes_facing(vi_to_float(vi_lanes() + first)), vf_zero());
    tile_store(&self);
}

PXP_INLINE void draw_planes(const pxp_search_args *args, pxp_site site) {
    tile self = start_tile(args, site);
    int low, high;
    start_bounds(args, &self, &low, &high);
    const vint bits = tile_random(args, &self, vi_set(0));
    const vfloat share = vf_fma(random_signed(bits, 0), vf_set(0.5f), vf_set(0.5f));
    const planes drawn = {vf_lerp(vf_set((float)low), vf_set((float)high), share),
                          random_signed(bits, 1) * 0.5f, random_signed(bits, 2) * 0.5f};
    self.best = planes_limited(drawn, args->range);
    tile_store(&self);
}

/* The planes of the four nearest tiles of the coarser level, in lanes 0 to 3 and again above. */
PXP_INLINE planes start_parents(const pxp_search_args *args, const tile *self) {
    const pxp_plane_map *parents = &args->parents;
    const int side = 2 << parents->shift, shift = parents->shift + 1;
    const vint columns = vi_clamp((vi_lanes() & 1) + ((self->at.x - side / 2 - 1) >> shift), 0,
                                  parents->columns - 1);
    const vint rows = vi_clamp((vi_lanes() >> 1 & 1) + ((self->at.y - side / 2 - 1) >> shift), 0,
                               parents->rows - 1);
    planes parent = planes_gather(map_arrays(parents, self->at.site, self->at.view),
                                  rows * parents->stride + columns);
    /* Pixel x of the coarser level lies at 2x + 1/2. */
    parent.disparity *= 2.0f;
    parent.disparity =
        planes_at(parent, vi_to_float(self->at.x - map_anchors(parents, columns) * 2) - 0.5f,
                  vi_to_float(self->at.y - map_anchors(parents, rows) * 2) - 0.5f);
    return parent;
}

/* Thin things vanish at coarse levels, so tiles also probe the range. A tile's probes are evenly
 * spread, and each row shifts them by the golden ratio, so that a few rows try every disparity. */
PXP_INLINE planes start_probes(const pxp_search_args *args, const tile *self, vint probe,
                               vfloat inherited) {
    int low, high;
    start_bounds(args, self, &low, &high);
    vfloat top = vf_set((float)high);
    if (args->open_range)
        top = vf_min(top, vf_fma(inherited - (float)low, vf_set(4.0f), vf_set((float)low + 16.0f)));
    const uint32_t turn =
        (uint32_t)self->row * 0x9e3779b9U + (uint32_t)self->column * 0x6a09e667U + args->seed;
    const vfloat share = (vi_to_float(probe) + (float)(turn >> 16) * (1.0f / 65536)) /
                         (float)(QUAD + args->probes * PXP_LANES);
    return planes_facing(vf_lerp(vf_set((float)low), top, share));
}

PXP_INLINE void inherit_planes(const pxp_search_args *args, pxp_site site) {
    tile self = start_tile(args, site);
    const planes parents = start_parents(args, &self);
    const vfloat inherited = vf_broadcast(parents.disparity, 0);
    for (int round = 0; round <= args->probes; round++) {
        const vint probe = vi_lanes() + (round * PXP_LANES - QUAD);
        const vmask is_parent = vi_less(probe, vi_set(0));
        start_offer(args, &self,
                    planes_select(is_parent, parents, start_probes(args, &self, probe, inherited)),
                    vf_select(is_parent, vf_zero(), vf_set(0.05f)));
    }
    tile_store(&self);
}

#endif
