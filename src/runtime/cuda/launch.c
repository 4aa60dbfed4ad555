#include "runtime/cuda/launch.h"

enum {
    HOPPER_PTX_VERSION = 90
};

void pxp_cuda_describe_launch(const pxp_cuda_batch *batch, int stage, pxp_cuda_launch *launch) {
    pxp_stage *described = &batch->plan->stages[stage];
    launch->span = (pxp_span){.scratch = batch->scratch,
                              .scratch_stride = batch->plan->scratch_bytes,
                              .columns = described->columns,
                              .end_row = described->rows,
                              .first_item = batch->first_item};
    launch->arguments[0] = described->args;
    launch->arguments[1] = &launch->span;
    launch->params = (struct cudaKernelNodeParams){
        .func = (void *)*described->kernel->cuda,
        .gridDim = {(unsigned)pxp_divide_up(described->columns, PXP_BLOCK_COLUMNS),
                    (unsigned)pxp_divide_up(described->rows, PXP_BLOCK_ROWS),
                    (unsigned)batch->items},
        .blockDim = {PXP_WARP_THREADS, PXP_BLOCK_ROWS, 1},
        .kernelParams = launch->arguments};
}

pxp_status pxp_cuda_can_overlap(const pxp_kernel *kernel, bool *overlap, pxp_error *error) {
    struct cudaFuncAttributes attributes;
    PXP_CUDA_TRY(cudaFuncGetAttributes(&attributes, *kernel->cuda), "load the kernels", error);
    *overlap = PXP_CUDA_HAS_OVERLAP && attributes.ptxVersion >= HOPPER_PTX_VERSION;
    return PXP_OK;
}

static pxp_status launch_stage(const pxp_cuda_batch *batch, int stage, bool overlap,
                               cudaStream_t stream, pxp_error *error) {
    pxp_cuda_launch launch;
    pxp_cuda_describe_launch(batch, stage, &launch);
    cudaLaunchAttribute early_start = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                       .val.programmaticStreamSerializationAllowed = 1};
    const cudaLaunchConfig_t config = {.gridDim = launch.params.gridDim,
                                       .blockDim = launch.params.blockDim,
                                       .stream = stream,
                                       .attrs = &early_start,
                                       .numAttrs = overlap};
    return pxp_cuda_status(cudaLaunchKernelExC(&config, launch.params.func, launch.arguments),
                           "launch a kernel", error);
}

pxp_status pxp_cuda_launch_stages(const pxp_cuda_batch *batch, cudaStream_t stream,
                                  pxp_error *error) {
    for (int stage = 0; stage < batch->plan->count; stage++)
        PXP_TRY(launch_stage(batch, stage, batch->overlap && stage > 0, stream, error));
    return PXP_OK;
}

static pxp_status time_with_events(const pxp_cuda_batch *batch, cudaStream_t stream,
                                   cudaEvent_t start, cudaEvent_t end, double *stage_milliseconds,
                                   pxp_error *error) {
    for (int stage = 0; stage < batch->plan->count; stage++) {
        float milliseconds;
        PXP_CUDA_TRY(cudaEventRecord(start, stream), "time a stage", error);
        PXP_TRY(launch_stage(batch, stage, false, stream, error));
        PXP_CUDA_TRY(cudaEventRecord(end, stream), "time a stage", error);
        PXP_CUDA_TRY(cudaEventSynchronize(end), "run a stage", error);
        PXP_CUDA_TRY(cudaEventElapsedTime(&milliseconds, start, end), "time a stage", error);
        stage_milliseconds[stage] += milliseconds;
    }
    return PXP_OK;
}

pxp_status pxp_cuda_time_stages(const pxp_cuda_batch *batch, cudaStream_t stream,
                                double *stage_milliseconds, pxp_error *error) {
    cudaEvent_t start, end;
    PXP_CUDA_TRY(cudaEventCreate(&start), "create an event", error);
    pxp_status status = pxp_cuda_status(cudaEventCreate(&end), "create an event", error);
    if (status == PXP_OK) {
        status = time_with_events(batch, stream, start, end, stage_milliseconds, error);
        (void)cudaEventDestroy(end);
    }
    (void)cudaEventDestroy(start);
    return status;
}
