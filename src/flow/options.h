/* Checking the options of optical flow. */
#ifndef PXP_FLOW_OPTIONS_H
#define PXP_FLOW_OPTIONS_H

#include "pixelpair/flow.h"

pxp_status pxp_flow_check_options(const pxp_flow_options *options, pxp_error *error);

#endif
