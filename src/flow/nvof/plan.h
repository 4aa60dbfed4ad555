/* Planning the stages before and after the hardware engine. */
#ifndef PXP_FLOW_NVOF_PLAN_H
#define PXP_FLOW_NVOF_PLAN_H

#include "flow/nvof/kernels.h"
#include "runtime/plan.h"

/* The engine's memory: both frames as grey bytes, and each direction's packed vectors. */
typedef struct pxp_nvof_buffers {
    pxp_image frames[2], flows[2];
    pxp_image hints[2];        /* no data if the engine takes none */
    int octaves, hint_octaves; /* of the vectors' grids */
} pxp_nvof_buffers;

void pxp_plan_nvof_input(pxp_plan *plan, const pxp_nvof_buffers *buffers, const pxp_image frames[2],
                         pxp_range range, const pxp_hints *hints, int directions);

/* The field is of pyramid level `buffers->octaves`. */
pxp_field pxp_plan_nvof_field(pxp_plan *plan, const pxp_nvof_buffers *buffers, int direction);

#endif
