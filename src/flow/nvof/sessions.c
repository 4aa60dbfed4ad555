#include "flow/nvof/sessions.h"

#include "flow/nvof/driver.h"
#include "flow/options.h"
#include "runtime/cpu/pool.h"
#include "runtime/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEPT_SESSIONS = 4,
    LARGEST_GRID = 8
};

/* A zeroed session is closed. */
typedef struct session {
    nvof_handle handle;
    nvof_buffer frames[2], flows[2], hints[2];
    pxp_nvof_buffers views;
} session;

struct pxp_nvof {
    pxp_nvof_driver driver;
    nvof_configuration configuration; /* without a size */
    nvof_handle unconfigured;         /* told the limits, and becomes the first session */
    session sessions[KEPT_SESSIONS];  /* the latest first */
};

static pxp_status refuse_grid(const pxp_nvof_info *info, int grid, pxp_error *error) {
    char grids[16] = "";
    for (int i = 1; i <= LARGEST_GRID; i *= 2)
        if (info->grids & i)
            (void)snprintf(grids + strlen(grids), sizeof grids - strlen(grids), "%s%d",
                           *grids ? ", " : "", i);
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "nvof_grid is %d, but this GPU's engine has only %s",
                    grid, grids);
}

/* Hints are resampled, so any grid that the engine takes will do. It refuses those finer than its
 * own; of the rest, this is the nearest to the caller's. */
static int choose_hint_grid(const pxp_nvof_info *info, const pxp_flow_options *options) {
    int chosen = options->nvof.grid;
    for (int grid = chosen; grid <= LARGEST_GRID; grid *= 2)
        if ((info->hint_grids & grid) &&
            (grid <= pxp_flow_hint_grid(options) || !(info->hint_grids & chosen)))
            chosen = grid;
    return chosen;
}

pxp_status pxp_nvof_open(const pxp_context *context, const pxp_flow_options *options,
                         pxp_nvof **nvof, pxp_error *error) {
    static const uint32_t LEVELS[] = {[PXP_NVOF_SLOW] = NVOF_LEVEL_SLOW,
                                      [PXP_NVOF_MEDIUM] = NVOF_LEVEL_MEDIUM,
                                      [PXP_NVOF_FAST] = NVOF_LEVEL_FAST};
    pxp_nvof_driver driver = {0};
    nvof_handle unconfigured;
    PXP_TRY(pxp_nvof_driver_open(context, &driver, &unconfigured, error));
    const bool has_grid = driver.info.grids & options->nvof.grid;
    *nvof = has_grid ? calloc(1, sizeof **nvof) : NULL;
    if (!*nvof) {
        pxp_nvof_driver_close(&driver, unconfigured);
        return has_grid ? PXP_FAIL(error, PXP_ERROR_MEMORY, "out of memory for an estimator")
                        : refuse_grid(&driver.info, options->nvof.grid, error);
    }
    (*nvof)->driver = driver;
    (*nvof)->unconfigured = unconfigured;
    (*nvof)->configuration =
        (nvof_configuration){.grid = (uint32_t)options->nvof.grid,
                             .hint_grid = (uint32_t)choose_hint_grid(&driver.info, options),
                             .mode = NVOF_MODE_FLOW,
                             .level = LEVELS[options->nvof.level]};
    return PXP_OK;
}

static void close_session(const pxp_nvof_driver *driver, session *open) {
    if (!open->handle)
        return;
    (void)
        driver->context->driver.synchronize(); /* kernels on any stream may still use the buffers */
    for (int i = 0; i < 2; i++) {
        const nvof_buffer buffers[] = {open->frames[i], open->flows[i], open->hints[i]};
        for (size_t kind = 0; kind < sizeof buffers / sizeof(nvof_buffer); kind++)
            if (buffers[kind])
                (void)driver->engine.destroy_buffer(buffers[kind]);
    }
    (void)driver->engine.close(open->handle);
    *open = (session){0};
}

void pxp_nvof_close(pxp_nvof *nvof) {
    if (!nvof)
        return;
    pxp_nvof_driver_enter(&nvof->driver);
    for (int i = 0; i < KEPT_SESSIONS; i++)
        close_session(&nvof->driver, &nvof->sessions[i]);
    pxp_nvof_driver_leave(&nvof->driver);
    pxp_nvof_driver_close(&nvof->driver, nvof->unconfigured);
    free(nvof);
}

pxp_status pxp_nvof_check_size(const pxp_nvof *nvof, int width, int height, pxp_error *error) {
    const pxp_nvof_info *info = &nvof->driver.info;
    if (width < info->min_width || height < info->min_height || width > info->max_width ||
        height > info->max_height)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the frames are %dx%d, but the hardware engine takes %dx%d to %dx%d; the "
                        "engine \"dis\" takes any size",
                        width, height, info->min_width, info->min_height, info->max_width,
                        info->max_height);
    return PXP_OK;
}

