/* Gives each pixel that is not valid the plane of the nearest valid pixel to its left or right,
 * whichever is then further from the camera: what one view cannot see is background. */
#ifndef PXP_STEREO_KERNELS_FILL_H
#define PXP_STEREO_KERNELS_FILL_H

#include "stereo/kernels/check.h"

/* The index of the highest set bit, read off a float's exponent; negative if there is none. */
PXP_INLINE vint highest_bit(vint bits) {
    return (vf_bits(vi_to_float(bits)) - EXPONENT_OF_ONE) >> 23;
}

/* Each lane's nearest valid pixel among the bits of a strip, towards -1 or 1; or negative. */
PXP_INLINE vint fill_nearest_bit(vint bits, int direction) {
    return highest_bit(direction < 0 ? bits : bits & -bits);
}

/* The nearest valid pixel past a strip, or -1. Lanes look at eight strips at a time. */
PXP_INLINE vint fill_search(const int32_t *masks, int strips, int from, int direction) {
    for (int first = from + direction; first >= 0 && first < strips;
         first += direction * PXP_LANES) {
        const vint candidates = vi_clamp(vi_lanes() * direction + first, 0, strips - 1);
        const vint bits = vi_gather(masks, candidates);
        const unsigned found = vm_bits(vi_less(vi_set(0), bits));
        if (found)
            return vi_permute_words(candidates * PXP_LANES + fill_nearest_bit(bits, direction),
                                    vi_set(pxp_first_bit(found)));
    }
    return vi_set(-1);
}

/* The plane from one side, extended to each pixel. Its disparity is infinite if there is none. */
PXP_INLINE planes fill_from_side(const pxp_finish_args *args, pxp_site site, map_strip at,
                                 int direction) {
    const int32_t *masks = check_masks(args, site, at);
    const vint below = (vi_set(1) << vi_lanes()) - 1;
    const vint near =
        fill_nearest_bit((direction < 0 ? below : ~below) & masks[site.column], direction);
    const vint source = vi_select(
        vi_less(near, vi_set(0)),
        fill_search(masks, args->from.stride / PXP_LANES, site.column, direction), near + at.x);
    planes plane = planes_gather(map_arrays(&args->from, site, at.view),
                                 vi_max(source, vi_set(0)) + (at.index - at.x));
    const vfloat run = vf_clamp(vi_to_float(vi_lanes() + at.x - source), -64.0f, 64.0f);
    plane.disparity = vf_fma(vf_clamp(plane.slope_x, -0.1f, 0.1f), run * 1.0f, plane.disparity);
    plane = planes_limited(plane, args->range);
    plane.disparity = vf_select(vi_less(source, vi_set(0)), vf_set(INFINITY), plane.disparity);
    return plane;
}

/* Works on `from` in place: it uses only valid pixels, and writes only the others. */
PXP_INLINE void fill_background(const pxp_finish_args *args, pxp_site site) {
    const map_strip at = strip_of(&args->from, args->first_view, site);
    const unsigned valid = (unsigned)check_masks(args, site, at)[site.column];
    if (valid == PXP_ALL_LANES)
        return;
    const planes left = fill_from_side(args, site, at, -1),
                 right = fill_from_side(args, site, at, 1);
    const planes further = planes_select(vf_less(right.disparity, left.disparity), right, left);
    const plane_arrays arrays = map_arrays(&args->from, site, at.view);
    const vmask filled = vm_from_bits(~valid) & vf_is_finite(further.disparity);
    vf_store(arrays.disparity + at.index,
             vf_select(filled, further.disparity, vf_load(arrays.disparity + at.index)));
    vi_store_words(arrays.slopes + at.index, vi_select(filled, planes_pack_slopes(further),
                                                       vi_load_words(arrays.slopes + at.index)));
}

#endif
