/* pixelpair flow: optical flow between two images. */
#include "common/device.h"
#include "common/estimator.h"
#include "common/frames.h"
#include "common/report.h"
#include "common/results.h"

static const cli_option OPTIONS[] = {
    {"output", 'o', "FILE", "the flow: .flo, .png (KITTI), .pfm or .npy"},
    {"picture", 0, "FILE", "a colour picture of the flow: .png or .jpg"},
    {"hint", 0, "FILE", "an initial flow, of the images' size"},
    {"timings", 0, NULL, "print the time of each stage and level"},
    {0}};

static const cli_output OUTPUTS[] = {
    {"output", PXP_CONTENT_FLOW}, {"picture", PXP_CONTENT_IMAGE}, {0}};

static void print_timings(const cli_estimator *estimator) {
    const pxp_timing *timings;
    const int count = pxp_flow_timings(estimator->flow, &timings);
    cli_print_timings(timings, count, estimator->context);
}

/* Reads the hint into `flow`, which the estimator then overwrites, or else makes room. */
static pxp_status prepare_flow(const cli_arguments *arguments, const pxp_image *first,
                               pxp_image *flow, pxp_error *error) {
    const char *hint = cli_text(arguments, "hint");
    if (!hint) {
        *flow = pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_XY, first->width, first->height);
        return pxp_image_allocate(NULL, flow, error);
    }
    CLI_TRY(pxp_read(hint, PXP_CONTENT_FLOW, flow, error));
    return cli_check_same_size(hint, flow, arguments->operands[0], first, error);
}

static pxp_status estimate(const cli_arguments *arguments, pxp_flow_options options,
                           pxp_image *flow, pxp_error *error) {
    CLI_SCOPED(cli_pair_free) cli_pair pair = {0};
    CLI_SCOPED(cli_estimator_close) cli_estimator estimator = {0};
    CLI_TRY(cli_read_pair(arguments->operands[0], arguments->operands[1], &pair,
                          &options.value_range, error));
    CLI_TRY(prepare_flow(arguments, &pair.first, flow, error));
    CLI_TRY(cli_estimator_open(arguments, &options, (double)flow->width * flow->height, &estimator,
                               error));
    pxp_flow_set_timing(estimator.flow, cli_flag(arguments, "timings"));
    CLI_TRY(pxp_flow_compute(estimator.flow, &pair.first, &pair.second,
                             cli_flag(arguments, "hint") ? flow : NULL, flow, error));
    if (cli_flag(arguments, "timings"))
        print_timings(&estimator);
    return PXP_OK;
}

static pxp_status run_flow(const cli_arguments *arguments, pxp_error *error) {
    pxp_flow_options options;
    CLI_TRY(cli_read_flow_options(arguments, &options, error));
    CLI_TRY(cli_check_outputs(arguments, OUTPUTS, (const char *[]){"hint", NULL}, error));

    CLI_IMAGE flow = {0};
    CLI_IMAGE picture = {0};
    CLI_TRY(estimate(arguments, options, &flow, error));
    if (cli_flag(arguments, "picture"))
        CLI_TRY(pxp_flow_picture(&flow, 0, &picture, error));
    const pxp_write_options writing = cli_read_write_options(arguments);
    const pxp_named_image files[] = {{cli_text(arguments, "output"), &flow},
                                     {cli_text(arguments, "picture"), &picture}};
    return pxp_write_all(files, CLI_COUNT(files), &writing, error);
}

const cli_command cli_flow_command = {
    .name = "flow",
    .summary = "estimate the optical flow between two images",
    .usage = "FIRST SECOND -o FLOW [OPTIONS]",
    .description = "Estimates where each pixel of FIRST is in SECOND: x then y, in pixels.\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTIONS, cli_write_options, cli_flow_options, cli_device_options},
    .settings = pxp_flow_settings,
    .setting_defaults = cli_flow_defaults,
    .run = run_flow};