/* The view of vectors has one float32 for the two int16 of each. */
static pxp_status create_buffer(const pxp_nvof_driver *driver, nvof_handle handle,
                                const nvof_configuration *size, uint32_t usage, nvof_buffer *buffer,
                                pxp_image *view, pxp_error *error) {
    const bool is_frame = usage == NVOF_USAGE_FRAME;
    const int grid = is_frame ? 1 : (int)(usage == NVOF_USAGE_HINT ? size->hint_grid : size->grid);
    *view = pxp_image_planar(NULL, is_frame ? PXP_UINT8 : PXP_FLOAT32, PXP_GRAY,
                             pxp_grid_side((int)size->width, grid),
                             pxp_grid_side((int)size->height, grid));
    const nvof_buffer_shape shape = {(uint32_t)view->width, (uint32_t)view->height, usage,
                                     is_frame ? NVOF_FORMAT_GREY : NVOF_FORMAT_VECTORS};
    nvof_strides strides = {0};
    int result = driver->engine.create_buffer(handle, &shape, NVOF_LINEAR_MEMORY, buffer);
    if (result == NVOF_OK)
        result = driver->engine.buffer_strides(*buffer, &strides);
    PXP_TRY(pxp_nvof_status(driver, handle, result, "allocate a buffer", error));
    view->data = driver->engine.buffer_address(*buffer);
    view->memory = PXP_DEVICE;
    view->row_stride = strides.planes[0].row_bytes;
    return PXP_OK;
}

static pxp_status open_session(pxp_nvof *nvof, const nvof_configuration *wanted, session *opened,
                               pxp_error *error) {
    const pxp_nvof_driver *driver = &nvof->driver;
    nvof_handle handle = nvof->unconfigured;
    nvof->unconfigured = NULL;
    if (!handle)
        PXP_TRY(pxp_nvof_start(driver, &handle, error));
    opened->handle = handle;
    PXP_TRY(pxp_nvof_status(driver, handle, driver->engine.configure(handle, wanted),
                            "take these settings", error));
    pxp_nvof_buffers *views = &opened->views;
    views->octaves = pxp_grid_octaves((int)wanted->grid);
    views->hint_octaves = pxp_grid_octaves((int)wanted->hint_grid);
    for (int i = 0; i < 2; i++) {
        PXP_TRY(create_buffer(driver, handle, wanted, NVOF_USAGE_FRAME, &opened->frames[i],
                              &views->frames[i], error));
        PXP_TRY(create_buffer(driver, handle, wanted, NVOF_USAGE_FLOW, &opened->flows[i],
                              &views->flows[i], error));
        if (wanted->takes_hints)
            PXP_TRY(create_buffer(driver, handle, wanted, NVOF_USAGE_HINT, &opened->hints[i],
                                  &views->hints[i], error));
    }
    return PXP_OK;
}

/* Hints of zero change the result too, so a call without hints has a session without. */
static bool serves(const session *open, const nvof_configuration *wanted) {
    return open->handle && open->views.frames[0].width == (int)wanted->width &&
           open->views.frames[0].height == (int)wanted->height &&
           !open->hints[0] == !wanted->takes_hints;
}

pxp_status pxp_nvof_select(pxp_nvof *nvof, int width, int height, bool takes_hints,
                           const pxp_nvof_buffers **buffers, pxp_error *error) {
    nvof_configuration wanted = nvof->configuration;
    wanted.width = (uint32_t)width;
    wanted.height = (uint32_t)height;
    wanted.takes_hints = takes_hints;
    session *sessions = nvof->sessions;
    int found = 0;
    while (found < KEPT_SESSIONS - 1 && !serves(&sessions[found], &wanted))
        found++;
    const session chosen = sessions[found];
    memmove(sessions + 1, sessions, (size_t)found * sizeof *sessions);
    sessions[0] = chosen;
    *buffers = &sessions[0].views;
    if (serves(sessions, &wanted))
        return PXP_OK;

    pxp_nvof_driver_enter(&nvof->driver);
    close_session(&nvof->driver, sessions);
    const pxp_status status = open_session(nvof, &wanted, sessions, error);
    if (status != PXP_OK)
        close_session(&nvof->driver, sessions);
    pxp_nvof_driver_leave(&nvof->driver);
    return status;
}

/* The engine's own temporal hints would make a result depend on whatever ran before it. */
static int execute(const pxp_nvof *nvof, void *stream, int directions) {
    const session *open = &nvof->sessions[0];
    int result = nvof->driver.engine.set_streams(open->handle, stream, stream);
    for (int i = 0; i < directions && result == NVOF_OK; i++) {
        const nvof_inputs inputs = {.frame = open->frames[i],
                                    .reference = open->frames[1 - i],
                                    .hint = open->hints[i],
                                    .no_temporal_hints = true};
        nvof_outputs outputs = {.flow = open->flows[i]};
        result = nvof->driver.engine.execute(open->handle, &inputs, &outputs);
    }
    return result;
}

pxp_status pxp_nvof_execute(pxp_nvof *nvof, pxp_runner *runner, int directions, pxp_error *error) {
    const double start = pxp_milliseconds_now();
    pxp_nvof_driver_enter(&nvof->driver);
    const int result = execute(nvof, runner->context->stream, directions);
    const pxp_status status =
        pxp_nvof_status(&nvof->driver, nvof->sessions[0].handle, result, "run", error);
    pxp_nvof_driver_leave(&nvof->driver);
    if (status != PXP_OK || !runner->timed)
        return status;
    PXP_TRY(pxp_context_synchronize(runner->context, error));
    return pxp_runner_add_timing(
        runner,
        (pxp_timing){"engine", nvof->sessions[0].views.octaves, pxp_milliseconds_now() - start},
        error);
}
