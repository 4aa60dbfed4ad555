/* Passing numbered items through stages that work at the same time, in constant memory.
 *
 * Item i lives in the caller's slot i % slots, from the first stage to the last. Each stage starts
 * items in order, so one with a single thread also finishes them in order. */
#ifndef CLI_COMMON_PIPELINE_H
#define CLI_COMMON_PIPELINE_H

#include "common/command.h"

enum {
    CLI_MAX_STAGES = 4,
    CLI_MAX_SLOTS = 128
};

typedef struct cli_item {
    int number, slot;
    bool ended; /* set by the first stage if there is no such item, and so no later one */
} cli_item;

typedef struct cli_stage {
    pxp_status (*work)(void *shared, cli_item *item, pxp_error *error);
    int threads;
    double seconds; /* grows by the time that the threads spend in `work` */
} cli_stage;

/* Runs until the items end or one fails. The items before that one still pass every stage, and the
 * error is that of the earliest, so that timing does not change the outcome. */
pxp_status cli_run_pipeline(cli_stage *stages, int stage_count, int slots, void *shared,
                            pxp_error *error);

#endif
