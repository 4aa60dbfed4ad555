/* The depth of a pixel from its flow f.
 *
 * In the terms of project.h, with inverse depth q, the flow is (r + q T) / (m + q b.z), where
 * r = (D p).xy - p.xy (D p).z, T = b.xy - p.xy b.z and m = 1 + (D p).z. As q varies this runs along
 * the epipolar line, in the direction L = m T - r b.z. The nearest point of that line to f has
 *
 *     q = (m f - r).L / (T - f b.z).L,
 *
 * and the numerator over m |L| is the parallax: the distance from the flow at infinity. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_TRIANGULATE_H
#define PXP_GEOMETRY_CAMERA_KERNELS_TRIANGULATE_H

#include "geometry/camera/kernels/project.h"

PXP_INLINE void triangulate_group(const pxp_depth_args *args, pxp_site site,
                                  const row_camera *camera, int x, const vreal flow[2]) {
    const vreal p[2] = {columns_from(x), vr_set(camera->y)};
    const vreal turn_z = turn_of(camera, 2, p[0]), m = 1 + turn_z, b_z = vr_set(camera->shift[2]);
    vreal numerator = vr_zero(), denominator = vr_zero(), line_square = vr_zero();
    PXP_UNROLL
    for (int i = 0; i < 2; i++) {
        const vreal f = flow[i] * vr_set(camera->flow_scale[i]);
        const vreal r = vr_fma(-p[i], turn_z, turn_of(camera, i, p[0]));
        const vreal t = vr_fma(-p[i], b_z, vr_set(camera->shift[i]));
        const vreal line = vr_fma(m, t, -r * b_z);
        numerator = vr_fma(vr_fma(m, f, -r), line, numerator);
        denominator = vr_fma(vr_fma(-f, b_z, t), line, denominator);
        line_square = vr_fma(line, line, line_square);
    }
    const vreal result = args->inverse_depth ? numerator / denominator : denominator / numerator;
    const vreal second_z = args->inverse_depth ? vr_fma(result, b_z, m) : vr_fma(result, m, b_z);
    const vreal least = m * vr_set(args->min_parallax);
    const vmask valid = vr_less(least * least * line_square, numerator * numerator) &
                        vr_is_positive(result) & vr_is_finite(result) & vr_is_positive(second_z);
    const vreal depth = vr_select(valid, result, invalid_result(args));
    row_store(row_of(&args->depth, 1, PXP_ANY_STRIDES, site), x, &depth);
    if (args->valid.data)
        store_mask(mask_row(&args->valid, PXP_ANY_STRIDES, site), x, valid);
}

PXP_INLINE void triangulate(const pxp_depth_args *args, pxp_site site) {
    if (sweep_is_idle(site))
        return;
    const row_camera camera = row_camera_at(args, site);
    const row_view flow = row_of(&args->flow, 2, PXP_ANY_STRIDES, site);
    EACH_BATCH(x, site, flow.width) {
        vreal flows[GROUPS_AHEAD][2];
        EACH_AHEAD(i) row_load(flow, x + i * GROUP_SPACING, flows[i]);
        EACH_AHEAD(i) {
            triangulate_group(args, site, &camera, x + i * GROUP_SPACING, flows[i]);
        }
    }
}

#endif
