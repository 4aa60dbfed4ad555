/* Level 0 of a pyramid: the caller's pixels as floats, with `range` mapped to 0...255.
 *
 * Grey is (38 R + 75 G + 15 B) / 128, which is exact for bytes. So an image gives the same bits in
 * every layout, and as grey or as three equal channels. */
#ifndef PXP_IMAGE_KERNELS_IMPORT_H
#define PXP_IMAGE_KERNELS_IMPORT_H

#include "image/kernels/level.h"
#include "image/kernels/pixels.h"

enum {
    LUMA_RED = 38,
    LUMA_GREEN = 75,
    LUMA_BLUE = 15,
    LUMA_SUM = LUMA_RED + LUMA_GREEN + LUMA_BLUE,
    IMPORT_WHITE = 255
};

/* Whether each of eight pixels from `x` on can be read as one word. Of three-byte pixels, the word
 * takes a byte from the next. */
PXP_INLINE bool import_has_words(const pxp_image *image, int x) {
    return image->type == PXP_UINT8 && image->channel_stride == 1 && x >= 0 &&
           x + PXP_LANES < image->width && (image->pixel_stride == 3 || image->pixel_stride == 4);
}

PXP_INLINE vfloat import_grey(const pxp_image *image, const char *row, int x) {
    if (image->format == PXP_GRAY)
        return pixels_load(image, row, x);
    const ptrdiff_t red = pixels_color_offset(image, 0), blue = pixels_color_offset(image, 2);
    if (import_has_words(image, x)) {
        const uint8_t *bytes = (const uint8_t *)row + x * image->pixel_stride;
        const vint words =
            image->pixel_stride == 3 ? vi_load_byte_quads(bytes, 3) : vi_load_byte_quads(bytes, 4);
        const uint32_t weights = LUMA_RED << 8 * red | LUMA_GREEN << 8 | LUMA_BLUE << 8 * blue;
        return vi_to_float(vi_dot_bytes(words, weights)) * (1.0f / LUMA_SUM);
    }
    return pixels_load(image, row + red, x) * ((float)LUMA_RED / LUMA_SUM) +
           pixels_load(image, row + image->channel_stride, x) * ((float)LUMA_GREEN / LUMA_SUM) +
           pixels_load(image, row + blue, x) * ((float)LUMA_BLUE / LUMA_SUM);
}

typedef struct import_scale {
    float black, gain;
} import_scale;

PXP_INLINE import_scale import_find_scale(const pxp_source *source, pxp_site site) {
    const pxp_range range = source->range.low < source->range.high
                                ? source->range
                                : *(const pxp_range *)(site.scratch + source->found_range);
    const import_scale scale = {range.low, (float)IMPORT_WHITE / (range.high - range.low)};
    return scale;
}

/* Values may overshoot the range by its own length. What is not finite becomes mid-grey. */
PXP_INLINE vfloat import_rescale(vfloat samples, import_scale scale) {
    const vfloat scaled = (samples - scale.black) * scale.gain;
    return vf_select(vf_is_finite(samples), vf_clamp(scaled, -IMPORT_WHITE, 2 * IMPORT_WHITE),
                     vf_set(0.5f * IMPORT_WHITE));
}

PXP_INLINE void import_pixels(const pxp_import_args *args, pxp_site site) {
    const level_strip strip = level_strip_of(&args->to, site, PXP_STRIP_ROWS);
    const pxp_image *image = &args->from.frames[strip.frame];
    const import_scale scale = import_find_scale(&args->from, site);
    for (int channel = 0; channel < args->to.channels; channel++) {
        PXP_UNROLL
        for (int i = 0; i < PXP_STRIP_ROWS; i++) {
            const char *row =
                pixels_row(image, site.item, pxp_clamp(strip.y + i, 0, image->height - 1));
            const vfloat samples =
                args->to.channels == 1
                    ? import_grey(image, row, strip.x)
                    : pixels_load(image, row + pixels_color_offset(image, channel), strip.x);
            level_strip_store(&args->to, &strip, channel, i, import_rescale(samples, scale));
        }
    }
}

#endif
