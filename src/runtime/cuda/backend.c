/* The CUDA back end: its memory, and how calls are ordered on the caller's streams. */
#include "runtime/backend.h"

#include "runtime/cuda/copy.h"
#include "runtime/cuda/launch.h"
#include "runtime/cuda/thread.h"

#include <stdlib.h>

/* A batch runs in parts if its scratch would exceed this, or its items a grid's depth. */
static const size_t MOST_BATCH_SCRATCH = (size_t)2 << 30;
static const int MOST_BATCH_ITEMS = 65535;

typedef struct pxp_cuda_workspace {
    pxp_graph_cache graphs;
    cudaEvent_t last_use; /* lets a call on another stream wait for the scratch */
    bool overlap;
} pxp_cuda_workspace;

static pxp_status allocation_status(cudaError_t result, size_t bytes, pxp_error *error) {
    char action[64] = "";
    if (result != cudaSuccess)
        (void)snprintf(action, sizeof action, "allocate %zu MB", (bytes >> 20) + 1);
    return pxp_cuda_status(result, action, error);
}

static pxp_status allocate(pxp_context *context, size_t bytes, void **memory, pxp_error *error) {
    const thread_state callers = enter(context);
    return leave(callers, allocation_status(cudaMalloc(memory, bytes), bytes, error));
}

void pxp_cuda_free(void *memory) {
    pxp_driver driver;
    void *owner;
    if (pxp_driver_load(&driver, NULL) != PXP_OK ||
        driver.pointer_attribute(&owner, PXP_POINTER_CONTEXT, memory) != 0)
        return; /* CUDA has shut down, and the memory went with it */
    const thread_state callers = enter_driver_context(&driver, owner);
    (void)cudaFree(memory);
    leave(callers, PXP_OK);
}

static pxp_status refuse_capture(const pxp_context *context, const char *what, pxp_error *error) {
    enum cudaStreamCaptureStatus capture;
    PXP_CUDA_TRY(cudaStreamIsCapturing(context->stream, &capture), "query the stream", error);
    if (capture == cudaStreamCaptureStatusNone)
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s cannot be captured in a CUDA graph", what);
}

static pxp_status refuse_capture_on_device(const pxp_context *context, const char *what,
                                           pxp_error *error) {
    const thread_state callers = enter(context);
    return leave(callers, refuse_capture(context, what, error));
}

static pxp_status copy(pxp_context *context, void *to, const void *from, size_t bytes,
                       pxp_error *error) {
    const thread_state callers = enter(context);
    pxp_status status = refuse_capture(context, "a call that copies images", error);
    if (status == PXP_OK)
        status = pxp_cuda_copy(context, to, from, bytes, error);
    return leave(callers, status);
}

static pxp_status synchronize(pxp_context *context, pxp_error *error) {
    const thread_state callers = enter(context);
    const cudaError_t result = cudaStreamSynchronize(context->stream);
    return leave(callers, pxp_cuda_status(result, "finish the stream's work", error));
}

static pxp_status hand_over(pxp_context *context, void *stream, pxp_error *error) {
    const thread_state callers = enter(context);
    cudaEvent_t queued;
    cudaError_t result = cudaEventCreateWithFlags(&queued, cudaEventDisableTiming);
    if (result == cudaSuccess) {
        result = cudaEventRecord(queued, context->stream);
        if (result == cudaSuccess)
            result = cudaStreamWaitEvent(stream, queued, 0);
        (void)cudaEventDestroy(queued); /* CUDA keeps it until it has happened */
    }
    return leave(callers, pxp_cuda_status(result, "order the streams", error));
}

