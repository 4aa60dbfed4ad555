/* The two ways in which threads share a plan. Neither changes a result. */
#ifndef PXP_RUNTIME_CPU_SCHEDULE_H
#define PXP_RUNTIME_CPU_SCHEDULE_H

#include "runtime/backend.h"

/* How many of the context's threads one item can keep busy. */
int pxp_useful_workers(const pxp_context *context, const pxp_plan *plan);

/* Each worker takes whole items, and has plan->scratch_bytes of `scratch` to itself. */
pxp_status pxp_run_by_items(pxp_context *context, const pxp_plan *plan, char *scratch, int items,
                            int workers, pxp_error *error);

/* The workers share each stage of one item, in bands of rows. */
pxp_status pxp_run_by_bands(pxp_context *context, const pxp_plan *plan, char *scratch, int item,
                            int workers, pxp_error *error);

#endif
