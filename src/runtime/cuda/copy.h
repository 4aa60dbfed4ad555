/* Copies to, from and within the device. The driver would make a large one to pageable memory at
 * the speed of one core, and take that core's page faults in a fresh result. Here the bus fills a
 * pinned buffer, and several threads empty it. */
#ifndef PXP_RUNTIME_CUDA_COPY_H
#define PXP_RUNTIME_CUDA_COPY_H

#include "runtime/backend.h"

/* Call it with the context's device current. It may wait for the stream. */
pxp_status pxp_cuda_copy(pxp_context *context, void *to, const void *from, size_t bytes,
                         pxp_error *error);

#endif
