#include "runtime/runner.h"

#include "runtime/error.h"

#include <stdlib.h>
#include <string.h>

static void sum_by_section(pxp_runner *runner, const double *stage_milliseconds) {
    pxp_timing *last = NULL;
    for (int i = 0; i < runner->plan.count; i++) {
        const pxp_stage *stage = &runner->plan.stages[i];
        if (!last || last->level != stage->level || strcmp(last->stage, stage->section) != 0) {
            last = &runner->timings[runner->timing_count++];
            *last = (pxp_timing){.stage = stage->section, .level = stage->level};
        }
        last->milliseconds += stage_milliseconds[i];
    }
}

static pxp_status run_timed(pxp_runner *runner, pxp_job job, pxp_error *error) {
    const size_t stages = (size_t)runner->plan.count;
    free(runner->timings);
    runner->timings = calloc(stages, sizeof *runner->timings);
    job.stage_milliseconds = calloc(stages, sizeof *job.stage_milliseconds);
    const pxp_status status =
        runner->timings && job.stage_milliseconds
            ? runner->context->ops->run(runner->context, &runner->workspace, &job, error)
            : PXP_FAIL(error, PXP_ERROR_MEMORY, "out of memory for the timings");
    if (status == PXP_OK)
        sum_by_section(runner, job.stage_milliseconds);
    free(job.stage_milliseconds);
    return status;
}

pxp_status pxp_runner_run(pxp_runner *runner, int items, pxp_error *error) {
    runner->timing_count = 0;
    if (runner->plan.out_of_memory)
        return PXP_FAIL(error, PXP_ERROR_MEMORY, "out of memory for the list of stages");
    if (items == 0)
        return PXP_OK;
    const pxp_job job = {.plan = &runner->plan, .items = items};
    if (runner->timed)
        return run_timed(runner, job, error);
    return runner->context->ops->run(runner->context, &runner->workspace, &job, error);
}

void pxp_runner_release(pxp_runner *runner) {
    runner->context->ops->release(runner->context, &runner->workspace);
    pxp_plan_release(&runner->plan);
    free(runner->timings);
}
