/* pixelpair demo: renders a scene, estimates its flow, and compares that with the truth. */
#include "common/device.h"
#include "common/estimator.h"
#include "common/paths.h"
#include "common/report.h"

#include <math.h>

enum {
    DEFAULT_WIDTH = 960,
    DEFAULT_HEIGHT = 540,
    DEFAULT_SEED = 1,
    MAX_SEED = 1000000,
    TIMED_RUNS = 5, /* the first also allocates */
    MAX_FILES = 16
};

static const cli_option OPTIONS[] = {{"width", 0, "N", "of the scene (default: 960)"},
                                     {"height", 0, "N", "of the scene (default: 540)"},
                                     {"seed", 0, "N", "picks another scene (default: 1)"},
                                     {0}};

static pxp_status read_scene_options(const cli_arguments *arguments, pxp_render_options *options,
                                     pxp_error *error) {
    struct choice {
        int width, height, seed;
    } chosen = {DEFAULT_WIDTH, DEFAULT_HEIGHT, DEFAULT_SEED};
    static const pxp_setting SETTINGS[] = {
        {"width", "", PXP_SETTING_INT, offsetof(struct choice, width), 1, PXP_MAX_SIDE, NULL},
        {"height", "", PXP_SETTING_INT, offsetof(struct choice, height), 1, PXP_MAX_SIDE, NULL},
        {"seed", "", PXP_SETTING_INT, offsetof(struct choice, seed), 0, MAX_SEED, NULL},
        {0}};
    CLI_TRY(cli_apply_settings(arguments, SETTINGS, &chosen, error));
    *options = pxp_render_defaults(chosen.width, chosen.height, (uint32_t)chosen.seed);
    options->baseline = 0;
    return PXP_OK;
}

/* The files' paths are names in `folder`. */
static pxp_status write_into(const char *folder, const pxp_named_image *files, int count,
                             pxp_error *error) {
    char paths[MAX_FILES][PATH_MAX + NAME_MAX];
    pxp_named_image placed[MAX_FILES];
    for (int i = 0; i < count; i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, files[i].path);
        placed[i] = (pxp_named_image){paths[i], files[i].image};
    }
    CLI_TRY(cli_make_folder(folder, error));
    return pxp_write_all(placed, count, NULL, error);
}

static pxp_status save(const char *folder, const pxp_rendering *scene, const pxp_image *flow,
                       pxp_error *error) {
    CLI_IMAGE flow_picture = {0};
    CLI_IMAGE truth_picture = {0};
    CLI_IMAGE error_picture = {0};
    pxp_range lengths, true_lengths;
    CLI_TRY(pxp_known_range(flow, &lengths, error));
    CLI_TRY(pxp_known_range(&scene->flow, &true_lengths, error));
    const float scale = fmaxf(lengths.high, true_lengths.high);
    CLI_TRY(pxp_flow_picture(flow, scale, &flow_picture, error));
    CLI_TRY(pxp_flow_picture(&scene->flow, scale, &truth_picture, error));
    CLI_TRY(pxp_error_picture(flow, &scene->flow, &error_picture, error));
    const pxp_named_image files[] = {{"first.png", &scene->first}, {"second.png", &scene->second},
                                     {"flow.flo", flow},           {"flow.png", &flow_picture},
                                     {"truth.flo", &scene->flow},  {"truth.png", &truth_picture},
                                     {"error.png", &error_picture}};
    _Static_assert(CLI_COUNT(files) <= MAX_FILES, "raise MAX_FILES");
    return write_into(folder, files, CLI_COUNT(files), error);
}

static pxp_status time_flow(pxp_flow *estimator, const pxp_rendering *scene, pxp_image *flow,
                            double *seconds, pxp_error *error) {
    *flow = pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_XY, scene->flow.width, scene->flow.height);
    CLI_TRY(pxp_image_allocate(NULL, flow, error));
    *seconds = INFINITY;
    for (int run = 0; run < TIMED_RUNS; run++) {
        const double start = cli_seconds();
        CLI_TRY(pxp_flow_compute(estimator, &scene->first, &scene->second, NULL, flow, error));
        *seconds = fmin(*seconds, cli_seconds() - start);
    }
    return PXP_OK;
}

static pxp_status run_demo(const cli_arguments *arguments, pxp_error *error) {
    pxp_render_options scene_options;
    pxp_flow_options flow_options;
    CLI_TRY(read_scene_options(arguments, &scene_options, error));
    CLI_TRY(cli_read_flow_options(arguments, &flow_options, error));
    const double pixels = (double)scene_options.width * scene_options.height;

    CLI_SCOPED(cli_estimator_close) cli_estimator estimator = {0};
    CLI_SCOPED(pxp_rendering_free) pxp_rendering scene = {0};
    CLI_IMAGE flow = {0};
    double seconds;
    pxp_score score;
    CLI_TRY(cli_estimator_open(arguments, &flow_options, TIMED_RUNS * pixels, &estimator, error));
    CLI_TRY(pxp_render(&scene_options, &scene, error));
    CLI_TRY(time_flow(estimator.flow, &scene, &flow, &seconds, error));
    CLI_TRY(pxp_evaluate(&flow, &scene.flow, NULL, &score, error));
    CLI_TRY(save(arguments->operands[0], &scene, &flow, error));

    cli_report report = cli_report_begin(arguments);
    cli_report_number(&report, "width", flow.width, 0, "");
    cli_report_number(&report, "height", flow.height, 0, "");
    cli_report_text(&report, "device", pxp_context_isa(estimator.context));
    cli_report_number(&report, "threads", pxp_context_threads(estimator.context), 0, "");
    cli_report_number(&report, "time", 1e3 * seconds, 2, "ms");
    cli_report_number(&report, "epe", score.mean_error, 3, "px (the mean error)");
    cli_report_number(&report, "fl", score.outliers, 2, "% (wrong by more than 3 px)");
    cli_report_text(&report, "pictures", arguments->operands[0]);
    cli_report_end(&report);
    return PXP_OK;
}

const cli_command cli_demo_command = {
    .name = "demo",
    .summary = "render a scene, estimate its flow, and print the time and error",
    .usage = "OUT_DIR [OPTIONS]",
    .description =
        "Renders two frames of a 3D scene and estimates their flow. OUT_DIR gets the frames, the\n"
        "flow and the truth, and pictures of both and of the error.\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTIONS, cli_flow_options, cli_device_options, cli_report_options},
    .settings = pxp_flow_settings,
    .setting_defaults = cli_flow_defaults,
    .run = run_demo};
