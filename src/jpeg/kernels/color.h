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
 * complement of (s - 32768) >> 16.
 *
 * So must the weights back. Green's are even, so they serve halved. For red and blue, 22971 and
 * 29033 with a shift of 14 give the same results for all 256 values of the chroma. */
#ifndef PXP_JPEG_KERNELS_COLOR_H
#define PXP_JPEG_KERNELS_COLOR_H

#include "jpeg/kernels/dct.h"
#include "jpeg/kernels/run.h"
#include "jpeg/shape.h"

enum {
    FIXED_BITS = 16,
    FIXED_HALF = 1 << (FIXED_BITS - 1),
    OWN_BITS = 14,
    GREEN_BITS = 15
};

/* Pixel i's channels, in the palette's order of 0, 1, 1, 2. */
PXP_INLINE vint weighable_pixel(const pixel_run *run, int i) {
    return vi_collect_bytes(run->words, 3 * i, 3 * i + 1, 3 * i + 1, 3 * i + 2);
}

/* Less 128, as is the chroma below. */
PXP_INLINE vint pixel_luma(const pxp_jpeg_palette *palette, const pixel_run *run, int i) {
    const vint bias = vi_set(FIXED_HALF - (MID_LEVEL << FIXED_BITS));
    return vi_weigh_bytes(weighable_pixel(run, i), palette->to_luma, true, bias) >> FIXED_BITS;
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
            vi_weigh_bytes(pixel, palette->to_chroma[component], false, vi_set(-FIXED_HALF)) >>
            FIXED_BITS;
    }
    return (bias - cell - complements) >> (cell / 2);
}

/* What a channel has more than the luma. `terms` is as for vi_weigh_odd_bytes. */
PXP_INLINE vint tint(vint chroma, const int32_t weights[2], int terms, int bits) {
    const int total = (terms & 1 ? weights[0] : 0) + (terms & 2 ? weights[1] : 0);
    const vint bias = vi_set((1 << (bits - 1)) - MID_LEVEL * total);
    return vi_weigh_odd_bytes(chroma, weights, terms, bias) >> bits;
}

/* Samples from 0 to 255 become pixels. The first and the last chroma are bytes 1 and 3. */
PXP_INLINE void colorize(const pxp_jpeg_palette *palette, const vint luma[PXP_RUN_PIXELS],
                         const vint chroma[PXP_RUN_PIXELS], pixel_run *run) {
    PXP_UNROLL
    for (int group = 0; group < PXP_RUN_PIXELS / 4; group++) {
        vint samples[4 * 3];
        PXP_UNROLL
        for (int k = 0; k < 4; k++) {
            const int i = 4 * group + k;
            samples[3 * k] = luma[i] + tint(chroma[i], palette->to_own, 1, OWN_BITS);
            samples[3 * k + 1] = luma[i] + tint(chroma[i], palette->to_green, 3, GREEN_BITS);
            samples[3 * k + 2] = luma[i] + tint(chroma[i], palette->to_own, 2, OWN_BITS);
        }
        PXP_UNROLL
        for (int k = 0; k < 3; k++)
            run->words[3 * group + k] = pack_word(&samples[4 * k]);
    }
}

#endif
