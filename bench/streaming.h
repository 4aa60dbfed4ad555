/* Timing operations that are limited by memory, with no help from a cache. */
#ifndef PXP_BENCH_STREAMING_H
#define PXP_BENCH_STREAMING_H

#include "timing.h"

enum {
    BENCH_MOST_SETS = 64
};

/* How many sets of buffers of this size fill 300 MB: from 2 to BENCH_MOST_SETS. */
int bench_count_sets(size_t bytes_per_set);

/* The median milliseconds of a call whose `turn % sets` picks its buffers. On CUDA, a call for each
 * set is captured in one graph, and events time its replays. */
double bench_measure_streaming(pxp_context *context, bench_call *call, void *state, int sets);

#endif
