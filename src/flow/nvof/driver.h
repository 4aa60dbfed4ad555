/* Loading the driver's engine for one device, and asking what it supports. */
#ifndef PXP_FLOW_NVOF_DRIVER_H
#define PXP_FLOW_NVOF_DRIVER_H

#include "flow/nvof/interface.h"
#include "pixelpair/nvof.h"

typedef struct pxp_nvof_driver {
    nvof_functions engine;
    const pxp_context *context;
    pxp_nvof_info info;
} pxp_nvof_driver;

/* The limits are asked of a session, which the caller then closes or configures. Closing a
 * process's last session takes a fifth of a second, so one that will be needed is better kept. */
pxp_status pxp_nvof_driver_open(const pxp_context *context, pxp_nvof_driver *driver,
                                nvof_handle *session, pxp_error *error);

/* Enters the driver by itself. The session may be NULL, and must have no buffers. */
void pxp_nvof_driver_close(const pxp_nvof_driver *driver, nvof_handle session);

/* The engine's functions are called between these two. */
void pxp_nvof_driver_enter(const pxp_nvof_driver *driver);
void pxp_nvof_driver_leave(const pxp_nvof_driver *driver);

/* Opens a session that is not yet configured. */
pxp_status pxp_nvof_start(const pxp_nvof_driver *driver, nvof_handle *session, pxp_error *error);

/* Turns a result of the engine into a status. `action` completes "the engine could not ...", and
 * the handle may be NULL. */
pxp_status pxp_nvof_status(const pxp_nvof_driver *driver, nvof_handle handle, int result,
                           const char *action, pxp_error *error);

#endif
