/* Bilinear sampling of an image at the end of each vector.
 *
 * Most groups lie within a packed image and meet only finite samples, and take a short way. The
 * others take one that minds borders and NaN. Adding zero drops the sign of a zero, which is all
 * that the two could differ in. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_SAMPLE_H
#define PXP_GEOMETRY_WARP_KERNELS_SAMPLE_H

#include "geometry/warp/kernels/taps.h"

/* Returns false if a sample is not finite. */
PXP_INLINE bool sample_inside(const pxp_image *image, const char *pixels, image_access access,
                              const footprint *at, vreal *samples) {
    const bool floating = access.layout.size == sizeof(real);
    const vint offset = packed_offset(image, access, at->x, at->y);
    vreal rows[2][MOST_PIXEL_CHANNELS], total = vr_zero();
    const int planes =
        access.layout.pixel_stride == access.layout.size ? access.layout.channels : 1;
    PXP_UNROLL
    for (int c = 0; c < planes; c++) /* for the next row, whose way a CPU cannot foresee */
        lanes_prefetch(pixels + c * access.layout.channel_stride,
                       offset + 2 * (int)image->row_stride, PXP_LANES * access.layout.pixel_stride);
    PXP_UNROLL
    for (int row = 0; row < 2; row++) {
        tap_row taps;
        vr_gather_neighbors(pixels + row * image->row_stride, access.layout, offset, taps.left,
                            taps.right);
        EACH_CHANNEL(c, access.layout) {
            rows[row][c] = plain_blend(taps.left[c], taps.right[c], at->across);
        }
    }
    EACH_CHANNEL(c, access.layout) {
        const vreal sample = plain_blend(rows[0][c], rows[1][c], at->down);
        samples[c] = floating ? sample + 0 : sample;
        total = c ? total + sample : sample;
    }
    return !floating || !vm_possible(vm_not(vr_is_finite(total)));
}

PXP_INLINE void sample_anywhere(const pxp_warp_args *args, const char *pixels, image_access access,
                                const footprint *at, vreal *samples) {
    const sample_layout layout = access.layout;
    const bool floating = layout.size == sizeof(real);
    const vreal unknown =
        floating && !args->valid.data ? vr_nan() : vr_set(args->from.options.border_value);
    tap_row upper, lower;
    gather_taps(&args->from, pixels, access, at, &upper, &lower);
    EACH_CHANNEL(c, layout) {
        const vreal sample =
            blend(blend(upper.left[c], upper.right[c], at->across, layout),
                  blend(lower.left[c], lower.right[c], at->across, layout), at->down, layout);
        samples[c] = vr_select(at->known, floating ? vr_canonical(sample + 0) : sample, unknown);
    }
}

PXP_INLINE void warp_group(const pxp_warp_args *args, const char *pixels, row_view warped,
                           image_access access, int x, const footprint *at) {
    const int step = access.layout.channels;
    const int channels = access.whole ? step : args->from.channels;
    const bool inside = access.packed && !vm_possible(at->edge);
    int channel = 0;
    PXP_KEEP_LOOP
    do {
        const char *plane = pixels + channel * access.layout.channel_stride;
        vreal samples[MOST_PIXEL_CHANNELS];
        if (__builtin_expect(
                !inside || !sample_inside(&args->from.image, plane, access, at, samples), 0))
            sample_anywhere(args, plane, access, at, samples);
        row_store(row_from_channel(warped, channel), x, samples);
        channel += step;
    } while (channel < channels);
}

/* A CPU finds several footprints first, which shortens the chain that each gather waits for. On
 * CUDA that would take registers from other threads. */
PXP_INLINE void warp_site(const pxp_warp_args *args, pxp_site site, image_access access) {
    if (sweep_is_idle(site))
        return;
    const pxp_image *image = &args->from.image;
    const char *pixels = pixels_row(image, site.item, 0);
    const row_view flow = row_of(&args->from.flow, 2, PXP_ANY_STRIDES, site);
    const row_view warped =
        row_of_samples(&args->warped, access.layout.size, access.layout.channels, site);
    const bool footprints_first = GROUPS_AHEAD == 1;
    EACH_STEP(first, site, flow.width, PXP_SWEEP_GROUPS) {
        vreal vectors[PXP_SWEEP_GROUPS][2];
        footprint at[PXP_SWEEP_GROUPS];
        UNROLL_ON_CUDA
        for (int i = 0; i < PXP_SWEEP_GROUPS; i++) {
            const int x = first + i * GROUP_SPACING;
            row_load(flow, x, vectors[i]);
            if (footprints_first)
                at[i] = find_footprint(&args->from, vectors[i], x, site.row);
        }
        UNROLL_ON_CUDA
        for (int i = 0; i < PXP_SWEEP_GROUPS; i++) {
            const int x = first + i * GROUP_SPACING;
            if (!footprints_first)
                at[i] = find_footprint(&args->from, vectors[i], x, site.row);
            warp_group(args, pixels, warped, access, x, &at[i]);
            if (args->valid.data)
                store_mask(&args->valid, site, x, footprint_is_valid(image, &at[i]));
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
