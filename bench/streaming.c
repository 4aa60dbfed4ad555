#include "streaming.h"

static const size_t ROTATED_BYTES = 300000000;

int bench_count_sets(size_t bytes_per_set) {
    const size_t sets = ROTATED_BYTES / bytes_per_set + 1;
    if (sets < 2)
        return 2;
    return sets < BENCH_MOST_SETS ? (int)sets : BENCH_MOST_SETS;
}

#ifdef BENCH_HAS_CUDA

#include <cuda_runtime_api.h>

enum {
    LEAST_CALLS_IN_GRAPH = 8, /* spreads the cost of launching the graph */
    REPLAYS = 51
};

static void require_cuda(cudaError_t result) {
    if (result != cudaSuccess)
        bench_fail(cudaGetErrorString(result));
}

static cudaGraphExec_t capture(pxp_context *context, cudaStream_t stream, bench_call *call,
                               void *state, int calls) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    pxp_context_set_stream(context, stream);
    require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int turn = 0; turn < calls; turn++)
        call(state, turn);
    require_cuda(cudaStreamEndCapture(stream, &graph));
    pxp_context_set_stream(context, NULL);
    require_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    require_cuda(cudaGraphDestroy(graph));
    return executable;
}

/* The replays are all queued before any is awaited, so that the host leaves no gaps. */
static double time_replays(cudaGraphExec_t graph, cudaStream_t stream) {
    cudaEvent_t marks[REPLAYS + 1];
    for (int i = 0; i <= REPLAYS; i++)
        require_cuda(cudaEventCreate(&marks[i]));
    for (int i = 0; i <= REPLAYS; i++) {
        require_cuda(cudaGraphLaunch(graph, stream));
        require_cuda(cudaEventRecord(marks[i], stream));
    }
    require_cuda(cudaStreamSynchronize(stream));
    double times[REPLAYS];
    for (int i = 0; i < REPLAYS; i++) {
        float milliseconds;
        require_cuda(cudaEventElapsedTime(&milliseconds, marks[i], marks[i + 1]));
        times[i] = milliseconds;
    }
    for (int i = 0; i <= REPLAYS; i++)
        require_cuda(cudaEventDestroy(marks[i]));
    return bench_median(times, REPLAYS);
}

static double measure_replays(pxp_context *context, bench_call *call, void *state, int sets) {
    const int calls = (LEAST_CALLS_IN_GRAPH + sets - 1) / sets * sets;
    call(state, 0);
    REQUIRE(pxp_context_synchronize(context, &error));
    cudaStream_t stream;
    require_cuda(cudaStreamCreate(&stream));
    cudaGraphExec_t graph = capture(context, stream, call, state, calls);
    const double milliseconds = time_replays(graph, stream) / calls;
    require_cuda(cudaGraphExecDestroy(graph));
    require_cuda(cudaStreamDestroy(stream));
    return milliseconds;
}

#endif

double bench_measure_streaming(pxp_context *context, bench_call *call, void *state, int sets) {
#ifdef BENCH_HAS_CUDA
    if (bench_on_gpu(context))
        return measure_replays(context, call, state, sets);
#endif
    for (int turn = 0; turn < sets; turn++) /* takes the page faults */
        call(state, turn);
    return bench_measure(context, call, state).median;
}
