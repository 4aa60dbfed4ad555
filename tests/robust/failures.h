/* Makes one allocation or thread creation fail, be it pixelpair's, libc's or another library's. */
#ifndef PXP_TESTS_ROBUST_FAILURES_H
#define PXP_TESTS_ROBUST_FAILURES_H

#include <stdbool.h>

/* This many of the calling thread's requests succeed, and the next one fails. */
void fail_after(int requests);

/* Returns whether one did fail. */
bool stop_failing(void);

#endif
