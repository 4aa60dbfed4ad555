/* pixelpair flow on clips: plans the work, shares the clips among jobs, and reports on each. */
#ifndef CLI_FLOW_BATCH_H
#define CLI_FLOW_BATCH_H

#include "flow/request.h"

pxp_status cli_run_batch(const cli_arguments *arguments, const cli_request *request,
                         pxp_error *error);

#endif
