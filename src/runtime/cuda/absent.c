/* Takes the place of the CUDA back end in a build without nvcc. */
#include "runtime/backend.h"
#include "runtime/error.h"

static pxp_status absent(pxp_error *error) {
    return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                    "CUDA is not available: pixelpair was built without it");
}

pxp_status pxp_cuda_open(pxp_context *context, const pxp_context_options *options,
                         pxp_error *error) {
    (void)context;
    (void)options;
    return absent(error);
}

pxp_status pxp_cuda_device_count(int *count, pxp_error *error) {
    *count = 0;
    return absent(error);
}

pxp_status pxp_cuda_device_describe(int device, pxp_cuda_device_info *info, pxp_error *error) {
    (void)device;
    (void)info;
    return absent(error);
}

void pxp_cuda_free(void *memory) {
    (void)memory;
}
