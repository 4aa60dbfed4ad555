/* The left-right check, which turns each pixel's cost into a confidence. A pixel is valid if the
 * other view has the same disparity where it leads, and its cost is low enough. */
#ifndef PXP_STEREO_KERNELS_CHECK_H
#define PXP_STEREO_KERNELS_CHECK_H

#include "stereo/kernels/planes.h"

/* The masks of a row of strips. */
PXP_INLINE int32_t *check_masks(const pxp_finish_args *args, pxp_site site, map_strip at) {
    return (int32_t *)(site.scratch + args->masks) +
           (ptrdiff_t)(at.view * args->from.rows + at.y) * (args->from.stride / PXP_LANES);
}

/* Changes the scores of `from` in place. */
PXP_INLINE void check_views(const pxp_finish_args *args, pxp_site site) {
    const pxp_plane_map *map = &args->from;
    const map_strip at = strip_of(map, args->first_view, site);
    const plane_arrays own = map_arrays(map, site, at.view);
    const vint x = vi_lanes() + at.x;
    const vmask exists = vi_within(x, map->columns);
    const vfloat disparity = vf_or_zero(exists, vf_load(own.disparity + at.index));
    const vint target = vf_to_int(vf_floor(vi_to_float(x) + 0.5f - disparity * view_sign(at.view)));
    const float *other = map_arrays(map, site, 1 - at.view).disparity + (at.index - at.x);
    const vfloat gap =
        vf_abs(floats_gather(other, vi_clamp(target, 0, map->columns - 1)) - disparity);
    const vfloat cost = vf_load(own.score + at.index);
    const vfloat doubt = vf_max(gap * (1.0f / 0.8f), cost * (1.0f / 0.8f));
    const vmask passes = vi_within(target - 3, map->columns - 2 * 3) & vf_below(doubt, 1.0f);
    const vmask valid = args->enabled ? exists & passes : exists;
    vf_store(own.score + at.index, vf_or_zero(valid, vf_max(1.0f - doubt, vf_set(0.01f))));
    const unsigned bits = vm_bits(valid);
    if (lanes_leader())
        check_masks(args, site, at)[site.column] = (int32_t)bits;
}

#endif
