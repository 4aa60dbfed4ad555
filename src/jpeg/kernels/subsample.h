/* Chroma subsampling of a strip of uint8 pixels, straight from the input to the output. A lane
 * holds whole cells, and reads them before any is written. */
#ifndef PXP_JPEG_KERNELS_SUBSAMPLE_H
#define PXP_JPEG_KERNELS_SUBSAMPLE_H

#include "jpeg/kernels/color.h"
#include "jpeg/kernels/read.h"
#include "jpeg/kernels/sites.h"
#include "jpeg/kernels/write.h"

/* As colorize takes it. */
PXP_INLINE vint cell_chroma_pair(const pxp_jpeg_palette *palette, const pixel_run runs[2],
                                 int column, int row, int shape) {
    const vint first = cell_chroma(palette, 0, runs, column, row, shape) + MID_LEVEL;
    const vint last = cell_chroma(palette, 1, runs, column, row, shape) + MID_LEVEL;
    return vi_pick_bytes(first, last, 0, 0, 4, 4);
}

PXP_INLINE void subsample_runs(const pxp_jpeg_palette *palette, const pixel_run runs[2], int shape,
                               pixel_run results[2]) {
    vint luma[PXP_RUN_PIXELS], chroma[PXP_RUN_PIXELS];
    PXP_UNROLL
    for (int row = 0; row < 2; row++) {
        PXP_UNROLL
        for (int i = 0; i < PXP_RUN_PIXELS; i++) {
            luma[i] = pixel_luma(palette, &runs[row], i) + MID_LEVEL;
            if (row == 0 || !halves_height(shape))
                chroma[i] =
                    halves_width(shape) && i % 2
                        ? chroma[i - 1]
                        : cell_chroma_pair(palette, runs, i >> halves_width(shape), row, shape);
        }
        colorize(palette, luma, chroma, &results[row]);
    }
}

PXP_INLINE void subsample_strip(const pxp_strips_args *args, pxp_site site, int shape) {
    site_place place;
    if (!place_site(&args->sites, PXP_GRID_STRIPS, site, &place))
        return;
    const int x = place.column * PXP_STRIP_WIDTH, y = 2 * place.row;
    const int last_x = pxp_min(x + PXP_STRIP_WIDTH - PXP_RUN_PIXELS,
                               (place.picture.input.width - 1) & -PXP_RUN_PIXELS);
    run_reader reader = {.picture = &place.picture, .item = site.item, .channels = 3};
    pixel_run runs[2], results[2];
    read_runs(&reader, vi_min(x + vi_lanes() * PXP_RUN_PIXELS, vi_set(last_x)), last_x, vi_set(y),
              y + 1, runs);
    subsample_runs(&args->palette, runs, shape, results);
    const strip_writer writer = {&place.picture, args, site.item, 3, false, true};
    write_strip(&writer, results, x, y);
}

#endif
