/* The operations that pixelpair_bench times. Each prints its own table. */
#ifndef PXP_BENCH_SUITES_H
#define PXP_BENCH_SUITES_H

#include "pixelpair/pixelpair.h"

void bench_flow(pxp_context *context);
void bench_flow_options(pxp_context *context);
void bench_stereo(pxp_context *context);
void bench_geometry(pxp_context *context);
void bench_jpeg(pxp_context *context);

#endif
