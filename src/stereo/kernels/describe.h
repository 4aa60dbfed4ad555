/* Computes the feature and colour words of a level. Between pixels, grey is linear. */
#ifndef PXP_STEREO_KERNELS_DESCRIBE_H
#define PXP_STEREO_KERNELS_DESCRIBE_H

#include "image/kernels/import.h"
#include "stereo/kernels/features.h"

enum {
    CENSUS_BITS = 16
};

/* A neighbour counts as darker only by more than this, so that flat areas have a steady census. */
static const float CENSUS_BIAS = 0.25f;
/* The gradient down says less about disparity than the one across. */
static const float DOWN_GRADIENT_GAIN = 0.25f;

/* A difference of grey at a pixel, and its change up to the next. */
typedef struct ramp {
    vfloat start, rise;
} ramp;

PXP_INLINE ramp ramp_between(const float *from, const float *to, float bias) {
    const vfloat start = vf_load(to) - (vf_load(from) - bias);
    const ramp result = {start, vf_load(to + 1) - (vf_load(from + 1) - bias) - start};
    return result;
}

PXP_INLINE vfloat ramp_at(ramp line, int phase) {
    return phase ? vf_fma(line.rise, vf_set((float)phase / PXP_PHASES), line.start) : line.start;
}

PXP_INLINE vint gradient_byte(vfloat central_difference, float gain) {
    const vfloat level = vf_fma(central_difference, vf_set(gain * 0.5f * PXP_GRADIENT_UNITS),
                                vf_set(GRADIENT_ZERO + 0.5f));
    return vf_to_int(vf_clamp(level, 0.0f, 255.0f));
}

PXP_INLINE void describe_grey(const float *grey, ptrdiff_t stride, vint words[PXP_PHASES]) {
    const int dx[CENSUS_BITS] = {-1, 0, 1, -2, 0, 2, -2, -1, 1, 2, -2, 0, 2, -1, 0, 1};
    const int dy[CENSUS_BITS] = {-2, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2};
    vint census[PXP_PHASES] = {vi_set(0), vi_set(0), vi_set(0), vi_set(0)};
    PXP_UNROLL
    for (int bit = 0; bit < CENSUS_BITS; bit++) {
        const ramp contrast = ramp_between(grey, grey + dy[bit] * stride + dx[bit], CENSUS_BIAS);
        PXP_UNROLL
        for (int phase = 0; phase < PXP_PHASES; phase++)
            census[phase] = vi_collect_sign(census[phase], ramp_at(contrast, phase));
    }
    const ramp across = ramp_between(grey - 1, grey + 1, 0.0f);
    const ramp down = ramp_between(grey - stride, grey + stride, 0.0f);
    PXP_UNROLL
    for (int phase = 0; phase < PXP_PHASES; phase++) {
        const vint gradients = gradient_byte(ramp_at(down, phase), DOWN_GRADIENT_GAIN) << 8 |
                               gradient_byte(ramp_at(across, phase), 1.0f);
        words[phase] = vi_wrapping_multiply(gradients, 1 << 16) | vi_collected_signs(census[phase]);
    }
}

/* Eight colour words of packed bytes from x on, which need no rescaling. */
PXP_INLINE vint describe_byte_colors(const pxp_image *image, const char *row, int x) {
    const uint8_t *bytes = (const uint8_t *)row + x * image->pixel_stride;
    const vint words =
        image->pixel_stride == 3 ? vi_load_byte_quads(bytes, 3) : vi_load_byte_quads(bytes, 4);
    if (pixels_color_offset(image, 0) == 0)
        return words & 0xffffff;
    return (words & 0xff) << 16 | (words & 0xff00) | (words >> 16 & 0xff);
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
        import_has_words(image, x))
        return describe_byte_colors(image, row, x);

    const vint columns = vi_clamp((vi_lanes() + x) * scale + scale / 2, 0, image->width - 1);
    vint words = vi_set(0);
    for (int color = 0; color < (image->format == PXP_GRAY ? 1 : 3); color++) {
        const vfloat value = import_rescale(
            pixels_gather(image, row + pixels_color_offset(image, color), columns), values);
        words |= vf_to_int(vf_clamp(value + 0.5f, 0.0f, IMPORT_WHITE)) << 8 * color;
    }
    return image->format == PXP_GRAY ? words * 0x010101 : words;
}

PXP_INLINE void describe_store(int32_t *even, ptrdiff_t to_odd, vint words) {
    vf_store_unzipped((float *)even, (float *)even + to_odd, vf_from_bits(words));
}

/* A site is eight pixels of a padded row. Rows of the two views alternate. */
PXP_INLINE void describe_pixels(const pxp_features_args *args, pxp_site site) {
    const pxp_features *features = &args->features;
    const pxp_level *level = &args->source.to;
    const int view = site.row & 1, y = site.row >> 1, x = site.column * PXP_LANES - features->pad;
    /* The grey level has less padding, so beyond it the features repeat. */
    const int inner_x = pxp_clamp(x, 0, (features->width - 1) & -PXP_LANES);
    vint words[PXP_PHASES];
    describe_grey(level_origin(level, view, site) + (ptrdiff_t)y * level->stride + inner_x,
                  level->stride, words);
    int32_t *row = features_row(features, site, y);
    const ptrdiff_t pitch = features->pitch;
    PXP_UNROLL
    for (int phase = 0; phase < PXP_PHASES; phase++)
        describe_store(row + feature_index(features, view, x) + phase * pitch, PXP_PHASES * pitch,
                       words[phase]);
    describe_store(row + color_index(features, view, x), pitch,
                   describe_colors(args, site, view, x, y));
}

#endif
