/* Bilinear sampling of an image at the end of each vector. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_SAMPLE_H
#define PXP_GEOMETRY_WARP_KERNELS_SAMPLE_H

#include "geometry/warp/kernels/taps.h"

PXP_INLINE void sample_channels(const pxp_warp_args *args, int item, int channel,
                                image_access access, const footprint *at, vreal *samples) {
    const sample_layout layout = access.layout;
    const bool floating = layout.size == sizeof(real);
    tap_row upper, lower;
    gather_taps(&args->from, item, channel, access, at, &upper, &lower);
    EACH_CHANNEL(c, layout) {
        const vreal sample =
            blend(blend(upper.left[c], upper.right[c], at->across, layout),
                  blend(lower.left[c], lower.right[c], at->across, layout), at->down, layout);
        samples[c] = floating ? vr_canonical(sample) : sample;
    }
    if (vm_possible(at->edge)) {
        const vreal unknown =
            floating && !args->valid.data ? vr_nan() : vr_set(args->from.options.border_value);
        EACH_CHANNEL(c, layout) samples[c] = vr_select(at->known, samples[c], unknown);
    }
}

PXP_INLINE void warp_group(const pxp_warp_args *args, pxp_site site, image_access access, int x,
                           const vreal vector[2]) {
    const pxp_image *warped = &args->warped;
    const sample_layout layout = layout_of(warped, access.layout.size, access.layout.channels);
    const footprint at = find_footprint(&args->from, vector, x, site.row);
    char *row = pixels_row(warped, site.item, site.row);
    PXP_KEEP_LOOP
    for (int channel = 0; channel < args->from.channels; channel += layout.channels) {
        vreal samples[MOST_PIXEL_CHANNELS];
        sample_channels(args, site.item, channel, access, &at, samples);
        vr_store_pixels(row + channel * layout.channel_stride, layout, x, warped->width, samples);
    }
    if (args->valid.data)
        row_store_mask(&args->valid, site, x, footprint_is_valid(&args->from.image, &at));
}

PXP_INLINE void warp_site(const pxp_warp_args *args, pxp_site site, image_access access) {
    EACH_BATCH(x, site, args->warped.width) {
        vreal vectors[GROUPS_AHEAD][2];
        EACH_AHEAD(i) row_load(&args->from.flow, 2, site, x + i * GROUP_SPACING, vectors[i]);
        EACH_AHEAD(i) warp_group(args, site, access, x + i * GROUP_SPACING, vectors[i]);
    }
}

#endif
