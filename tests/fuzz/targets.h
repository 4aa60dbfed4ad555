/* A target for each parser that the project wrote. */
#ifndef PXP_TESTS_FUZZ_TARGETS_H
#define PXP_TESTS_FUZZ_TARGETS_H

#include "robust/specimens.h"

#include <stdbool.h>

/* Targets run in a folder of their own, and find no ffmpeg. */
typedef struct fuzz_target {
    const char *name;
    /* Returns whether the parser accepted the input. Aborts if it broke a promise. */
    bool (*parse)(specimen input);
    void (*each_seed)(specimen_taker *take, void *context); /* all must be accepted */
} fuzz_target;

/* Each list ends with an entry whose name is NULL. */
extern const fuzz_target LIBRARY_TARGETS[], CLI_TARGETS[];

#define REQUIRE(condition) fuzz_require(condition, #condition)
void fuzz_require(bool holds, const char *condition);

void fuzz_save(const char *path, specimen file);

/* Defines a target's `each_seed` from a list of SPECIMENs. */
#define SEEDS(function, ...)                                      \
    static void function(specimen_taker *take, void *context) {   \
        static const specimen FILES[] = {__VA_ARGS__};            \
        for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) \
            take(FILES[i], context);                              \
    }

#endif
