/* How kernels that stream through an image share it out.
 *
 * A row is cut into stretches. The sites of a CUDA warp take turns in a stretch, a group of pixels
 * each, so that the warp moves whole cache lines; and each site has several groups, so that enough
 * loads are in flight to keep the memory busy. */
#ifndef PXP_GEOMETRY_SWEEP_H
#define PXP_GEOMETRY_SWEEP_H

#include "pixelpair/image.h"
#include "runtime/plan.h"

enum {
    PXP_SWEEP_SITES = PXP_BLOCK_COLUMNS, /* of a stretch */
    PXP_SWEEP_GROUPS = 4,                /* of a site */
    PXP_SWEEP_STRETCH = PXP_SWEEP_SITES * PXP_SWEEP_GROUPS * PXP_LANES
};

static inline void pxp_plan_sweep(pxp_plan *plan, const pxp_kernel *kernel, const void *args,
                                  const pxp_image *size) {
    pxp_plan_add(plan, kernel, args,
                 pxp_divide_up(size->width, PXP_SWEEP_STRETCH) * PXP_SWEEP_SITES, size->height);
}

#endif
