/* Turns the planes into a strip of pixels, with libjpeg's "fancy" upsampling of the chroma.
 *
 * Along a halved axis, a pixel takes 3/4 of its own sample and 1/4 of the next on its side, where
 * samples at the image's edge repeat. The sum is rounded once, with a bias in sixteenths that
 * depends on the pixel's parity p:
 *
 *   both axes halved   8 - p, along x
 *   one axis halved    4 + 4p, along that axis
 *
 * If the width is halved and at most 4, libjpeg repeats the samples instead, on both axes.
 *
 * A strip is rows 2j - 1 and 2j, which both lie between rows j - 1 and j of halved chroma. The
 * first and the last chroma go through the sums together, as the halves of a word. */
#ifndef PXP_JPEG_KERNELS_PAINT_H
#define PXP_JPEG_KERNELS_PAINT_H

#include "jpeg/kernels/color.h"
#include "jpeg/kernels/sites.h"
#include "jpeg/kernels/write.h"

enum {
    BOTH_HALVES = 0x10001,
    WIDEST_UNSMOOTHED = 4,
    HALVED_RUN = PXP_RUN_PIXELS / 2
};

/* The chroma under a run. If the width is halved, there is a neighbour at each end. */
typedef struct chroma_row {
    vint samples[PXP_RUN_PIXELS];
} chroma_row;

PXP_INLINE int chroma_row_length(int shape) {
    return halves_width(shape) ? HALVED_RUN + 2 : PXP_RUN_PIXELS;
}

PXP_INLINE vint spread_pair(vint word, int pair) {
    return vi_pick_bytes(word, word, 2 * pair, PXP_ZERO_BYTE, 2 * pair + 1, PXP_ZERO_BYTE);
}

/* `run` counts runs from the left, and `last_run` is the plane's last. */
PXP_INLINE void load_chroma(char *row, vint run, int last_run, int shape, chroma_row *chroma) {
    const int quads = 2 - halves_width(shape);
    const vaddress at = va_advance(va_set(row), run, quads * PXP_QUAD_BYTES);
    vint words[2 * PXP_QUAD_WORDS];
    PXP_UNROLL
    for (int i = 0; i < quads; i++)
        vi_load_quad(at, i * PXP_QUAD_BYTES, true, &words[i * PXP_QUAD_WORDS]);
    PXP_UNROLL
    for (int i = 0; i < quads * 2 * PXP_QUAD_WORDS; i++)
        chroma->samples[i + halves_width(shape)] = spread_pair(words[i / 2], i % 2);
    if (!halves_width(shape))
        return;
    const vint before = vi_max(run * PXP_QUAD_WORDS - 1, vi_set(0));
    const vint after = vi_min(run + 1, vi_set(last_run)) * PXP_QUAD_WORDS;
    chroma->samples[0] = vi_select(vi_equal(run, vi_set(0)), chroma->samples[1],
                                   spread_pair(vi_gather((const int32_t *)row, before), 1));
    chroma->samples[HALVED_RUN + 1] = spread_pair(vi_gather((const int32_t *)row, after), 0);
}

/* The planes hold decoded padding where the last sample should repeat. */
PXP_INLINE void repeat_last_sample(chroma_row *chroma, vint run, int width) {
    const vint samples_left = (width + 1) / 2 - run * HALVED_RUN;
    PXP_UNROLL
    for (int i = 1; i <= HALVED_RUN; i++)
        chroma->samples[i + 1] = vi_select(vi_equal(samples_left, vi_set(i)), chroma->samples[i],
                                           chroma->samples[i + 1]);
}

/* Gives 64ths. */
PXP_INLINE void upsample_down(chroma_row rows[2], bool blend, int shape) {
    PXP_UNROLL
    for (int i = 0; i < chroma_row_length(shape); i++) {
        const vint upper = rows[0].samples[i], lower = rows[1].samples[i];
        const vint share = 16 * (lower - upper) & -(int)blend;
        rows[0].samples[i] = 64 * upper + share;
        rows[1].samples[i] = 64 * lower - share;
    }
}

