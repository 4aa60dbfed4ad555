#include "geometry/rig/kernels/rectify.h"
#include "geometry/rig/kernels/reproject.h"
#include "runtime/entry.h"

#define RIG_KERNELS(name, body, args_type, site_nanoseconds)              \
    PXP_INLINE void name(const args_type *args, pxp_site site) {          \
        body(args, site, PXP_ANY_STRIDES);                                \
    }                                                                     \
    PXP_INLINE void packed_##name(const args_type *args, pxp_site site) { \
        body(args, site, PXP_INTERLEAVED);                                \
    }                                                                     \
    PXP_KERNEL(name, args_type, 2 * (site_nanoseconds))                   \
    PXP_KERNEL(packed_##name, args_type, site_nanoseconds)

RIG_KERNELS(rectification_map, rectify_site, pxp_rectify_args, 50)
RIG_KERNELS(disparity_depth, depth_site, pxp_reproject_args, 15)
RIG_KERNELS(disparity_points, points_site, pxp_reproject_args, 80)
