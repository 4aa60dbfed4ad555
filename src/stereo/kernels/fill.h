/* Gives each pixel that is not valid the plane of the nearest valid pixel to its left or right,
 * whichever is then further from the camera: what one view cannot see is background. */
#ifndef PXP_STEREO_KERNELS_FILL_H
#define PXP_STEREO_KERNELS_FILL_H

#include "stereo/kernels/check.h"

/* A slope's error grows with the distance, so planes are extended with limits on both. */
static const float STEEPEST_FILL = 0.1f;
static const float LONGEST_FILL = 64.0f;

/* Each lane's nearest set bit, coming from above (-1) or below (1); negative if there is none. The
 * highest bit of a number is the exponent of its float. */
PXP_INLINE vint fill_nearest_bit(vint bits, int direction) {
    return (vf_bits(vi_to_float(direction < 0 ? bits : bits & -bits)) - EXPONENT_OF_ONE) >> 23;
}

/* The nearest valid pixel past a strip, or -1. Lanes look at eight strips at a time. */
PXP_INLINE vint fill_search(const int32_t *masks, int strips, int from, int direction) {
    vint nearest = vi_set(-1);
    for (int first = from + direction;
         lockstep_any(vi_uniform(nearest) < 0 && first >= 0 && first < strips);
         first += direction * PXP_LANES) {
        const vint candidates = vi_lanes() * direction + first;
        const vint bits = vi_gather(masks, vi_clamp(candidates, 0, strips - 1));
        const unsigned found = vm_bits(vi_within(candidates, strips) & vi_less(vi_set(0), bits));
        const vint pixel =
            vi_permute_words(candidates * PXP_LANES + fill_nearest_bit(bits, direction),
                             vi_set(found ? pxp_first_bit(found) : 0));
        if (found && vi_uniform(nearest) < 0)
            nearest = pixel;
    }
    return nearest;
}

/* The plane from one side, extended to each pixel. Its disparity is infinite if there is none. */
PXP_INLINE packed_planes fill_from_side(const pxp_finish_args *args, pxp_site site, map_strip at,
                                        int direction) {
    const int32_t *masks = check_masks(args, site, at);
    const vint below = (vi_set(1) << vi_lanes()) - 1;
    const vint near =
        fill_nearest_bit((direction < 0 ? below : ~below) & masks[site.column], direction);
    const vint source = vi_select(
        vi_less(near, vi_set(0)),
        fill_search(masks, args->from.stride / PXP_LANES, site.column, direction), near + at.x);
    const vmask none = vi_less(source, vi_set(0));
    const vint index = vi_select(none, vi_lanes() + at.x, source) + (at.index - at.x);
    const plane_arrays arrays = map_arrays(&args->from, site, at.view);
    const vint slopes = vi_gather(arrays.slopes, index);
    const planes plane = planes_unpack(floats_gather(arrays.disparity, index), slopes);
    const vfloat disparity =
        vf_fma(vf_clamp(plane.slope_x, -STEEPEST_FILL, STEEPEST_FILL),
               vf_clamp(vi_to_float(vi_lanes() + at.x - source), -LONGEST_FILL, LONGEST_FILL),
               plane.disparity);
    const packed_planes result = {
        vf_select(none, vf_set(INFINITY), vf_clamp(disparity, args->range.low, args->range.high)),
        slopes, vf_zero()};
    return result;
}

/* Works on `from` in place: it uses only valid pixels, and changes only the others. */
PXP_INLINE void fill_background(const pxp_finish_args *args, pxp_site site) {
    const map_strip at = strip_of(&args->from, args->first_view, site);
    const unsigned valid = (unsigned)check_masks(args, site, at)[site.column];
    if (!lockstep_any(valid != PXP_ALL_LANES))
        return;
    const packed_planes left = fill_from_side(args, site, at, -1);
    const packed_planes right = fill_from_side(args, site, at, 1);
    const vmask takes_right = vf_less(right.disparity, left.disparity);
    const vfloat disparity = vf_select(takes_right, right.disparity, left.disparity);
    const vmask filled = vm_from_bits(~valid) & vf_is_finite(disparity);
    const plane_arrays arrays = map_arrays(&args->from, site, at.view);
    vi_store_words_where(filled, (int32_t *)arrays.disparity + at.index, vf_bits(disparity));
    vi_store_words_where(filled, arrays.slopes + at.index,
                         vi_select(takes_right, right.slopes, left.slopes));
}

#endif
