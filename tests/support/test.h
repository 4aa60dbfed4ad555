/* cmocka, and what all tests of the core library share. */
#ifndef PXP_TESTS_SUPPORT_TEST_H
#define PXP_TESTS_SUPPORT_TEST_H

#include "pixelpair/pixelpair.h"
#include "support/samples.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Fails the test, with the library's message, unless a call succeeds. The call passes `&error`. */
#define assert_ok(call)                    \
    do {                                   \
        pxp_error error = {0};             \
        if ((call) != PXP_OK)              \
            fail_msg("%s", error.message); \
    } while (0)

/* Likewise unless it fails with this status, and a message that holds `cause`. */
#define assert_refused(call, status, cause)  \
    do {                                     \
        pxp_error error = {0};               \
        assert_int_equal(call, status);      \
        assert_message_names(&error, cause); \
    } while (0)

void assert_message_names(const pxp_error *error, const char *cause);

pxp_context *open_cpu(int threads);
pxp_context *open_gpu(void);

enum {
    EXIT_SKIPPED = 77
};

/* Whether there is a GPU. If not, prints why the test is skipped. */
bool have_gpu(void);

/* Skips the test, and says why, unless the context has NVIDIA's flow engine. */
pxp_nvof_info hardware_engine_or_skip(pxp_context *context);

/* An uninitialised, packed image in host memory. */
pxp_image new_image(pxp_type type, pxp_format format, int width, int height, int count);

#endif
