/* Writes one view's planes and confidence to the caller's images. */
#ifndef PXP_STEREO_KERNELS_RESULTS_H
#define PXP_STEREO_KERNELS_RESULTS_H

#include "stereo/kernels/planes.h"

enum {
    CANONICAL_NAN = 0x7fc00000,
    VALID_BYTE = 255
};

/* The pixels of a strip that lie in the image, and those of them that get a value and not NaN. */
typedef struct results_strip {
    int item, x, y, count;
    vmask known;
} results_strip;

PXP_INLINE char *results_pixel(const pxp_target *target, const results_strip *at) {
    return target->data + at->item * target->image_stride + at->y * target->row_stride +
           at->x * target->pixel_stride;
}

PXP_INLINE void results_write(const pxp_target *target, const results_strip *at, int channel,
                              vfloat values) {
    if (!target->data)
        return;
    char *pixel = results_pixel(target, at) + channel * target->channel_stride;
    values = vf_select(at->known, values, vf_from_bits(vi_set(CANONICAL_NAN)));
    if (at->count >= PXP_LANES && target->pixel_stride == sizeof(float))
        vf_store((float *)pixel, values);
    else
        vf_store_strided(pixel, target->pixel_stride, at->count, values);
}

PXP_INLINE void write_stereo_results(const pxp_results_args *args, pxp_site site) {
    const map_strip from = strip_of(&args->map, args->view, site);
    const plane_arrays arrays = map_arrays(&args->map, site, from.view);
    const planes plane = planes_load(arrays, from.index);
    const vfloat confidence = vf_load(arrays.score + from.index);
    const vmask valid = vf_above(confidence, 0.0f);
    results_strip at = {site.item, from.x, from.y, args->map.columns - from.x,
                        vm_from_bits(PXP_ALL_LANES)};
    results_write(&args->confidence, &at, 0, confidence);
    if (args->valid.data)
        vi_store_strided_bytes(results_pixel(&args->valid, &at), args->valid.pixel_stride, at.count,
                               vi_select(valid, vi_set(VALID_BYTE), vi_set(0)));
    if (!args->dense)
        at.known = valid;
    results_write(&args->disparity, &at, 0, plane.disparity);
    results_write(&args->slopes, &at, 0, plane.slope_x);
    results_write(&args->slopes, &at, 1, plane.slope_y);
    if (args->normals.data) {
        const vfloat z = 1.0f / vf_sqrt(vf_square_sum(plane.slope_x, plane.slope_y) + 1.0f);
        results_write(&args->normals, &at, 0, -plane.slope_x * z);
        results_write(&args->normals, &at, 1, -plane.slope_y * z);
        results_write(&args->normals, &at, 2, z);
    }
}

#endif
