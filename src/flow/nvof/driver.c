#include "flow/nvof/driver.h"

#include "runtime/backend.h"
#include "runtime/error.h"

#include <dlfcn.h>

enum {
    MOST_QUERY_VALUES = 16
};

pxp_status pxp_nvof_status(const pxp_nvof_driver *driver, nvof_handle handle, int result,
                           const char *action, pxp_error *error) {
    if (result == NVOF_OK)
        return PXP_OK;
    if (result == NVOF_NO_ENGINE || result == NVOF_UNSUPPORTED_DEVICE)
        return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                        "this GPU has no hardware flow engine, which needs Turing or later; the "
                        "engine \"dis\" works everywhere");
    char text[256] = "";
    uint32_t size = sizeof text - 1;
    if (handle)
        (void)driver->engine.last_error(handle, text, &size);
    return PXP_FAIL(error, result == NVOF_OUT_OF_MEMORY ? PXP_ERROR_MEMORY : PXP_ERROR_DEVICE,
                    "the hardware flow engine could not %s (status %d) %s", action, result, text);
}

static pxp_status missing(pxp_error *error) {
    return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                    "the NVIDIA driver's hardware flow engine cannot be loaded (%s); a container "
                    "needs the driver capability \"video\". The engine \"dis\" works everywhere",
                    dlerror());
}

static pxp_status load_functions(pxp_nvof_driver *driver, pxp_error *error) {
    nvof_fill_functions *fill;
    if (!pxp_driver_find("libnvidia-opticalflow.so.1", "NvOFAPICreateInstanceCuda", &fill))
        return missing(error);
    return pxp_nvof_status(driver, NULL, fill(NVOF_VERSION, &driver->engine),
                           "offer version 2.0 of its interface", error);
}

/* A limit is one value, and a set of grids is the sum of several. */
static pxp_status query(const pxp_nvof_driver *driver, nvof_handle handle, int what, int *sum,
                        pxp_error *error) {
    uint32_t values[MOST_QUERY_VALUES] = {0}, count = 0;
    int result = driver->engine.query(handle, what, NULL, &count);
    if (count > MOST_QUERY_VALUES)
        return PXP_FAIL(error, PXP_ERROR_DEVICE,
                        "the hardware flow engine lists %u values for one limit", count);
    if (result == NVOF_OK)
        result = driver->engine.query(handle, what, values, &count);
    PXP_TRY(pxp_nvof_status(driver, handle, result, "list its limits", error));
    *sum = 0;
    for (uint32_t i = 0; i < count; i++)
        *sum += (int)values[i];
    return PXP_OK;
}

static pxp_status query_all(pxp_nvof_driver *driver, nvof_handle handle, pxp_error *error) {
    pxp_nvof_info *info = &driver->info;
    PXP_TRY(query(driver, handle, NVOF_QUERY_GRIDS, &info->grids, error));
    PXP_TRY(query(driver, handle, NVOF_QUERY_HINT_GRIDS, &info->hint_grids, error));
    PXP_TRY(query(driver, handle, NVOF_QUERY_MIN_WIDTH, &info->min_width, error));
    PXP_TRY(query(driver, handle, NVOF_QUERY_MIN_HEIGHT, &info->min_height, error));
    PXP_TRY(query(driver, handle, NVOF_QUERY_MAX_WIDTH, &info->max_width, error));
    return query(driver, handle, NVOF_QUERY_MAX_HEIGHT, &info->max_height, error);
}

pxp_status pxp_nvof_start(const pxp_nvof_driver *driver, nvof_handle *session, pxp_error *error) {
    nvof_handle handle = NULL;
    const int result = driver->engine.open(driver->context->primary_context, &handle);
    *session = result == NVOF_OK ? handle : NULL;
    return pxp_nvof_status(driver, NULL, result, "start", error);
}

pxp_status pxp_nvof_driver_open(const pxp_context *context, pxp_nvof_driver *driver,
                                nvof_handle *session, pxp_error *error) {
    if (context->backend != PXP_BACKEND_CUDA)
        return PXP_FAIL(
            error, PXP_ERROR_ARGUMENT,
            "the engine \"nvof\" needs a CUDA device; on the CPU, the engine is \"dis\"");
    PXP_TRY(context->ops->refuse_capture(context, "the hardware engine", error));
    PXP_TRY(load_functions(driver, error));
    driver->context = context;
    pxp_nvof_driver_enter(driver);
    pxp_status status = pxp_nvof_start(driver, session, error);
    if (status == PXP_OK)
        status = query_all(driver, *session, error);
    pxp_nvof_driver_leave(driver);
    if (status != PXP_OK)
        pxp_nvof_driver_close(driver, *session);
    return status;
}

void pxp_nvof_driver_close(const pxp_nvof_driver *driver, nvof_handle session) {
    if (!session)
        return;
    pxp_nvof_driver_enter(driver);
    (void)driver->engine.close(session);
    pxp_nvof_driver_leave(driver);
}

void pxp_nvof_driver_enter(const pxp_nvof_driver *driver) {
    (void)driver->context->driver.push_context(driver->context->primary_context);
}

void pxp_nvof_driver_leave(const pxp_nvof_driver *driver) {
    void *popped;
    (void)driver->context->driver.pop_context(&popped);
}

pxp_status pxp_nvof_describe(pxp_context *context, pxp_nvof_info *info, pxp_error *error) {
    if (!context || !info)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the context or the place for the answer is NULL");
    pxp_nvof_driver driver = {0};
    nvof_handle session;
    PXP_TRY(pxp_nvof_driver_open(context, &driver, &session, error));
    pxp_nvof_driver_close(&driver, session);
    *info = driver.info;
    return PXP_OK;
}
