/* Planning dense fields, what follows from them, and their way into the caller's images. */
#ifndef PXP_FLOW_FIELD_H
#define PXP_FLOW_FIELD_H

#include "flow/kernels.h"
#include "runtime/plan.h"

pxp_field pxp_plan_field(pxp_plan *plan, int width, int height, int planes);

/* Adds the stages that write a field of pyramid level `level` to a flow or a map on the grid of
 * `grid_level`. An image without data adds none. */
void pxp_plan_output(pxp_plan *plan, pxp_field field, int level, const pxp_image *to,
                     int grid_level);

typedef struct pxp_assessment {
    pxp_field confidence, occlusion;
} pxp_assessment;

pxp_assessment pxp_plan_assessment(pxp_plan *plan, const pxp_field *flow, const pxp_field *opposite,
                                   int level);

/* Finds how well the frames of a level match, and writes that to `share` if it has data. A prior
 * that has data is made unknown at a scene cut. */
void pxp_plan_match(pxp_plan *plan, const pxp_level *level, const pxp_field *flow,
                    const pxp_image *share, const pxp_image *prior);

#endif
