#include "geometry/warp/kernels/entries.h"

/* The baseline shares one copy of the general kernel, which the tests compare the others with. */
#if defined(PXP_KERNEL_ISA) || defined(__CUDACC__)
#define WARP_LAYOUT(args, site, ...) \
    warp_site(args, site, packed_access(&(args)->from.image, __VA_ARGS__))
#else
static __attribute__((noinline)) void warp_generally(const pxp_warp_args *args, pxp_site site) {
    warp_any(args, site);
}
#define WARP_LAYOUT(args, site, ...) warp_generally(args, site)
#endif

#define WARP_KERNEL(name, type, channels, interleaved)                      \
    PXP_INLINE void warp_##name(const pxp_warp_args *args, pxp_site site) { \
        WARP_LAYOUT(args, site, type, channels, interleaved);               \
    }                                                                       \
    PXP_KERNEL(warp_##name, pxp_warp_args, 30 + 20 * (channels))

PXP_WARP_LAYOUTS(WARP_KERNEL)

PXP_INLINE void warp_plane_slopes(const pxp_warp_backward_args *args, pxp_site site) {
    slopes_site(args, site, packed_access(&args->from.image, PXP_FLOAT32, 1, false));
}

PXP_KERNEL(warp_plane_slopes, pxp_warp_backward_args, 100)
