/* Bilinear sampling of an image at the end of each vector. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_SAMPLE_H
#define PXP_GEOMETRY_WARP_KERNELS_SAMPLE_H

#include "geometry/warp/kernels/taps.h"

PXP_INLINE void sample_channels(const pxp_warp_args *args, const char *pixels, image_access access,
                                const footprint *at, bool inside, vreal *samples) {
    const sample_layout layout = access.layout;
    const bool floating = layout.size == sizeof(real);
    const vreal unknown =
        floating && !args->valid.data ? vr_nan() : vr_set(args->from.options.border_value);
    tap_row upper, lower;
    gather_taps(&args->from, pixels, access, at, inside, &upper, &lower);
    EACH_CHANNEL(c, layout) {
        vreal sample =
            blend(blend(upper.left[c], upper.right[c], at->across, layout),
                  blend(lower.left[c], lower.right[c], at->across, layout), at->down, layout);
        sample = floating ? vr_canonical(sample) : sample;
        samples[c] = inside ? sample : vr_select(at->known, sample, unknown);
    }
}

PXP_INLINE void warp_pixels(const pxp_warp_args *args, const char *pixels, row_view warped,
                            image_access access, int x, const footprint *at, bool inside) {
    const int step = access.layout.channels;
    const int channels = access.whole ? step : args->from.channels;
    int channel = 0;
    PXP_KEEP_LOOP
    do {
        vreal samples[MOST_PIXEL_CHANNELS];
        sample_channels(args, pixels + channel * access.layout.channel_stride, access, at, inside,
                        samples);
        row_store(row_from_channel(warped, channel), x, samples);
        channel += step;
    } while (channel < channels);
}

PXP_INLINE void warp_site(const pxp_warp_args *args, pxp_site site, image_access access) {
    const pxp_image *image = &args->from.image;
    const char *pixels = pixels_row(image, site.item, 0);
    const row_view flow = row_of(&args->from.flow, 2, PXP_ANY_STRIDES, site);
    const row_view warped =
        row_of_samples(&args->warped, access.layout.size, access.layout.channels, site);
    EACH_BATCH(first, site, flow.width) {
        vreal vectors[GROUPS_AHEAD][2];
        EACH_AHEAD(i) row_load(flow, first + i * GROUP_SPACING, vectors[i]);
        EACH_AHEAD(i) {
            const int x = first + i * GROUP_SPACING;
            const footprint at = find_footprint(&args->from, vectors[i], x, site.row);
            if (access.packed && !vm_possible(at.edge))
                warp_pixels(args, pixels, warped, access, x, &at, true);
            else
                warp_pixels(args, pixels, warped, access, x, &at, false);
            if (args->valid.data)
                store_mask(&args->valid, site, x, footprint_is_valid(image, &at));
        }
    }
}

/* Any strides. Only floats can be float64. */
PXP_INLINE void warp_any(const pxp_warp_args *args, pxp_site site) {
    const pxp_image *image = &args->from.image;
    if (sizeof(real) == sizeof(double) || image->type == PXP_FLOAT32)
        warp_site(args, site, any_access(image, PXP_FLOAT32));
    else
        warp_site(args, site, any_access(image, image->type == PXP_UINT8 ? PXP_UINT8 : PXP_UINT16));
}

#endif
