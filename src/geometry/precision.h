/* Kernels that exist in both precisions. An operation's kernels64.c includes its kernels a second
 * time with PXP_REAL_IS_DOUBLE, and their descriptors get "64" after the name. */
#ifndef PXP_GEOMETRY_PRECISION_H
#define PXP_GEOMETRY_PRECISION_H

#include "pixelpair/image.h"
#include "runtime/kernel.h"

#define PXP_DECLARE_REAL_KERNELS(name) \
    extern const pxp_kernel pxp_##name##_kernel, pxp_##name##64_kernel;

#define PXP_REAL_KERNEL_FOR(name, type) \
    ((type) == PXP_FLOAT64 ? &pxp_##name##64_kernel : &pxp_##name##_kernel)

/* `entry` is PXP_KERNEL or PXP_EARLY_KERNEL. */
#ifdef PXP_REAL_IS_DOUBLE
#define PXP_REAL_KERNEL(entry, name, args_type, site_nanoseconds)    \
    PXP_INLINE void name##64(const args_type *args, pxp_site site) { \
        name(args, site);                                            \
    }                                                                \
    entry(name##64, args_type, 2 * (site_nanoseconds))
#else
#define PXP_REAL_KERNEL(entry, name, args_type, site_nanoseconds) \
    entry(name, args_type, site_nanoseconds)
#endif

#endif
