/* libjpeg's colour conversion, in 16.16 fixed point, and its downsampling.
 *
 *   Y  = ( 19595 R + 38470 G +  7471 B + 32768) >> 16
 *   Cb = (-11059 R - 21709 G + 32768 B + 32767) >> 16,  plus 128
 *   Cr = ( 32768 R - 27439 G -  5329 B + 32767) >> 16,  plus 128
 *
 *   R = Y + ((             91881 Cr + 32768) >> 16),  with Cb and Cr less 128
 *   G = Y + ((-22554 Cb -  46802 Cr + 32768) >> 16)
 *   B = Y + ((116130 Cb             + 32768) >> 16)
 *
 * The forward weights must fit 16 signed bits. So green counts twice, with half its weight each
 * time, and the palette has the chroma's weights negated, since (32767 - s) >> 16 is the
 * complement of (s - 32768) >> 16. */
#ifndef PXP_JPEG_KERNELS_COLOR_H
#define PXP_JPEG_KERNELS_COLOR_H

#include "jpeg/kernels/dct.h"
#include "jpeg/kernels/run.h"
#include "jpeg/shape.h"

enum {
    FIXED_BITS = 16,
    FIXED_HALF = 1 << (FIXED_BITS - 1)
};

/* Pixel i's channels, in the palette's order of 0, 1, 1, 2. */
PXP_INLINE vint weighable_pixel(const pixel_run *run, int i) {
    return vi_collect_bytes(run->words, 3 * i, 3 * i + 1, 3 * i + 1, 3 * i + 2);
}

/* Less 128, as is the chroma below. */
PXP_INLINE vint pixel_luma(const pxp_jpeg_palette *palette, const pixel_run *run, int i) {
    const vint bias = vi_set(FIXED_HALF - (MID_LEVEL << FIXED_BITS));
    return vi_weigh_bytes(weighable_pixel(run, i), palette->to_luma, bias) >> FIXED_BITS;
}

/* The mean chroma of the cell in `column` of the subsampled run, which starts in `row` of the two.
 * Where the width is halved, libjpeg rounds halves down and up by turns. */
PXP_INLINE vint cell_chroma(const pxp_jpeg_palette *palette, int component, const pixel_run runs[2],
                            int column, int row, int shape) {
    const int width = 1 + halves_width(shape), height = 1 + halves_height(shape);
    const int cell = width * height, bias = cell / 2 - (width == 2 && column % 2 == 0);
    vint complements = vi_set(0);
    PXP_UNROLL
    for (int i = 0; i < cell; i++) {
        const vint pixel = weighable_pixel(&runs[row + i / width], column * width + i % width);
        complements +=
            vi_weigh_bytes(pixel, palette->to_chroma[component], vi_set(-FIXED_HALF)) >> FIXED_BITS;
    }
    return (bias - cell - complements) >> (cell / 2);
}

/* Samples from 0 to 255 become pixels. */
PXP_INLINE void colorize(const pxp_jpeg_palette *palette, const vint luma[PXP_RUN_PIXELS],
                         const vint first[PXP_RUN_PIXELS], const vint last[PXP_RUN_PIXELS],
                         pixel_run *run) {
    const int32_t *own = palette->to_own, *green = palette->to_green;
    const int bias[3] = {FIXED_HALF - MID_LEVEL * own[0],
                         FIXED_HALF - MID_LEVEL * (green[0] + green[1]),
                         FIXED_HALF - MID_LEVEL * own[1]};
    PXP_UNROLL
    for (int group = 0; group < PXP_RUN_PIXELS / 4; group++) {
        vint samples[4 * 3];
        PXP_UNROLL
        for (int k = 0; k < 4; k++) {
            const int i = 4 * group + k;
            const vint tint[3] = {first[i] * own[0] + bias[0],
                                  first[i] * green[0] + (last[i] * green[1] + bias[1]),
                                  last[i] * own[1] + bias[2]};
            PXP_UNROLL
            for (int channel = 0; channel < 3; channel++)
                samples[3 * k + channel] = luma[i] + (tint[channel] >> FIXED_BITS);
        }
        PXP_UNROLL
        for (int k = 0; k < 3; k++)
            run->words[3 * group + k] = pack_word(&samples[4 * k]);
    }
}

#endif
