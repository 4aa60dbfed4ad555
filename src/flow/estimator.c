/* The flow estimator: checks a call, brings its images within reach, and runs its plan. */
#include "flow/dis/plan.h"
#include "flow/field.h"
#include "flow/options.h"
#include "image/image.h"
#include "image/transfer.h"
#include "runtime/error.h"
#include "runtime/runner.h"

#include <stdlib.h>

enum {
    FIRST,
    SECOND,
    HINT,
    FLOW,
    IMAGES
};

struct pxp_flow {
    pxp_flow_options options;
    pxp_runner runner;
    pxp_mirror mirrors[IMAGES];
};

pxp_status pxp_flow_create(pxp_context *context, const pxp_flow_options *options,
                           pxp_flow **estimator, pxp_error *error) {
    if (!context || !estimator)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the context or the place for the estimator is NULL");
    *estimator = NULL;
    const pxp_flow_options chosen = options ? *options : pxp_flow_defaults();
    PXP_TRY(pxp_flow_check_options(&chosen, error));
    *estimator = malloc(sizeof **estimator);
    if (!*estimator)
        return PXP_FAIL(error, PXP_ERROR_MEMORY, "out of memory for an estimator");
    **estimator = (pxp_flow){.options = chosen, .runner = {.context = context}};
    return PXP_OK;
}

void pxp_flow_destroy(pxp_flow **estimator) {
    if (!estimator || !*estimator)
        return;
    pxp_runner_release(&(*estimator)->runner);
    for (int i = 0; i < IMAGES; i++)
        pxp_mirror_release(&(*estimator)->mirrors[i]);
    free(*estimator);
    *estimator = NULL;
}

static pxp_status check_frames(pxp_context *context, const pxp_image *first,
                               const pxp_image *second, pxp_error *error) {
    PXP_TRY(pxp_image_check(context, "the first frame", first, error));
    PXP_TRY(pxp_image_check(context, "the second frame", second, error));
    PXP_TRY(pxp_image_check_same_size("the first frame", first, "the second", second, error));
    if (first->format == PXP_XY || second->format == PXP_XY)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "a frame must be grey, RGB, BGR, RGBA or BGRA, not two channels");
    if (first->type != second->type)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the types differ: the first frame is %s but the second is %s",
                        pxp_type_name(first->type), pxp_type_name(second->type));
    return PXP_OK;
}

static pxp_status check_field(pxp_context *context, const char *name, const pxp_image *field,
                              const pxp_image *frame, pxp_error *error) {
    PXP_TRY(pxp_image_check(context, name, field, error));
    if (field->type != PXP_FLOAT32 || field->format != PXP_XY)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be float32 with two channels", name);
    return pxp_image_check_same_size(name, field, "the first frame", frame, error);
}

static void plan_pair(pxp_flow *estimator, const pxp_image views[IMAGES]) {
    pxp_plan *plan = &estimator->runner.plan;
    const pxp_flow_options *options = &estimator->options;
    pxp_plan_restart(plan);
    pxp_pyramid pyramid;
    pxp_pyramid_init(&pyramid,
                     pxp_dis_pyramid_shape(&options->dis, views[FIRST].width, views[FIRST].height));
    for (int frame = FIRST; frame <= SECOND; frame++)
        pxp_pyramid_place(&pyramid, frame,
                          (pxp_place){.offset = pxp_plan_reserve(plan, pyramid.frame_bytes)});
    pxp_plan_pyramid(plan, &pyramid, views, 2, options->value_range);
    const pxp_dis_job job = {.options = &options->dis,
                             .pyramid = &pyramid,
                             .hint = views[HINT].data ? &views[HINT] : NULL,
                             .directions = 1};
    pxp_field fields[2];
    pxp_plan_dis(plan, &job, fields);
    pxp_plan_flow_output(plan, &fields[0], pyramid.shape.finest, &views[FLOW]);
}

pxp_status pxp_flow_compute(pxp_flow *estimator, const pxp_image *first, const pxp_image *second,
                            const pxp_image *hint, const pxp_image *flow, pxp_error *error) {
    if (!estimator)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the estimator is NULL");
    pxp_context *context = estimator->runner.context;
    PXP_TRY(check_frames(context, first, second, error));
    if (hint)
        PXP_TRY(check_field(context, "the hint", hint, first, error));
    PXP_TRY(check_field(context, "the flow", flow, first, error));
    PXP_TRY(pxp_image_check_writable("the flow", flow, error));
    if (first->count == 0)
        return PXP_OK;

    const pxp_image *const inputs[] = {[FIRST] = first, [SECOND] = second, [HINT] = hint};
    pxp_image views[IMAGES] = {0};
    bool reads_host = false;
    for (int i = FIRST; i <= HINT && inputs[i]; i++) {
        PXP_TRY(pxp_mirror_input(context, &estimator->mirrors[i], inputs[i], &views[i], error));
        reads_host |= pxp_needs_mirror(context, inputs[i]);
    }
    PXP_TRY(pxp_mirror_output(context, &estimator->mirrors[FLOW], flow, &views[FLOW], error));
    plan_pair(estimator, views);
    PXP_TRY(pxp_runner_run(&estimator->runner, first->count, error));
    if (pxp_needs_mirror(context, flow))
        return pxp_image_copy(context, &views[FLOW], flow, error);
    return reads_host ? pxp_context_synchronize(context, error) : PXP_OK;
}

void pxp_flow_set_timing(pxp_flow *estimator, bool on) {
    estimator->runner.timed = on;
}

int pxp_flow_timings(const pxp_flow *estimator, const pxp_timing **timings) {
    *timings = estimator->runner.timings;
    return estimator->runner.timing_count;
}

size_t pxp_flow_workspace_bytes(const pxp_flow *estimator) {
    return estimator->runner.workspace.bytes;
}
