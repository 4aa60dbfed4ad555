/* Replaying plans as CUDA graphs.
 *
 * A graph serves every plan with the same sequence of kernels. Before a launch, the nodes whose
 * arguments differ from last time are updated; usually those are the few that hold the caller's
 * pointers. CUDA applies an update only to later launches, so earlier ones may be in flight. */
#include "runtime/cuda/launch.h"

#include <stdlib.h>
#include <string.h>

#if CUDART_VERSION < 13000
#define add_edges cudaGraphAddDependencies_v2
#else
#define add_edges cudaGraphAddDependencies
#endif

typedef struct graph_node {
    cudaGraphNode_t handle;
    pxp_stage stage; /* as last set */
} graph_node;

typedef struct pxp_graph {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    char *scratch; /* these three as last set */
    size_t scratch_bytes;
    int items;
    int count, turn;
    graph_node nodes[];
} pxp_graph;

static void destroy(pxp_graph **graph) {
    if (*graph && (*graph)->executable)
        (void)cudaGraphExecDestroy((*graph)->executable);
    if (*graph && (*graph)->graph)
        (void)cudaGraphDestroy((*graph)->graph);
    free(*graph);
    *graph = NULL;
}

void pxp_graph_cache_release(pxp_graph_cache *cache) {
    for (int i = 0; i < PXP_CACHED_GRAPHS; i++)
        destroy(&cache->graphs[i]);
}

static void remember_batch(pxp_graph *graph, const pxp_cuda_batch *batch) {
    graph->scratch = batch->scratch;
    graph->scratch_bytes = batch->plan->scratch_bytes;
    graph->items = batch->items;
}

static cudaError_t append_node(pxp_graph *graph, const pxp_cuda_batch *batch, int stage) {
    pxp_cuda_launch launch;
    pxp_cuda_describe_launch(batch, stage, &launch);
    graph_node *node = &graph->nodes[stage];
    node->stage = batch->plan->stages[stage];
    const cudaGraphNode_t *previous = stage > 0 ? &node[-1].handle : NULL;
    const bool plain_edge = previous && !batch->overlap;
    cudaError_t result = cudaGraphAddKernelNode(
        &node->handle, graph->graph, plain_edge ? previous : NULL, plain_edge, &launch.params);
#if PXP_CUDA_HAS_OVERLAP
    const cudaGraphEdgeData early_start = {.from_port = cudaGraphKernelNodePortProgrammatic,
                                           .type = cudaGraphDependencyTypeProgrammatic};
    if (result == cudaSuccess && previous && !plain_edge)
        result = add_edges(graph->graph, previous, &node->handle, &early_start, 1);
#endif
    return result;
}

static pxp_status build(pxp_graph **place, const pxp_cuda_batch *batch, pxp_error *error) {
    const int count = batch->plan->count;
    pxp_graph *graph = calloc(1, sizeof *graph + (size_t)count * sizeof *graph->nodes);
    if (!graph)
        return PXP_FAIL(error, PXP_ERROR_MEMORY, "out of memory for a CUDA graph");
    *place = graph;
    graph->count = count;
    graph->turn = batch->plan->turn;
    remember_batch(graph, batch);
    PXP_CUDA_TRY(cudaGraphCreate(&graph->graph, 0), "create a graph", error);
    for (int stage = 0; stage < count; stage++)
        PXP_CUDA_TRY(append_node(graph, batch, stage), "add a kernel to a graph", error);
    return pxp_cuda_status(cudaGraphInstantiateWithFlags(&graph->executable, graph->graph, 0),
                           "instantiate a graph", error);
}

static bool same_launch(const pxp_stage *a, const pxp_stage *b) {
    return a->columns == b->columns && a->rows == b->rows &&
           memcmp(a->args, b->args, a->kernel->args_size) == 0;
}

static pxp_status update(pxp_graph *graph, const pxp_cuda_batch *batch, pxp_error *error) {
    const bool same_batch = graph->scratch == batch->scratch && graph->items == batch->items &&
                            graph->scratch_bytes == batch->plan->scratch_bytes;
    for (int stage = 0; stage < graph->count; stage++) {
        graph_node *node = &graph->nodes[stage];
        if (same_batch && same_launch(&node->stage, &batch->plan->stages[stage]))
            continue;
        pxp_cuda_launch launch;
        pxp_cuda_describe_launch(batch, stage, &launch);
        PXP_CUDA_TRY(
            cudaGraphExecKernelNodeSetParams(graph->executable, node->handle, &launch.params),
            "update a graph", error);
        node->stage = batch->plan->stages[stage];
    }
    remember_batch(graph, batch);
    return PXP_OK;
}

static bool serves(const pxp_graph *graph, const pxp_plan *plan) {
    if (!graph || graph->count != plan->count || graph->turn != plan->turn)
        return false;
    for (int stage = 0; stage < plan->count; stage++)
        if (graph->nodes[stage].stage.kernel != plan->stages[stage].kernel)
            return false;
    return true;
}

/* Brings the graph that serves the plan to the front, or else the oldest. */
static pxp_graph **bring_to_front(pxp_graph_cache *cache, const pxp_plan *plan) {
    int found = 0;
    while (found < PXP_CACHED_GRAPHS - 1 && !serves(cache->graphs[found], plan))
        found++;
    pxp_graph *graph = cache->graphs[found];
    for (; found > 0; found--)
        cache->graphs[found] = cache->graphs[found - 1];
    cache->graphs[0] = graph;
    return &cache->graphs[0];
}

pxp_status pxp_cuda_launch_graph(pxp_graph_cache *cache, const pxp_cuda_batch *batch,
                                 cudaStream_t stream, pxp_error *error) {
    pxp_graph **graph = bring_to_front(cache, batch->plan);
    if (!serves(*graph, batch->plan))
        destroy(graph);
    const pxp_status status = *graph ? update(*graph, batch, error) : build(graph, batch, error);
    if (status != PXP_OK) {
        destroy(graph);
        return status;
    }
    return pxp_cuda_status(cudaGraphLaunch((*graph)->executable, stream), "launch a graph", error);
}
