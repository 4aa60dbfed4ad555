/* Planning Dense Inverse Search: the stages that lead from two pyramids to dense flow fields. */
#ifndef PXP_FLOW_DIS_PLAN_H
#define PXP_FLOW_DIS_PLAN_H

#include "flow/dis/kernels.h"
#include "image/pyramid.h"

/* The pyramids that these options need, for frames of this size. */
pxp_pyramid_shape pxp_dis_pyramid_shape(const pxp_dis_options *options, int width, int height);

typedef struct pxp_dis_job {
    const pxp_dis_options *options;
    const pxp_pyramid *pyramid;
    pxp_hints hints;
    int directions; /* 1 for forward, or 2 for backward too */
} pxp_dis_job;

/* Gives a field of the pyramid's finest level for each direction. The pyramid's stages come
 * first in the plan. */
void pxp_plan_dis(pxp_plan *plan, const pxp_dis_job *job, pxp_field fields[2]);

#endif
