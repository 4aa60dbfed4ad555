/* Checking the options of stereo matching. */
#ifndef PXP_STEREO_OPTIONS_H
#define PXP_STEREO_OPTIONS_H

#include "pixelpair/stereo.h"

pxp_status pxp_stereo_check_options(const pxp_stereo_options *options, pxp_error *error);

#endif
