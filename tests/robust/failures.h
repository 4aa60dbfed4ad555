/* Makes one allocation or thread creation fail, be it pixelpair's, libc's or another library's. */
#ifndef PXP_TESTS_ROBUST_FAILURES_H
#define PXP_TESTS_ROBUST_FAILURES_H

#include <stdbool.h>

/* This many of the calling thread's requests succeed, and the next one fails. */
void fail_after(int requests);

/* Returns whether one did fail. */
bool stop_failing(void);

/* For the replacements: counts a request, and keeps those within another library out of it. */
bool request_fails(void);
int suspend_failing(void);
void resume_failing(int left);

/* How many of the GPU's allocations, events, graphs and sessions are alive. */
extern int cuda_objects;

/* The body of a replacement for a call of the GPU, where 0 is success. */
#define RETURN_OR_FAIL(real_call, may_fail, failure, objects_made) \
    if ((may_fail) && request_fails())                             \
        return failure;                                            \
    const int left = suspend_failing();                            \
    const __typeof__(real_call) result = real_call;                \
    resume_failing(left);                                          \
    cuda_objects += (result == 0) * (objects_made);                \
    return result

#endif
