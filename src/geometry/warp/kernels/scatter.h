/* The gradient of a warp with respect to its image: each sample adds its incoming gradient to its
 * four taps, by their weights.
 *
 * Sums of floats depend on their order, so these are int64. Their unit is the least power of two
 * with which no sum can overflow, even if every pixel sends the largest incoming value to one tap.
 * `largest` holds the exponent field of that value as a double, negated for an atomic minimum. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_SCATTER_H
#define PXP_GEOMETRY_WARP_KERNELS_SCATTER_H

#include "geometry/warp/kernels/taps.h"

#include <string.h>

enum {
    MANTISSA_BITS = 52,
    EXPONENT_BIAS = 1023,
    NON_FINITE_EXPONENT = 2047,
    LEAST_EXPONENT = 128, /* keeps the unit and its inverse within a double's range */
    SUM_BITS = 62
};

PXP_INLINE int32_t *largest_of(const pxp_warp_backward_args *args, pxp_site site) {
    return (int32_t *)(site.scratch + args->largest);
}

PXP_INLINE int64_t *sums_row(const pxp_warp_backward_args *args, pxp_site site, int channel,
                             int y) {
    const pxp_image *image = &args->from.image;
    return (int64_t *)(site.scratch + args->sums) +
           ((ptrdiff_t)channel * image->height + y) * image->width;
}

PXP_INLINE double power_of_two(int exponent) {
    const uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << MANTISSA_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

PXP_INLINE int exponent_field(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return (int)(bits >> MANTISSA_BITS);
}

PXP_INLINE bool can_sum(const pxp_warp_backward_args *args, pxp_site site) {
    return -*largest_of(args, site) < NON_FINITE_EXPONENT;
}

PXP_INLINE int unit_exponent(const pxp_warp_backward_args *args, pxp_site site) {
    const int pixels = exponent_field((double)args->from.flow.width * args->from.flow.height);
    return (pixels - EXPONENT_BIAS + 1) + (-*largest_of(args, site) - EXPONENT_BIAS + 1) - SUM_BITS;
}

PXP_INLINE void clear_scatter(const pxp_warp_backward_args *args, pxp_site site) {
    const int width = args->from.image.width;
    if (site.row == 0 && site.column == 0 && lanes_leader())
        *largest_of(args, site) = -LEAST_EXPONENT;
    for (int channel = 0; channel < args->from.channels; channel++) {
        int64_t *sums = sums_row(args, site, channel, site.row);
        EACH_GROUP(x, site, width) OWN_LANES(lane) {
            if (x + lane < width)
                sums[x + lane] = 0;
        }
    }
}

PXP_INLINE void measure_scatter(const pxp_warp_backward_args *args, pxp_site site) {
    const row_view flow = row_of(&args->from.flow, 2, PXP_ANY_STRIDES, site);
    const row_view gradient = row_of(&args->warped_gradient, 1, PXP_ANY_STRIDES, site);
    vreal largest = vr_zero();
    for (int x = site.column * PXP_LANES; x < args->from.flow.width; x += ROW_GROUP_SPACING) {
        vreal vector[2];
        row_load(flow, x, vector);
        const vmask known = vr_is_finite(vector[0]) & vr_is_finite(vector[1]);
        for (int channel = 0; channel < args->from.channels; channel++) {
            const vreal incoming = row_load_one(row_from_channel(gradient, channel), x);
            const vreal magnitude = vr_min(vr_abs(incoming), vr_infinity()); /* NaN too */
            largest = vr_max(largest, vr_or_zero(known, magnitude));
        }
    }
    const int exponent = exponent_field(vr_uniform(vr_greatest(largest)));
    if (lanes_leader())
        pxp_atomic_min(largest_of(args, site), -exponent);
}

PXP_INLINE void scatter_group(const pxp_warp_backward_args *args, pxp_site site, int channel, int x,
                              double per_unit) {
    const pxp_image *image = &args->from.image;
    const row_view flow = row_of(&args->from.flow, 2, PXP_ANY_STRIDES, site);
    const row_view gradient = row_of(&args->warped_gradient, 1, PXP_ANY_STRIDES, site);
    vreal vector[2];
    row_load(flow, x, vector);
    const footprint at = find_footprint(&args->from, vector, x, site.row);
    const vreal incoming = row_load_one(row_from_channel(gradient, channel), x);
    int64_t *sums = sums_row(args, site, channel, 0);
    PXP_UNROLL
    for (int tap = 0; tap < 4; tap++) {
        const int row = tap / 2, column = tap % 2;
        vmask counts = at.known & within_row(flow, x);
        if (args->from.options.border == PXP_BORDER_CONSTANT)
            counts = counts & tap_is_inside(image, &at, row, column);
        const vreal weight = (row ? at.down : 1 - at.down) * (column ? at.across : 1 - at.across);
        const vreal share = vr_or_zero(counts, incoming * weight);
        const vint index = vi_clamp(at.y + row, 0, image->height - 1) * image->width +
                           vi_clamp(at.x + column, 0, image->width - 1);
        OWN_LANES(lane) {
            lane_scatter_add(sums + LANE(index, lane), (int64_t)(LANE(share, lane) * per_unit));
        }
    }
}

/* On CUDA a site is one group of pixels. On a CPU, where no two sites may add to the same sum, the
 * row of the grid is a whole channel. */
PXP_INLINE void scatter_gradient(const pxp_warp_backward_args *args, pxp_site site) {
    if (!can_sum(args, site))
        return;
    const double per_unit = power_of_two(-unit_exponent(args, site));
#ifdef __CUDACC__
    for (int channel = 0; channel < args->from.channels; channel++)
        scatter_group(args, site, channel, site.column * PXP_LANES, per_unit);
#else
    const int channel = site.row;
    for (site.row = 0; site.row < args->from.flow.height; site.row++)
        for (int x = 0; x < args->from.flow.width; x += PXP_LANES)
            scatter_group(args, site, channel, x, per_unit);
#endif
}

PXP_INLINE void finish_scatter(const pxp_warp_backward_args *args, pxp_site site) {
    const row_view gradient = row_of(&args->image_gradient, 1, PXP_ANY_STRIDES, site);
    const double unit = power_of_two(unit_exponent(args, site));
    const bool summed = can_sum(args, site);
    for (int channel = 0; channel < args->from.channels; channel++) {
        const int64_t *sums = sums_row(args, site, channel, site.row);
        EACH_GROUP(x, site, gradient.width) {
            vreal values = vr_nan();
            OWN_LANES(lane) {
                if (summed && x + lane < gradient.width)
                    LANE(values, lane) = (real)((double)sums[x + lane] * unit);
            }
            row_store(row_from_channel(gradient, channel), x, &values);
        }
    }
}

#endif
