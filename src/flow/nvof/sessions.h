/* An estimator's use of the hardware engine. A session, as the driver calls it, is configured for
 * one size and takes some 20 ms to open, so the latest few are kept. */
#ifndef PXP_FLOW_NVOF_SESSIONS_H
#define PXP_FLOW_NVOF_SESSIONS_H

#include "flow/nvof/plan.h"
#include "pixelpair/flow.h"
#include "runtime/runner.h"

typedef struct pxp_nvof pxp_nvof;

/* Fails if there is no engine, or it lacks the grid. */
pxp_status pxp_nvof_open(const pxp_context *context, const pxp_flow_options *options,
                         pxp_nvof **nvof, pxp_error *error);

/* Takes NULL too. */
void pxp_nvof_close(pxp_nvof *nvof);

pxp_status pxp_nvof_check_size(const pxp_nvof *nvof, int width, int height, pxp_error *error);

/* Chooses the session for the next execution, and gives its buffers. */
pxp_status pxp_nvof_select(pxp_nvof *nvof, int width, int height, bool takes_hints,
                           const pxp_nvof_buffers **buffers, pxp_error *error);

/* Queues the engine's work on the stream of the runner, whose timings it joins. */
pxp_status pxp_nvof_execute(pxp_nvof *nvof, pxp_runner *runner, int directions, pxp_error *error);

#endif