/* A kernel that touches a bad address breaks CUDA for the rest of the process. */
static pxp_status check_pointer(pxp_context *context, const char *name, const void *memory,
                                pxp_error *error) {
    struct cudaPointerAttributes found;
    const thread_state callers = enter(context);
    const cudaError_t result = cudaPointerGetAttributes(&found, memory);
    PXP_TRY(leave(callers, pxp_cuda_status(result, "look up a pointer", error)));
    if (found.type == cudaMemoryTypeUnregistered)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "%s is marked as device memory, but lies in host memory", name);
    if (found.type == cudaMemoryTypeDevice && found.device != context->device)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s lies on CUDA device %d, not on device %d",
                        name, found.device, context->device);
    return PXP_OK;
}

static void free_scratch(pxp_workspace *workspace) {
    if (!workspace->scratch)
        return;
    (void)cudaEventSynchronize(workspace->cuda->last_use);
    (void)cudaFree(workspace->scratch);
    workspace->scratch = NULL;
    workspace->bytes = 0;
}

static void release(pxp_context *context, pxp_workspace *workspace) {
    if (!workspace->cuda)
        return;
    const thread_state callers = enter(context);
    free_scratch(workspace);
    pxp_graph_cache_release(&workspace->cuda->graphs);
    (void)cudaEventDestroy(workspace->cuda->last_use);
    free(workspace->cuda);
    workspace->cuda = NULL;
    leave(callers, PXP_OK);
}

static pxp_status open_workspace(pxp_workspace *workspace, const pxp_plan *plan, pxp_error *error) {
    pxp_cuda_workspace opened = {0};
    PXP_TRY(pxp_cuda_can_overlap(plan->stages[0].kernel, &opened.overlap, error));
    PXP_CUDA_TRY(cudaEventCreateWithFlags(&opened.last_use, cudaEventDisableTiming),
                 "create an event", error);
    workspace->cuda = malloc(sizeof opened);
    if (!workspace->cuda) {
        (void)cudaEventDestroy(opened.last_use);
        return PXP_FAIL(error, PXP_ERROR_MEMORY, "out of memory for a workspace");
    }
    *workspace->cuda = opened;
    return PXP_OK;
}

static pxp_status reserve(pxp_workspace *workspace, size_t bytes, pxp_error *error) {
    if (bytes <= workspace->bytes)
        return PXP_OK;
    free_scratch(workspace);
    void *scratch;
    PXP_TRY(allocation_status(cudaMalloc(&scratch, bytes), bytes, error));
    workspace->scratch = scratch;
    workspace->bytes = bytes;
    return PXP_OK;
}

static int items_at_once(const pxp_job *job) {
    const size_t fitting = MOST_BATCH_SCRATCH / (job->plan->scratch_bytes + 1);
    const int items = job->items < MOST_BATCH_ITEMS ? job->items : MOST_BATCH_ITEMS;
    if (fitting == 0)
        return 1;
    return fitting < (size_t)items ? (int)fitting : items;
}

static pxp_status launch_in_parts(pxp_cuda_batch batch, const pxp_job *job, cudaStream_t stream,
                                  pxp_error *error) {
    for (; batch.first_item < job->items; batch.first_item += batch.items) {
        if (batch.items > job->items - batch.first_item)
            batch.items = job->items - batch.first_item;
        PXP_TRY(job->stage_milliseconds
                    ? pxp_cuda_time_stages(&batch, stream, job->stage_milliseconds, error)
                    : pxp_cuda_launch_stages(&batch, stream, error));
    }
    return PXP_OK;
}

/* The caller's graph gets scratch of its own, as nodes that allocate and free it. It can then be
 * replayed beside later calls, and after the operation that it came from is gone. */
static pxp_status run_captured(pxp_cuda_batch batch, const pxp_job *job, cudaStream_t stream,
                               pxp_error *error) {
    const size_t bytes = (size_t)batch.items * job->plan->scratch_bytes;
    if (bytes == 0)
        return launch_in_parts(batch, job, stream, error);
    void *scratch;
    PXP_TRY(allocation_status(cudaMallocAsync(&scratch, bytes, stream), bytes, error));
    batch.scratch = scratch;
    const pxp_status status = launch_in_parts(batch, job, stream, error);
    const cudaError_t freed = cudaFreeAsync(scratch, stream);
    return status != PXP_OK ? status : pxp_cuda_status(freed, "free captured memory", error);
}

