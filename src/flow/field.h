/* Planning dense flow fields, and their way into the caller's image. */
#ifndef PXP_FLOW_FIELD_H
#define PXP_FLOW_FIELD_H

#include "flow/kernels.h"
#include "runtime/plan.h"

pxp_field pxp_plan_field(pxp_plan *plan, int width, int height, int planes);

/* Adds the stage that writes a field of pyramid level `level` to `flow`. */
void pxp_plan_flow_output(pxp_plan *plan, const pxp_field *field, int level, const pxp_image *flow);

#endif
