/* The map from a rectified image to the raw one: pixel to ray, through the lens, and to a pixel. */
#ifndef PXP_GEOMETRY_RIG_KERNELS_RECTIFY_H
#define PXP_GEOMETRY_RIG_KERNELS_RECTIFY_H

#include "geometry/kernels/rows.h"
#include "geometry/rig/kernels.h"
#include "geometry/rig/kernels/lens.h"

PXP_INLINE void rectify_site(const pxp_rectify_args *args, pxp_site site, pxp_packing packing) {
    const row_view map = row_of(&args->map, 2, packing, site);
    EACH_GROUP(x, site, map.width) {
        vfloat point[2] = {vi_to_float(vi_lanes() + x), vf_set((float)site.row)};
        const vmask before_lens = apply_homography(args->to_ray, point);
        distort(args->lens, point);
        const vmask before_sensor = apply_homography(args->to_pixel, point);
        const vmask seen = before_lens & before_sensor & vf_is_finite(point[0] + point[1]);
        point[0] = vf_select(seen, point[0], vr_nan());
        point[1] = vf_select(seen, point[1], vr_nan());
        row_store(map, x, point);
    }
}

#endif
