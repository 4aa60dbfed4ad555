#define PXP_REAL_IS_DOUBLE
#include "geometry/warp/kernels/sample.h"
#include "runtime/entry.h"

PXP_INLINE void warp_any64(const pxp_warp_args *args, pxp_site site) {
    warp_site(args, site, any_access(&args->from.image, PXP_FLOAT64));
}

PXP_KERNEL(warp_any64, pxp_warp_args, 600)
