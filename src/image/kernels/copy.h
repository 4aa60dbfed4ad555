/* Copies of the caller's frames in plain layouts. A site does eight columns of a few rows. */
#ifndef PXP_IMAGE_KERNELS_COPY_H
#define PXP_IMAGE_KERNELS_COPY_H

#include "image/kernels/import.h"
#include "runtime/lanes/samples.h"

/* To grey bytes with packed rows, as level 0 of a pyramid would hold them, rounded. */
PXP_INLINE void import_grey_bytes(const pxp_grey_args *args, pxp_site site) {
    const int height = args->to[0].height, strips = (height + PXP_STRIP_ROWS - 1) / PXP_STRIP_ROWS;
    const int frame = site.row >= strips, top = (site.row - frame * strips) * PXP_STRIP_ROWS;
    const int x = site.column * PXP_LANES;
    const pxp_image *from = &args->from.frames[frame], *to = &args->to[frame];
    const import_scale scale = import_find_scale(&args->from, site);
    const sample_layout bytes = {1, 1, 1, 1, false};
    vfloat grey[PXP_STRIP_ROWS];
    PXP_UNROLL
    for (int i = 0; i < PXP_STRIP_ROWS; i++) {
        const char *row = pixels_row(from, site.item, pxp_min(top + i, height - 1));
        grey[i] = vf_clamp(import_rescale(import_grey(from, row, x), scale), 0, IMPORT_WHITE);
    }
    PXP_UNROLL
    for (int i = 0; i < PXP_STRIP_ROWS; i++)
        if (top + i < height)
            vr_store_pixels(pixels_row(to, site.item, top + i), bytes, x, to->width, &grey[i]);
}

/* To planar grey or RGB floats of the same values, in rows with room for whole groups. */
PXP_INLINE void copy_to_floats(const pxp_copy_args *args, pxp_site site) {
    const pxp_image *from = &args->from, *to = &args->to;
    const int x = site.column * PXP_LANES, top = site.row * PXP_STRIP_ROWS;
    for (int channel = 0; channel < (to->format == PXP_GRAY ? 1 : 3); channel++)
        for (int y = top; y < pxp_min(top + PXP_STRIP_ROWS, to->height); y++) {
            const char *row = pixels_row(from, site.item, y) + pixels_color_offset(from, channel);
            float *plane = (float *)(pixels_row(to, site.item, y) + channel * to->channel_stride);
            vf_store(plane + x, pixels_load(from, row, x));
        }
}

#endif
