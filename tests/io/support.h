/* cmocka, and assertions on a call that takes `&error`. */
#ifndef TESTS_IO_SUPPORT_H
#define TESTS_IO_SUPPORT_H

#include "pixelpair/io.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static pxp_error error;

static inline void assert_ok(pxp_status status) {
    if (status == PXP_OK)
        return;
    fail_msg("%s", error.message);
    abort(); /* not reached, which static analysis cannot tell */
}

static inline void assert_fails(pxp_status status, pxp_status expected, const char *cause) {
    assert_int_equal(status, expected);
    if (!strstr(error.message, cause))
        fail_msg("\"%s\" is not in: %s", cause, error.message);
}

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
