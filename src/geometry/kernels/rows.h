/* Reading and writing the caller's rows in a sweep. See geometry/sweep.h. */
#ifndef PXP_GEOMETRY_KERNELS_ROWS_H
#define PXP_GEOMETRY_KERNELS_ROWS_H

#include "geometry/sweep.h"
#include "image/kernels/pixels.h"
#include "runtime/lanes/samples.h"

/* A thread loads for all its groups before it uses any. A CPU looks ahead by itself, and does best
 * if the first site of a row takes all of it, so that what the row shares is worked out once. */
#ifdef __CUDACC__
enum {
    GROUPS_AHEAD = PXP_SWEEP_GROUPS,
    GROUP_SPACING = PXP_SWEEP_SITES * PXP_LANES,
    SITE_GROUPS = PXP_SWEEP_GROUPS
};

PXP_INLINE int sweep_start(pxp_site site) {
    return (int)((unsigned)site.column / PXP_SWEEP_SITES * PXP_SWEEP_STRETCH +
                 (unsigned)site.column % PXP_SWEEP_SITES * PXP_LANES);
}

#define sweep_is_idle(site) false
#define UNROLL_ON_CUDA PXP_UNROLL
#else
enum {
    GROUPS_AHEAD = 1,
    GROUP_SPACING = PXP_LANES,
    SITE_GROUPS = PXP_MAX_SIDE / PXP_LANES
};

#define sweep_is_idle(site) ((site).column > 0)
#define sweep_start(site) (sweep_is_idle(site) ? PXP_MAX_SIDE : 0)
#define UNROLL_ON_CUDA PXP_KEEP_LOOP
#endif

#define EACH_STEP(x, site, width, groups)                                                         \
    for (int(x) = sweep_start(site), groups_done = 0; groups_done < SITE_GROUPS && (x) < (width); \
         groups_done += (groups), (x) += (groups)*GROUP_SPACING)

/* Run over a site's groups, or its batches of groups, with `x` at the first column of each. */
#define EACH_GROUP(x, site, width) EACH_STEP(x, site, width, 1)
#define EACH_BATCH(x, site, width) EACH_STEP(x, site, width, GROUPS_AHEAD)

/* The same in a row sweep, where a lane gets the same pixels on every back end. */
enum {
    ROW_GROUP_SPACING = PXP_SWEEP_SITES * PXP_LANES
};
#define EACH_ROW_BATCH(x, site, width) \
    for (int(x) = (site).column * PXP_LANES; (x) < (width); (x) += GROUPS_AHEAD * ROW_GROUP_SPACING)

#define EACH_AHEAD(i) \
    PXP_UNROLL        \
    for (int(i) = 0; (i) < GROUPS_AHEAD; (i)++)

PXP_INLINE sample_layout layout_of(const pxp_image *image, int size, int channels) {
    const sample_layout layout = {size, channels, (int)image->pixel_stride, image->channel_stride,
                                  false};
    return layout;
}

/* A site's row of an image. */
typedef struct row_view {
    char *start;
    sample_layout layout;
    int width;
} row_view;

PXP_INLINE row_view row_of_samples(const pxp_image *image, int size, int channels, pxp_site site) {
    const row_view row = {pixels_row(image, site.item, site.row), layout_of(image, size, channels),
                          image->width};
    return row;
}

/* A constant `packing` makes constants of the strides. */
PXP_INLINE row_view row_of(const pxp_image *image, int channels, pxp_packing packing,
                           pxp_site site) {
    row_view row = row_of_samples(image, sizeof(real), channels, site);
    if (packing == PXP_ANY_STRIDES)
        return row;
    row.layout.pixel_stride = sizeof(real);
    if (packing == PXP_INTERLEAVED) {
        row.layout.pixel_stride *= channels;
        row.layout.channel_stride = sizeof(real);
        row.layout.aligned = true;
    }
    return row;
}

/* The same row from a later channel on. */
PXP_INLINE row_view row_from_channel(row_view row, int channel) {
    row.start += channel * row.layout.channel_stride;
    return row;
}

PXP_INLINE void row_load(row_view row, int x, vreal *values) {
    vr_load_pixels(row.start, row.layout, x, row.width, values);
}

PXP_INLINE vreal row_load_one(row_view row, int x) {
    vreal value;
    row_load(row, x, &value);
    return value;
}

PXP_INLINE void row_store(row_view row, int x, const vreal *values) {
    vr_store_pixels(row.start, row.layout, x, row.width, values);
}

PXP_INLINE vmask within_row(row_view row, int x) {
    return vi_less(vi_lanes() + x, vi_set(row.width));
}

PXP_INLINE void store_mask(const pxp_image *mask, pxp_site site, int x, vmask holds) {
    const vreal values = vr_or_zero(holds, vr_set(UINT8_MAX));
    row_store(row_of_samples(mask, 1, 1, site), x, &values);
}

#endif
