/* Reading and writing the caller's rows in a sweep. See geometry/sweep.h. */
#ifndef PXP_GEOMETRY_KERNELS_ROWS_H
#define PXP_GEOMETRY_KERNELS_ROWS_H

#include "geometry/sweep.h"
#include "image/kernels/pixels.h"
#include "runtime/lanes/samples.h"

/* A thread loads for all its groups before it uses any. A CPU looks ahead by itself, and does
 * better with neighbouring groups, one at a time. */
enum {
#ifdef __CUDACC__
    GROUPS_AHEAD = PXP_SWEEP_GROUPS,
    SITE_SPACING = PXP_LANES,
    GROUP_SPACING = PXP_SWEEP_SITES * PXP_LANES
#else
    GROUPS_AHEAD = 1,
    SITE_SPACING = PXP_SWEEP_GROUPS * PXP_LANES,
    GROUP_SPACING = PXP_LANES
#endif
};

PXP_INLINE int sweep_start(pxp_site site) {
    return (int)((unsigned)site.column / PXP_SWEEP_SITES * PXP_SWEEP_STRETCH +
                 (unsigned)site.column % PXP_SWEEP_SITES * SITE_SPACING);
}

/* Runs over a site's batches of groups, with `x` at the first column of each. */
#define EACH_BATCH(x, site, width)                                   \
    for (int(x) = sweep_start(site), groups_left = PXP_SWEEP_GROUPS; \
         groups_left > 0 && (x) < (width);                           \
         groups_left -= GROUPS_AHEAD, (x) += GROUPS_AHEAD * GROUP_SPACING)

#define EACH_AHEAD(i) \
    PXP_UNROLL        \
    for (int(i) = 0; (i) < GROUPS_AHEAD; (i)++)

PXP_INLINE sample_layout layout_of(const pxp_image *image, int size, int channels) {
    const sample_layout layout = {size, channels, image->pixel_stride, image->channel_stride};
    return layout;
}

PXP_INLINE void row_load(const pxp_image *image, int channels, pxp_site site, int x,
                         vreal *values) {
    vr_load_pixels(pixels_row(image, site.item, site.row), layout_of(image, sizeof(real), channels),
                   x, image->width, values);
}

PXP_INLINE void row_store(const pxp_image *image, int channels, pxp_site site, int x,
                          const vreal *values) {
    vr_store_pixels(pixels_row(image, site.item, site.row),
                    layout_of(image, sizeof(real), channels), x, image->width, values);
}

/* Does nothing if the caller wants no mask. */
PXP_INLINE void row_store_mask(const pxp_image *mask, pxp_site site, int x, vmask holds) {
    if (!mask->data)
        return;
    const vreal values = vr_or_zero(holds, vr_set(1));
    vr_store_pixels(pixels_row(mask, site.item, site.row), layout_of(mask, 1, 1), x, mask->width,
                    &values);
}

#endif
