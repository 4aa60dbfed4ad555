/* The plan of stereo matching. */
#ifndef PXP_STEREO_PLAN_H
#define PXP_STEREO_PLAN_H

#include "pixelpair/stereo.h"
#include "runtime/plan.h"

/* Adds the stages that match a pair, and write those images of each view's results that have data.
 * The options and the images must have been checked. */
void pxp_plan_stereo(pxp_plan *plan, const pxp_stereo_options *options, const pxp_image pair[2],
                     const pxp_stereo_result results[2]);

#endif
