/* Computes the feature and colour words of a level. Between pixels, grey is linear. */
#ifndef PXP_STEREO_KERNELS_DESCRIBE_H
#define PXP_STEREO_KERNELS_DESCRIBE_H

#include "image/kernels/import.h"
#include "stereo/kernels/features.h"

enum {
    CENSUS_BITS = 16,
    GRADIENT_ZERO = 128
};

/* A value at a pixel, and its change up to the next. */
typedef struct ramp {
    vfloat start, rise;
} ramp;

PXP_INLINE ramp ramp_between(const float *from, const float *to) {
    const vfloat start = vf_load(to) - vf_load(from);
    const ramp result = {start, vf_load(to + 1) - vf_load(from + 1) - start};
    return result;
}

PXP_INLINE vfloat ramp_at(ramp line, int phase) {
    return phase ? vf_fma(line.rise, vf_set((float)phase / PXP_PHASES), line.start) : line.start;
}

PXP_INLINE vint gradient_byte(vfloat difference, float gain) {
    difference = difference / (1.0f + vf_abs(difference) * 0.05f);
    const vfloat level =
        vf_fma(difference, vf_set(gain * 0.5f * PXP_GRADIENT_UNITS), vf_set(GRADIENT_ZERO + 0.5f));
    return vf_to_int(vf_clamp(level, 0.0f, 255.0f));
}

PXP_INLINE void describe_grey(const float *grey, ptrdiff_t stride, vint words[PXP_PHASES]) {
    const signed char neighbours[CENSUS_BITS][2] = {
        {-1, -2}, {0, -1}, {1, -2}, {-1, 0}, {1, 0}, {-1, 2}, {0, 1}, {1, 2},
        {-2, -1}, {0, -2}, {2, -1}, {-2, 0}, {2, 0}, {-2, 1}, {0, 2}, {2, 1}};
    const ramp across = ramp_between(grey - 1, grey + 1);
    const ramp down = ramp_between(grey - stride, grey + stride);
    PXP_UNROLL
    for (int phase = 0; phase < PXP_PHASES; phase++)
        words[phase] = gradient_byte(ramp_at(down, phase), 0.25f) << 8 |
                       gradient_byte(ramp_at(across, phase), 1);
    PXP_UNROLL
    for (int bit = 0; bit < CENSUS_BITS; bit++) {
        ramp contrast = ramp_between(grey, grey + neighbours[bit][1] * stride + neighbours[bit][0]);
        contrast.start += 0.25f;
        PXP_UNROLL
        for (int phase = 0; phase < PXP_PHASES; phase++)
            words[phase] = vi_append_sign(words[phase], ramp_at(contrast, phase));
    }
}

/* The colours of the input's pixels at the middle of eight of the level's, from x on. */
PXP_INLINE vint describe_colors(const pxp_features_args *args, pxp_site site, int view, int x,
                                int y) {
    const pxp_image *image = &args->source.from.frames[view];
    const int scale = 1 << args->level;
    const char *row =
        pixels_row(image, site.item, pxp_min(y * scale + scale / 2, image->height - 1));
    const import_scale values = import_find_scale(&args->source.from, site);
    if (scale == 1 && values.black == 0 && values.gain == 1 && image->format != PXP_GRAY &&
        import_has_words(image, x)) {
        const uint8_t *bytes = (const uint8_t *)row + x * image->pixel_stride;
        const vint words =
            image->pixel_stride == 3 ? vi_load_byte_quads(bytes, 3) : vi_load_byte_quads(bytes, 4);
        if (pixels_color_offset(image, 0) == 0)
            return words & 0xffffff;
        return (words & 0xff) << 16 | (words & 0xff00) | (words >> 16 & 0xff);
    }
    const vint columns = vi_clamp((vi_lanes() + x) * scale + scale / 2, 0, image->width - 1);
    vint words = vi_set(0);
    PXP_UNROLL
    for (int color = 0; color < 3; color++) {
        const vfloat samples =
            pixels_gather(image, row + pixels_color_offset(image, color), columns);
        words |= vf_to_int(vf_clamp(import_rescale(samples, values) + 0.5f, 0.0f, IMPORT_WHITE))
                 << 8 * color;
    }
    return words;
}

PXP_INLINE void describe_store(int32_t *even, ptrdiff_t to_odd, vint words) {
    vf_store_unzipped((float *)even, (float *)even + to_odd, vf_from_bits(words));
}

/* A site is eight pixels of a padded row. Rows of the two views alternate. */
PXP_INLINE void describe_pixels(const pxp_features_args *args, pxp_site site) {
    const pxp_features *features = &args->features;
    const pxp_level *level = &args->source.to;
    const int view = site.row & 1, y = site.row >> 1, x = site.column * PXP_LANES - features->pad;
    /* The padding repeats the nearest eight pixels, which nothing relies on. */
    const int inner_x = pxp_clamp(x, 0, (features->width - 1) & -PXP_LANES);
    vint words[PXP_PHASES];
    describe_grey(level_origin(level, view, site) + (ptrdiff_t)y * level->stride + inner_x,
                  level->stride, words);
    int32_t *row = features_row(features, site, y);
    PXP_UNROLL
    for (int phase = 0; phase < PXP_PHASES; phase++)
        describe_store(row + feature_index(features, view, x) + phase * features->pitch,
                       PXP_PHASES * features->pitch, words[phase]);
    describe_store(row + color_index(features, view, x), features->pitch,
                   describe_colors(args, site, view, x, y));
}

#endif
