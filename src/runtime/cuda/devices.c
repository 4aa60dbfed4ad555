/* Finding GPUs, and saying why there are none. */
#include "pixelpair/context.h"
#include "runtime/cuda/status.h"

static pxp_status explain_absence(cudaError_t result, pxp_error *error) {
    (void)cudaGetLastError();
    int driver = 0;
    (void)cudaDriverGetVersion(&driver);
    if (driver == 0)
        return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                        "CUDA is not available: no NVIDIA driver is installed");
    if (result == cudaErrorInsufficientDriver)
        return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                        "CUDA is not available: the NVIDIA driver is too old: it supports CUDA "
                        "%d.%d, and this build needs CUDA %d",
                        driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE, "CUDA is not available: %s",
                    cudaGetErrorString(result));
}

pxp_status pxp_cuda_device_count(int *count, pxp_error *error) {
    const cudaError_t result = cudaGetDeviceCount(count);
    if (result == cudaSuccess)
        return PXP_OK;
    *count = 0;
    return explain_absence(result, error);
}

pxp_status pxp_cuda_device_describe(int device, pxp_cuda_device_info *info, pxp_error *error) {
    int count;
    PXP_TRY(pxp_cuda_device_count(&count, error));
    if (device < 0 || device >= count)
        return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                        "there is no CUDA device %d: this machine has %d, numbered from 0", device,
                        count);
    struct cudaDeviceProp properties;
    PXP_CUDA_TRY(cudaGetDeviceProperties(&properties, device), "describe the device", error);
    *info = (pxp_cuda_device_info){.compute_major = properties.major,
                                   .compute_minor = properties.minor,
                                   .memory_bytes = properties.totalGlobalMem};
    (void)snprintf(info->name, sizeof info->name, "%s", properties.name);
    return PXP_OK;
}
