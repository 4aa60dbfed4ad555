/* The linker sends the library's calls of CUDA 13 here. CMakeLists.txt reads their names from this
 * file. CUDA's own requests for host memory never fail. */
#include "robust/failures.h"

#include <cuda_runtime_api.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(name, may_fail, objects_made, parameters, arguments)                    \
    __typeof__(name) __real_##name, __wrap_##name;                                   \
    cudaError_t __wrap_##name parameters {                                           \
        RETURN_OR_FAIL(__real_##name arguments, may_fail, cudaErrorMemoryAllocation, \
                       objects_made);                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define MAKES(name, ...) WRAP(name, true, 1, __VA_ARGS__)
#define USES(name, ...) WRAP(name, true, 0, __VA_ARGS__)
#define FREES(name, type) WRAP(name, false, -1, (type a), (a))

typedef const struct cudaKernelNodeParams *node_parameters;

/* clang-format off */
MAKES(cudaMalloc, (void **a, size_t b), (a, b))
MAKES(cudaMallocHost, (void **a, size_t b), (a, b))
MAKES(cudaMallocAsync, (void **a, size_t b, cudaStream_t c), (a, b, c))
MAKES(cudaStreamEndCapture, (cudaStream_t a, cudaGraph_t *b), (a, b))
MAKES(cudaEventCreate, (cudaEvent_t *a), (a))
MAKES(cudaEventCreateWithFlags, (cudaEvent_t *a, unsigned b), (a, b))
MAKES(cudaGraphCreate, (cudaGraph_t *a, unsigned b), (a, b))
MAKES(cudaGraphInstantiateWithFlags, (cudaGraphExec_t *a, cudaGraph_t b, unsigned long long c),
      (a, b, c))

USES(cudaFuncGetAttributes, (struct cudaFuncAttributes *a, const void *b), (a, b))
USES(cudaGraphAddKernelNode,
     (cudaGraphNode_t *a, cudaGraph_t b, const cudaGraphNode_t *c, size_t d, node_parameters e),
     (a, b, c, d, e))
USES(cudaGraphExecKernelNodeSetParams, (cudaGraphExec_t a, cudaGraphNode_t b, node_parameters c),
     (a, b, c))
USES(cudaGraphLaunch, (cudaGraphExec_t a, cudaStream_t b), (a, b))
USES(cudaLaunchKernelExC, (const cudaLaunchConfig_t *a, const void *b, void **c), (a, b, c))
USES(cudaMemcpyAsync, (void *a, const void *b, size_t c, enum cudaMemcpyKind d, cudaStream_t e),
     (a, b, c, d, e))
USES(cudaEventRecord, (cudaEvent_t a, cudaStream_t b), (a, b))
USES(cudaEventElapsedTime, (float *a, cudaEvent_t b, cudaEvent_t c), (a, b, c))
USES(cudaStreamWaitEvent, (cudaStream_t a, cudaEvent_t b, unsigned c), (a, b, c))
USES(cudaStreamSynchronize, (cudaStream_t a), (a))
USES(cudaGetDeviceProperties, (struct cudaDeviceProp *a, int b), (a, b))
USES(cudaGraphAddDependencies,
     (cudaGraph_t a, const cudaGraphNode_t *b, const cudaGraphNode_t *c,
      const cudaGraphEdgeData *d, size_t e),
     (a, b, c, d, e))
WRAP(cudaEventSynchronize, false, 0, (cudaEvent_t a), (a))
USES(cudaStreamIsCapturing, (cudaStream_t a, enum cudaStreamCaptureStatus *b), (a, b))
USES(cudaPointerGetAttributes, (struct cudaPointerAttributes *a, const void *b), (a, b))

FREES(cudaFree, void *)
FREES(cudaFreeHost, void *)
WRAP(cudaFreeAsync, false, -1, (void *a, cudaStream_t b), (a, b))
FREES(cudaEventDestroy, cudaEvent_t)
FREES(cudaGraphDestroy, cudaGraph_t)
FREES(cudaGraphExecDestroy, cudaGraphExec_t)
/* clang-format on */
