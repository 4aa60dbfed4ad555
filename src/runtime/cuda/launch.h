/* Getting a plan's stages onto a stream: one by one, or as a graph that later calls replay. */
#ifndef PXP_RUNTIME_CUDA_LAUNCH_H
#define PXP_RUNTIME_CUDA_LAUNCH_H

#include "runtime/cuda/status.h"
#include "runtime/plan.h"

/* Some items of a batch, and where their scratch is. */
typedef struct pxp_cuda_batch {
    const pxp_plan *plan;
    char *scratch;
    int first_item, items;
    bool overlap; /* whether a stage may start before the previous one ends */
} pxp_cuda_batch;

/* One stage's launch. It points into itself, so it is filled in place. */
typedef struct pxp_cuda_launch {
    struct cudaKernelNodeParams params;
    pxp_span span;
    void *arguments[2];
} pxp_cuda_launch;

void pxp_cuda_describe_launch(const pxp_cuda_batch *batch, int stage, pxp_cuda_launch *launch);

/* Whether the current device, and the code that it has for this kernel, can overlap stages. */
pxp_status pxp_cuda_can_overlap(const pxp_kernel *kernel, bool *overlap, pxp_error *error);

pxp_status pxp_cuda_launch_stages(const pxp_cuda_batch *batch, cudaStream_t stream,
                                  pxp_error *error);

/* Also waits for each stage, and adds its time to `stage_milliseconds`. */
pxp_status pxp_cuda_time_stages(const pxp_cuda_batch *batch, cudaStream_t stream,
                                double *stage_milliseconds, pxp_error *error);

enum {
    PXP_CACHED_GRAPHS = 4
};

/* The graphs of the latest plans, the newest first. A zeroed cache is empty. */
typedef struct pxp_graph_cache {
    struct pxp_graph *graphs[PXP_CACHED_GRAPHS];
} pxp_graph_cache;

pxp_status pxp_cuda_launch_graph(pxp_graph_cache *cache, const pxp_cuda_batch *batch,
                                 cudaStream_t stream, pxp_error *error);

void pxp_graph_cache_release(pxp_graph_cache *cache);

/* Graphs keep the overlap of stages from CUDA 12.3 on. */
#define PXP_CUDA_HAS_OVERLAP (CUDART_VERSION >= 12030)

#endif
