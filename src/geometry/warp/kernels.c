#include "geometry/warp/kernels/sample.h"
#include "runtime/entry.h"

#define WARP_KERNEL(name, type, channels, interleaved)                                        \
    PXP_INLINE void warp_##name(const pxp_warp_args *args, pxp_site site) {                   \
        warp_site(args, site, packed_access(&args->from.image, type, channels, interleaved)); \
    }                                                                                         \
    PXP_KERNEL(warp_##name, pxp_warp_args, 30 + 20 * (channels))

PXP_INLINE void warp_any(const pxp_warp_args *args, pxp_site site) {
    const pxp_image *image = &args->from.image;
    if (image->type == PXP_FLOAT32)
        warp_site(args, site, any_access(image, PXP_FLOAT32));
    else
        warp_site(args, site, any_access(image, image->type == PXP_UINT8 ? PXP_UINT8 : PXP_UINT16));
}

PXP_WARP_LAYOUTS(WARP_KERNEL)
PXP_KERNEL(warp_any, pxp_warp_args, 400)
