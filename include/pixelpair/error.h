/* Status codes, and the message that comes with a failure. */
#ifndef PIXELPAIR_ERROR_H
#define PIXELPAIR_ERROR_H

#include "pixelpair/export.h"

typedef enum pxp_status {
    PXP_OK = 0,
    PXP_ERROR_ARGUMENT,    /* a value, size or format that the call cannot take */
    PXP_ERROR_MEMORY,      /* host or device memory, or a thread, could not be had */
    PXP_ERROR_UNAVAILABLE, /* no such GPU, no driver, or a build without CUDA */
    PXP_ERROR_DEVICE,      /* a CUDA call failed */
    PXP_ERROR_FILE,        /* a file could not be read or written */
    PXP_ERROR_FORMAT       /* a file is damaged, or its format cannot hold the values */
} pxp_status;

enum {
    PXP_MESSAGE_SIZE = 1024
};

/* Every call that can fail returns a status and takes one of these last, or NULL. It is written
 * only on failure. */
typedef struct pxp_error {
    pxp_status status;
    char message[PXP_MESSAGE_SIZE]; /* names the cause; no trailing newline */
} pxp_error;

#endif
