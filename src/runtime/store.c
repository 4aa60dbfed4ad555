#include "runtime/store.h"

#include "runtime/backend.h"

#include "runtime/error.h"

#include <stdlib.h>

pxp_status pxp_store_reserve(pxp_context *context, pxp_store *store, size_t bytes,
                             pxp_error *error) {
    if (bytes <= store->bytes)
        return PXP_OK;
    pxp_store_release(context, store);
    void *data = NULL;
    PXP_TRY(context->backend == PXP_BACKEND_CUDA
                ? context->ops->allocate(context, bytes, &data, error)
                : pxp_cpu_allocate(bytes, &data, error));
    *store = (pxp_store){data, bytes};
    return PXP_OK;
}

void pxp_store_release(const pxp_context *context, pxp_store *store) {
    if (context->backend == PXP_BACKEND_CPU)
        free(store->data);
    else if (store->data)
        pxp_cuda_free(store->data);
    *store = (pxp_store){0};
}
