/* pixelpair flow on two images. */
#ifndef CLI_FLOW_PAIR_H
#define CLI_FLOW_PAIR_H

#include "flow/request.h"

pxp_status cli_run_pair(const cli_arguments *arguments, const cli_request *request,
                        pxp_error *error);

#endif
