/* The next level of a pyramid: the filter [1 3 3 1] / 8 along both axes, at every second pixel.
 *
 * Pixel x of the result lies at 2x + 1/2 of the source whatever its size, since an odd side grows
 * by a repeated pixel. Distances therefore halve exactly. */
#ifndef PXP_IMAGE_KERNELS_HALVE_H
#define PXP_IMAGE_KERNELS_HALVE_H

#include "image/kernels/level.h"
#include "image/kernels/pixels.h"

enum {
    HALVE_TAPS = 4,
    HALVE_SOURCE_ROWS = 2 * PXP_STRIP_ROWS + 2,
    HALVE_BYTE_WEIGHTS = 0x01030301
};

static const float HALVE_SCALE = 1.0f / 64;

PXP_INLINE vfloat halve_filter(const vfloat taps[HALVE_TAPS]) {
    return vf_fma(taps[1] + taps[2], vf_set(3.0f), taps[0] + taps[3]);
}

PXP_INLINE const char *halve_source_row(const pxp_image *image, int item, int y) {
    return pixels_row(image, item, pxp_clamp(y, 0, image->height - 1));
}

/* Filters rows from `top` on along x, for the result's columns from `x` on. */
PXP_INLINE void halve_byte_rows(const pxp_image *image, int item, int x, int top,
                                vfloat sums[HALVE_SOURCE_ROWS]) {
    const vint columns = vi_clamp(vi_lanes() + x, 0, (image->width - 1) / 2) * 2;
    vint offsets[HALVE_TAPS];
    PXP_UNROLL
    for (int tap = 0; tap < HALVE_TAPS; tap++)
        offsets[tap] = vi_clamp(columns + (tap - 1), 0, image->width - 1);
    PXP_UNROLL
    for (int i = 0; i < HALVE_SOURCE_ROWS; i++) {
        const uint8_t *row = (const uint8_t *)halve_source_row(image, item, top + i);
        sums[i] = vi_to_float(
            vi_dot_bytes(vi_gather_byte_quads(row, image->width, offsets), HALVE_BYTE_WEIGHTS));
    }
}

/* Level 1 straight from packed grey bytes. The sums are exact, so it equals the way through level
 * 0, which it spares. */
PXP_INLINE void halve_bytes(const pxp_import_args *args, pxp_site site) {
    const level_strip strip = level_strip_of(&args->to, site, PXP_STRIP_ROWS);
    const int last = args->to.height - 1;
    vfloat sums[HALVE_SOURCE_ROWS];
    halve_byte_rows(&args->from.frames[strip.frame], site.item, strip.x,
                    2 * pxp_clamp(strip.y, 0, last) - 1, sums);
    vfloat halved = vf_zero();
    PXP_UNROLL
    for (int i = 0; i < PXP_STRIP_ROWS; i++) {
        if (i == 0 || (strip.y >= 0 && strip.y + i <= last))
            halved = halve_filter(sums + (ptrdiff_t)2 * i) * HALVE_SCALE;
        level_strip_store(&args->to, &strip, 0, i, halved);
    }
}

PXP_INLINE vfloat halve_down_columns(const float *top, int stride) {
    vfloat taps[HALVE_TAPS];
    PXP_UNROLL
    for (int tap = 0; tap < HALVE_TAPS; tap++)
        taps[tap] = vf_load(top + (ptrdiff_t)tap * stride);
    return halve_filter(taps);
}

/* Eight results whose filters start at `corner`. */
PXP_INLINE vfloat halve_plane(const float *corner, int stride) {
    vfloat taps[HALVE_TAPS];
    PXP_UNROLL
    for (int tap = 0; tap < HALVE_TAPS; tap += 2)
        vf_unzip(halve_down_columns(corner + tap, stride),
                 halve_down_columns(corner + tap + PXP_LANES, stride), &taps[tap], &taps[tap + 1]);
    return halve_filter(taps) * HALVE_SCALE;
}

PXP_INLINE void halve_level(const pxp_halve_args *args, pxp_site site) {
    const pxp_level *from = &args->from, *to = &args->to;
    const level_strip strip = level_strip_of(to, site, 1);
    /* A strip of the padding computes the nearest strip of the image, and repeats its edge. */
    const int x = pxp_clamp(strip.x, 0, (to->width - 1) & -PXP_LANES);
    const vint lanes = vi_clamp(vi_lanes() + strip.x, 0, to->width - 1) - x;
    const float *corner =
        level_origin(from, strip.frame, site) +
        (ptrdiff_t)(2 * pxp_clamp(strip.y, 0, to->height - 1) - 1) * from->stride + (2 * x - 1);
    for (int channel = 0; channel < to->channels; channel++) {
        const vfloat halved = halve_plane(corner + channel * from->channel_stride, from->stride);
        level_strip_store(to, &strip, channel, 0, vf_permute(halved, lanes));
    }
}

#endif
