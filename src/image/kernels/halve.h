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
    HALVE_BYTE_WEIGHTS = 0x01030301
};

static const float HALVE_SCALE = 1.0f / 64;

PXP_INLINE vfloat halve_filter(const vfloat taps[HALVE_TAPS]) {
    return vf_fma(taps[1] + taps[2], vf_set(3.0f), taps[0] + taps[3]);
}

/* `columns` are those of the result. */
PXP_INLINE vfloat halve_byte_row(const pxp_image *image, const char *row, vint columns) {
    vfloat taps[HALVE_TAPS];
    PXP_UNROLL
    for (int tap = 0; tap < HALVE_TAPS; tap++)
        taps[tap] =
            vf_load_strided_uint8(row, vi_clamp(columns * 2 + (tap - 1), 0, image->width - 1), 1);
    return halve_filter(taps);
}

/* Level 1 straight from packed grey bytes. The sums are exact, so it equals the way through level
 * 0, which it spares. */
PXP_INLINE void halve_bytes(const pxp_import_args *args, pxp_site site) {
    const level_strip strip = level_strip_of(&args->to, site);
    const pxp_image *image = &args->frames[strip.frame];
    const int top = 2 * pxp_clamp(strip.y, 0, args->to.height - 1) - 1, left = 2 * strip.x - 1;
    const bool inside = left >= 0 && left + 2 * PXP_LANES + 1 < image->width;
    const vint columns = vi_clamp(vi_lanes() + strip.x, 0, args->to.width - 1);
    const char *rows[HALVE_TAPS];
    vfloat sums[HALVE_TAPS];
    PXP_UNROLL
    for (int tap = 0; tap < HALVE_TAPS; tap++)
        rows[tap] = pixels_row(image, site.item, pxp_clamp(top + tap, 0, image->height - 1));
    if (inside) {
        PXP_UNROLL
        for (int tap = 0; tap < HALVE_TAPS; tap++)
            sums[tap] = vi_to_float(vi_dot_bytes(
                vi_load_byte_quads((const uint8_t *)rows[tap] + left, 2), HALVE_BYTE_WEIGHTS));
    } else {
        PXP_UNROLL
        for (int tap = 0; tap < HALVE_TAPS; tap++)
            sums[tap] = halve_byte_row(image, rows[tap], columns);
    }
    vf_store(strip.pixels, halve_filter(sums) * HALVE_SCALE);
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
    const level_strip strip = level_strip_of(to, site);
    /* A strip of the padding computes the nearest strip of the image, and repeats its edge. */
    const int x = pxp_clamp(strip.x, 0, (to->width - 1) & -PXP_LANES);
    const int y = pxp_clamp(strip.y, 0, to->height - 1);
    const vint lanes = vi_clamp(vi_lanes() + strip.x, 0, to->width - 1) - x;
    const float *corner =
        level_origin(from, strip.frame, site) + (ptrdiff_t)(2 * y - 1) * from->stride + (2 * x - 1);
    for (int channel = 0; channel < to->channels; channel++) {
        const vfloat halved =
            halve_plane(corner + (ptrdiff_t)channel * from->channel_stride, from->stride);
        vf_store(strip.pixels + (ptrdiff_t)channel * to->channel_stride, vf_permute(halved, lanes));
    }
}

#endif
