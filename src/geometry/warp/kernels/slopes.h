/* The gradient of a warp with respect to its flow: the slopes of the bilinear surface at each
 * sample, weighted by the incoming gradient and summed over the channels. At a whole position, the
 * slope is that towards the right and downwards. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_SLOPES_H
#define PXP_GEOMETRY_WARP_KERNELS_SLOPES_H

#include "geometry/warp/kernels/taps.h"

PXP_INLINE void slopes_group(const pxp_warp_backward_args *args, pxp_site site, image_access access,
                             int x, const vreal vector[2]) {
    const pxp_sampling *from = &args->from;
    const footprint at = find_footprint(from, vector, x, site.row);
    const row_view gradient = row_of(&args->warped_gradient, 1, PXP_ANY_STRIDES, site);
    const char *pixels = pixels_row(&from->image, site.item, 0);
    vreal sums[2] = {vr_zero(), vr_zero()};
    for (int channel = 0; channel < from->channels; channel++) {
        const vreal incoming = row_load_one(row_from_channel(gradient, channel), x);
        tap_row upper, lower;
        gather_taps(from, pixels + channel * access.layout.channel_stride, access, &at, &upper,
                    &lower);
        const vreal along_x = blend(upper.right[0] - upper.left[0], lower.right[0] - lower.left[0],
                                    at.down, access.layout);
        const vreal along_y = blend(lower.left[0] - upper.left[0], lower.right[0] - upper.right[0],
                                    at.across, access.layout);
        sums[0] = vr_fma(incoming, along_x, sums[0]);
        sums[1] = vr_fma(incoming, along_y, sums[1]);
    }
    sums[0] = vr_or_zero(at.known, vr_canonical(sums[0] * vector_unit(from, from->image.width)));
    sums[1] = vr_or_zero(at.known, vr_canonical(sums[1] * vector_unit(from, from->image.height)));
    row_store(row_of(&args->flow_gradient, 2, PXP_ANY_STRIDES, site), x, sums);
}

PXP_INLINE void slopes_site(const pxp_warp_backward_args *args, pxp_site site,
                            image_access access) {
    if (sweep_is_idle(site))
        return;
    const row_view flow = row_of(&args->from.flow, 2, PXP_ANY_STRIDES, site);
    EACH_BATCH(x, site, flow.width) {
        vreal vectors[GROUPS_AHEAD][2];
        EACH_AHEAD(i) row_load(flow, x + i * GROUP_SPACING, vectors[i]);
        EACH_AHEAD(i) slopes_group(args, site, access, x + i * GROUP_SPACING, vectors[i]);
    }
}

PXP_INLINE void warp_slopes(const pxp_warp_backward_args *args, pxp_site site) {
    slopes_site(args, site, any_access(&args->from.image, PXP_FLOAT32));
}

#endif
