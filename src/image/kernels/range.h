/* The range of values in a pair of frames, leaving out hot and non-finite pixels.
 *
 * A sample is the median of three neighbours in a row, which removes lone hot pixels. The samples
 * lie on a lattice, and are dealt to 256 subsets. The range runs from about the 16th least of the
 * subsets' minima to the 16th greatest of their maxima, which drops about a thousandth of the
 * samples at each end, and with them small hot clusters. */
#ifndef PXP_IMAGE_KERNELS_RANGE_H
#define PXP_IMAGE_KERNELS_RANGE_H

#include "image/kernels.h"
#include "image/kernels/pixels.h"

#include <float.h>

enum {
    RANGE_LATTICE_ROWS = PXP_RANGE_SITES * PXP_RANGE_PARTS / 2, /* in each frame */
    RANGE_PART_FLOATS = 2 * PXP_RANGE_SUBSETS,
    RANGE_STEPS_PER_ROW = 8,
    RANGE_LATTICE_COLUMNS = RANGE_STEPS_PER_ROW * PXP_LANES
};

/* Beyond this, differences of samples could overflow. */
static const float RANGE_LARGEST = 1e37f;
static const float RANGE_LEAST_SPAN = 1e-30f;

/* Not finite if any of the three is not. */
PXP_INLINE vfloat range_sample(const pxp_image *image, const char *row, vint x) {
    const vfloat a = pixels_gather(image, row, vi_max(x - 1, vi_set(0)));
    const vfloat b = pixels_gather(image, row, x);
    const vfloat c = pixels_gather(image, row, vi_min(x + 1, vi_set(image->width - 1)));
    const vfloat median = vf_max(vf_min(a, b), vf_min(vf_max(a, b), c));
    return vf_select(vf_is_finite(a) & vf_is_finite(b) & vf_is_finite(c), median, vf_set(INFINITY));
}

PXP_INLINE void sample_extremes(const pxp_range_args *args, pxp_site site) {
    vfloat least = vf_set(FLT_MAX), greatest = vf_set(-FLT_MAX);
    const pxp_image *image = &args->frames[site.column % 2];
    const int lattice_row = site.column / 2 * PXP_RANGE_SITES + site.row;
    const int y = (2 * lattice_row + 1) * image->height / (2 * RANGE_LATTICE_ROWS);
    const char *row = pixels_row(image, site.item, y) + pixels_color_offset(image, y % 3);
    /* Each row's columns start elsewhere, so that thin upright things are seen too. */
    const int shift = lattice_row * 37 % RANGE_LATTICE_ROWS * image->width / RANGE_LATTICE_ROWS;
    PXP_UNROLL
    for (int step = 0; step < RANGE_STEPS_PER_ROW; step++) {
        const vint x =
            ((vi_lanes() + step * PXP_LANES) * image->width + shift) / RANGE_LATTICE_COLUMNS;
        const vfloat sample = range_sample(image, row, x);
        const vmask usable = vf_below(vf_abs(sample), RANGE_LARGEST);
        least = vf_select(usable, vf_min(sample, least), least);
        greatest = vf_select(usable, vf_max(sample, greatest), greatest);
    }
    float *extremes = pxp_scratch_floats(site, args->extremes) +
                      (site.column * RANGE_PART_FLOATS + site.row * PXP_LANES);
    vf_store(extremes, least);
    vf_store(extremes + PXP_RANGE_SUBSETS, -greatest);
}

/* Into the first part. */
PXP_INLINE void merge_extremes(const pxp_range_args *args, pxp_site site) {
    float *first = pxp_scratch_floats(site, args->extremes) + (ptrdiff_t)site.column * PXP_LANES;
    vfloat least = vf_load(first);
    PXP_UNROLL
    for (int part = 1; part < PXP_RANGE_PARTS; part++)
        least = vf_min(vf_load(first + (ptrdiff_t)part * RANGE_PART_FLOATS), least);
    vf_store(first, least);
}

typedef struct range_end {
    float extreme, robust;
} range_end;

/* Each lane finds its two least values; the median lane's second is near the 16th of all. */
PXP_INLINE range_end range_lower_end(const float *minima) {
    vfloat first = vf_set(FLT_MAX), second = first;
    for (int i = 0; i < PXP_RANGE_SUBSETS; i += PXP_LANES) {
        const vfloat value = vf_load(minima + i);
        second = vf_min(second, vf_max(first, value));
        first = vf_min(first, value);
    }
    for (int dropped = 0; dropped < PXP_LANES / 2; dropped++)
        second = vf_select(vm_lane(vf_least_lane(second)), vf_set(FLT_MAX), second);
    const range_end end = {vf_uniform(vf_broadcast(first, vf_least_lane(first))),
                           vf_uniform(vf_broadcast(second, vf_least_lane(second)))};
    return end;
}

PXP_INLINE bool range_is_usable(pxp_range range) {
    return range.low < range.high && range.high - range.low > RANGE_LEAST_SPAN;
}

PXP_INLINE void choose_range(const pxp_range_args *args, pxp_site site) {
    const float *extremes = pxp_scratch_floats(site, args->extremes);
    const range_end low = range_lower_end(extremes);
    const range_end high = range_lower_end(extremes + PXP_RANGE_SUBSETS);
    /* A few bright things on a flat ground are all there is to follow. */
    const pxp_range robust = {low.robust, -high.robust}, whole = {low.extreme, -high.extreme};
    const float ground = low.extreme < FLT_MAX ? low.extreme : 0.0f;
    const pxp_range flat = {ground, ground + (fabsf(ground) > 1.0f ? fabsf(ground) : 1.0f)};
    pxp_range range = robust;
    if (!range_is_usable(range))
        range = range_is_usable(whole) ? whole : flat;
    if (lanes_leader())
        *(pxp_range *)(site.scratch + args->range) = range;
}

#endif