/* Gives 256ths, and so whole levels in bytes 1 and 3. `bias` is for even and for odd pixels. */
PXP_INLINE void upsample_across(const chroma_row *row, bool blend, const int bias[2], int shape,
                                vint pairs[PXP_RUN_PIXELS]) {
    const vint *samples = row->samples;
    if (halves_width(shape) && blend) {
        PXP_UNROLL
        for (int i = 0; i < PXP_RUN_PIXELS; i++) {
            const vint own = samples[i / 2 + 1], next = samples[i / 2 + 2 * (i % 2)];
            pairs[i] = vi_wrapping_add(vi_wrapping_multiply(own, 3),
                                       next + 16 * bias[i % 2] * BOTH_HALVES);
        }
        return;
    }
    PXP_UNROLL
    for (int i = 0; i < PXP_RUN_PIXELS; i++)
        pairs[i] = vi_wrapping_multiply(
            samples[halves_width(shape) ? i / 2 + 1 : i] + 4 * bias[0] * BOTH_HALVES, 4);
}

/* `run` comes holding the luma. `row` is 0 for the strip's odd row, and 1 for its even one. */
PXP_INLINE void paint_run(const pxp_strips_args *args, const chroma_row *chroma, bool smooth,
                          int row, int shape, pixel_run *run) {
    const bool both_axes = halves_height(args->sites.subsampling);
    const int across_bias[2] = {both_axes ? 8 : 4, both_axes ? 7 : 8}, down_bias[2] = {8 - 4 * row};
    vint pairs[PXP_RUN_PIXELS], luma[PXP_RUN_PIXELS];
    upsample_across(chroma, smooth, halves_width(shape) ? across_bias : down_bias, shape, pairs);
    PXP_UNROLL
    for (int i = 0; i < PXP_RUN_PIXELS; i++)
        luma[i] = vi_byte(run->words, i);
    colorize(&args->palette, luma, pairs, run);
}

/* `shape` says only whether there is chroma, and whether its width is halved. */
PXP_INLINE void paint_strip(const pxp_strips_args *args, pxp_site site, int shape) {
    site_place place;
    if (!place_site(&args->sites, PXP_GRID_STRIPS, site, &place))
        return;
    const pxp_image *image = &place.picture.input;
    const plane_layout planes = lay_out_planes(image, shape);
    const bool halved_height = halves_height(args->sites.subsampling);
    const int last_run = count_tiles(image->width) - 1, top = 2 * place.row - 1;
    const vint run = vi_min(place.column * PXP_LANES + vi_lanes(), vi_set(last_run));
    pixel_run runs[2];
    chroma_row chroma[2];
    PXP_UNROLL
    for (int i = 0; i < 2; i++) {
        const int y = pxp_clamp(top + i, 0, image->height - 1);
        char *luma = place.scratch + planes.luma + y * planes.luma_pitch;
        vi_load_quad(va_advance(va_set(luma), run, PXP_QUAD_BYTES), 0, true, runs[i].words);
        if (shape != NO_CHROMA)
            load_chroma(place.scratch + planes.chroma + (y >> halved_height) * planes.chroma_pitch,
                        run, last_run, shape, &chroma[i]);
    }
    if (shape != NO_CHROMA) {
        const bool smooth =
            args->smooth && (!halves_width(shape) || image->width > WIDEST_UNSMOOTHED);
        upsample_down(chroma, smooth && halved_height, shape);
        if (halves_width(shape) && (place.column + 1) * PXP_LANES > last_run) {
            repeat_last_sample(&chroma[0], run, image->width);
            repeat_last_sample(&chroma[1], run, image->width);
        }
        paint_run(args, &chroma[0], smooth, 0, shape, &runs[0]);
        paint_run(args, &chroma[1], smooth, 1, shape, &runs[1]);
    }
    const bool in_range =
        image->type != PXP_FLOAT32 || ((const pxp_jpeg_header *)place.scratch)->in_range;
    const strip_writer writer = {&place.picture, args,    site.item, shape == NO_CHROMA ? 1 : 3,
                                 true,           in_range};
    write_strip(&writer, runs, place.column * PXP_STRIP_WIDTH, top);
}

#endif
