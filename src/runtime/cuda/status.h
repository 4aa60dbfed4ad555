/* Turning CUDA's errors into the library's. */
#ifndef PXP_RUNTIME_CUDA_STATUS_H
#define PXP_RUNTIME_CUDA_STATUS_H

#include "runtime/error.h"

#include <cuda_runtime_api.h>

/* `action` completes "CUDA could not ...". */
static inline pxp_status pxp_cuda_status(cudaError_t result, const char *action, pxp_error *error) {
    if (result == cudaSuccess)
        return PXP_OK;
    (void)cudaGetLastError(); /* or the caller's next check would find it */
    return PXP_FAIL(error,
                    result == cudaErrorMemoryAllocation ? PXP_ERROR_MEMORY : PXP_ERROR_DEVICE,
                    "CUDA could not %s: %s", action, cudaGetErrorString(result));
}

#define PXP_CUDA_TRY(call, action, error) PXP_TRY(pxp_cuda_status(call, action, error))

#endif
