/* Reporting a failure to the caller. */
#ifndef PXP_RUNTIME_ERROR_H
#define PXP_RUNTIME_ERROR_H

#include "pixelpair/error.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 4))) static inline void
pxp_describe_failure(pxp_error *error, pxp_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/* Fills `error` and evaluates to `status`. A macro, so that static analysis sees the value. */
#define PXP_FAIL(error, status, ...) (pxp_describe_failure(error, status, __VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define PXP_TRY(call)                         \
    do {                                      \
        const pxp_status try_status = (call); \
        if (try_status != PXP_OK)             \
            return try_status;                \
    } while (0)

#endif
