#include "runtime/cuda/copy.h"

#include "runtime/cpu/pool.h"
#include "runtime/cuda/status.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LEAST_BYTES = 2 << 20,
    PINNED_BYTES = 16 << 20,
    PIECE_BYTES = 1 << 20,
    MOST_WORKERS = 8 /* more would only wait for the memory */
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* As much as the pinned buffer holds. */
typedef struct download {
    const pxp_context *context;
    char *to;
    const char *from;
    size_t bytes;
    atomic_size_t arrived, claimed; /* bytes in the buffer, and those that threads have taken on */
    cudaError_t result;
} download;

/* After a failure the pieces still count as arrived, so that no thread waits for them. */
static void fetch_piece(download *job) {
    const size_t start = job->arrived, size = smaller(PIECE_BYTES, job->bytes - start);
    if (job->result == cudaSuccess)
        job->result = cudaMemcpyAsync((char *)job->context->pinned + start, job->from + start, size,
                                      cudaMemcpyDeviceToHost, job->context->stream);
    if (job->result == cudaSuccess)
        job->result = cudaStreamSynchronize(job->context->stream);
    job->arrived += size;
}

/* The calling thread, which is worker 0, drives the bus before it helps. */
static void deliver_pieces(void *shared, int worker) {
    download *job = shared;
    while (worker == 0 && job->arrived < job->bytes)
        fetch_piece(job);
    for (size_t start; (start = atomic_fetch_add(&job->claimed, PIECE_BYTES)) < job->bytes;) {
        for (int turns = 0; job->arrived <= start;)
            pxp_spin(&turns);
        memcpy(job->to + start, (const char *)job->context->pinned + start,
               smaller(PIECE_BYTES, job->bytes - start));
    }
}

static pxp_status download_in_pieces(pxp_context *context, char *to, const char *from, size_t bytes,
                                     pxp_error *error) {
    void *pinned = context->pinned;
    if (!pinned)
        PXP_CUDA_TRY(cudaMallocHost(&pinned, PINNED_BYTES), "pin a buffer", error);
    context->pinned = pinned;
    const int workers = context->threads < MOST_WORKERS ? context->threads : MOST_WORKERS;
    for (size_t done = 0; done < bytes; done += PINNED_BYTES) {
        download job = {context, to + done, from + done, smaller(PINNED_BYTES, bytes - done),
                        0,       0,         cudaSuccess};
        fetch_piece(&job); /* no thread is to spin while the stream's earlier work runs */
        PXP_TRY(pxp_pool_run(&context->pool, workers, deliver_pieces, &job, error));
        PXP_CUDA_TRY(job.result, "copy an image", error);
    }
    return PXP_OK;
}

pxp_status pxp_cuda_copy(pxp_context *context, void *to, const void *from, size_t bytes,
                         pxp_error *error) {
    if (bytes >= LEAST_BYTES && context->threads > 1) {
        struct cudaPointerAttributes found;
        PXP_CUDA_TRY(cudaPointerGetAttributes(&found, to), "look up a pointer", error);
        if (found.type == cudaMemoryTypeUnregistered)
            return download_in_pieces(context, to, from, bytes, error);
    }
    return pxp_cuda_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, context->stream),
                           "copy an image", error);
}