static pxp_status run_now(pxp_workspace *workspace, pxp_cuda_batch batch, const pxp_job *job,
                          cudaStream_t stream, pxp_error *error) {
    pxp_cuda_workspace *cuda = workspace->cuda;
    PXP_TRY(reserve(workspace, (size_t)batch.items * job->plan->scratch_bytes, error));
    batch.scratch = workspace->scratch;
    PXP_CUDA_TRY(cudaStreamWaitEvent(stream, cuda->last_use, 0), "order the streams", error);
    const pxp_upload upload = job->plan->upload;
    if (upload.bytes)
        PXP_CUDA_TRY(
            cudaMemcpyAsync(upload.to, upload.from, upload.bytes, cudaMemcpyHostToDevice, stream),
            "copy a table", error);
    const bool replay =
        batch.items == job->items && job->plan->count > 1 && !job->stage_milliseconds;
    const pxp_status status = replay ? pxp_cuda_launch_graph(&cuda->graphs, &batch, stream, error)
                                     : launch_in_parts(batch, job, stream, error);
    const cudaError_t recorded = cudaEventRecord(cuda->last_use, stream);
    return status != PXP_OK ? status : pxp_cuda_status(recorded, "record an event", error);
}

static pxp_status run_on_device(pxp_context *context, pxp_workspace *workspace, const pxp_job *job,
                                pxp_error *error) {
    if (job->stage_milliseconds)
        PXP_TRY(refuse_capture(context, "a timed call", error));
    if (job->plan->upload.bytes)
        PXP_TRY(refuse_capture(context, "a call with a list or array in host memory", error));
    if (!workspace->cuda)
        PXP_TRY(open_workspace(workspace, job->plan, error));
    const pxp_cuda_batch batch = {
        .plan = job->plan, .items = items_at_once(job), .overlap = workspace->cuda->overlap};
    enum cudaStreamCaptureStatus capture;
    PXP_CUDA_TRY(cudaStreamIsCapturing(context->stream, &capture), "query the stream", error);
    return capture == cudaStreamCaptureStatusNone
               ? run_now(workspace, batch, job, context->stream, error)
               : run_captured(batch, job, context->stream, error);
}

static pxp_status run(pxp_context *context, pxp_workspace *workspace, const pxp_job *job,
                      pxp_error *error) {
    const thread_state callers = enter(context);
    return leave(callers, run_on_device(context, workspace, job, error));
}

static void close_context(pxp_context *context) {
    if (!context->pinned)
        return;
    const thread_state callers = enter(context);
    (void)cudaFreeHost(context->pinned);
    leave(callers, PXP_OK);
}

/* The reference is never released. As with the CUDA runtime, the device's memory then lasts as long
 * as the process, also for images that outlive their context. */
static pxp_status start_device(pxp_context *context, pxp_error *error) {
    PXP_TRY(pxp_driver_load(&context->driver, error));
    int device, result = context->driver.get_device(&device, context->device);
    if (result == 0)
        result = context->driver.retain_primary_context(&context->primary_context, device);
    /* The driver and the runtime number their errors alike. */
    return pxp_cuda_status((cudaError_t)result, "start the device", error);
}

pxp_status pxp_cuda_open(pxp_context *context, const pxp_context_options *options,
                         pxp_error *error) {
    static const pxp_backend_ops OPS = {.run = run,
                                        .release = release,
                                        .close = close_context,
                                        .synchronize = synchronize,
                                        .hand_over = hand_over,
                                        .allocate = allocate,
                                        .copy = copy,
                                        .check_pointer = check_pointer,
                                        .refuse_capture = refuse_capture_on_device};
    pxp_cuda_device_info info;
    PXP_TRY(pxp_cuda_device_describe(options->cuda_device, &info, error));
    context->ops = &OPS;
    context->device = options->cuda_device;
    return start_device(context, error);
}
