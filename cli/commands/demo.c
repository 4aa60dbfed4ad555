/* pixelpair demo: renders a scene, estimates its flow and disparity, and compares them with the
 * truth. */
#include "common/device.h"
#include "common/estimator.h"
#include "common/paths.h"
#include "common/report.h"
#include "stereo/matcher.h"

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
    return PXP_OK;
}

/* The files' paths are names in `folder`. `cloud` may be NULL. */
static pxp_status write_into(const char *folder, const pxp_named_image *files, int count,
                             const pxp_cloud *cloud, pxp_error *error) {
    char paths[MAX_FILES][PATH_MAX + NAME_MAX];
    cli_path cloud_path;
    pxp_named_image placed[MAX_FILES];
    for (int i = 0; i < count; i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, files[i].path);
        placed[i] = (pxp_named_image){paths[i], files[i].image};
    }
    CLI_TRY(cli_make_folder(folder, error));
    CLI_TRY(cli_join(cloud_path, folder, "cloud.ply", error));
    return cli_write_with_cloud(cloud ? cloud_path : NULL, cloud, NULL, placed, count, NULL, error);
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
    return write_into(folder, files, CLI_COUNT(files), NULL, error);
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

static pxp_status save_stereo(const char *folder, const pxp_rendering *scene,
                              const pxp_image *disparity, const pxp_cloud *cloud,
                              pxp_error *error) {
    CLI_IMAGE picture = {0};
    CLI_IMAGE truth_picture = {0};
    CLI_IMAGE error_picture = {0};
    pxp_range range;
    CLI_TRY(pxp_known_range(&scene->disparity, &range, error));
    range.high += 1; /* so that it is never empty */
    CLI_TRY(pxp_map_picture(disparity, range, &picture, error));
    CLI_TRY(pxp_map_picture(&scene->disparity, range, &truth_picture, error));
    CLI_TRY(pxp_error_picture(disparity, &scene->disparity, &error_picture, error));
    const pxp_named_image files[] = {{"right.png", &scene->right},
                                     {"disparity.pfm", disparity},
                                     {"disparity.png", &picture},
                                     {"disparity-truth.pfm", &scene->disparity},
                                     {"disparity-truth.png", &truth_picture},
                                     {"disparity-error.png", &error_picture}};
    return write_into(folder, files, CLI_COUNT(files), cloud, error);
}

/* Takes the stereo preset of the flow preset's name, if there is one. */
static pxp_status time_stereo(const cli_arguments *arguments, pxp_context *context,
                              const pxp_rendering *scene, pxp_stereo_result *matches,
                              double *seconds, pxp_error *error) {
    CLI_SCOPED(pxp_stereo_destroy) pxp_stereo *matcher = NULL;
    pxp_stereo_options options = pxp_stereo_defaults();
    pxp_stereo_preset(cli_text(arguments, "preset"), &options, NULL);
    CLI_TRY(pxp_stereo_create(context, &options, &matcher, error));
    CLI_TRY(cli_allocate_matches(&scene->first, true, matches, error));
    *seconds = INFINITY;
    for (int run = 0; run < TIMED_RUNS; run++) {
        const double start = cli_seconds();
        CLI_TRY(pxp_stereo_compute(matcher, &scene->first, &scene->right, matches, NULL, error));
        *seconds = fmin(*seconds, cli_seconds() - start);
    }
    return PXP_OK;
}

typedef struct stereo_outcome {
    double seconds;
    pxp_score score;
} stereo_outcome;

static pxp_status show_stereo(const cli_arguments *arguments, pxp_context *context,
                              const pxp_render_options *options, const pxp_rendering *scene,
                              stereo_outcome *found, pxp_error *error) {
    const pxp_calibration calibration =
        pxp_calibration_of(options->focal_length, options->baseline);
    CLI_SCOPED(cli_matches_free) pxp_stereo_result matches = {0};
    CLI_SCOPED(pxp_geometry_destroy) pxp_geometry *geometry = NULL;
    CLI_SCOPED(cli_cloud_free) pxp_cloud cloud = {0};
    CLI_TRY(time_stereo(arguments, context, scene, &matches, &found->seconds, error));
    CLI_TRY(pxp_evaluate(&matches.disparity, &scene->disparity, NULL, &found->score, error));
    CLI_TRY(pxp_geometry_create(context, &geometry, error));
    CLI_TRY(cli_make_cloud(geometry, &calibration, &matches, &matches.valid, &scene->first, &cloud,
                           error));
    return save_stereo(arguments->operands[0], scene, &matches.disparity, &cloud, error);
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
    stereo_outcome stereo;
    CLI_TRY(cli_estimator_open(arguments, &flow_options, TIMED_RUNS * pixels, &estimator, error));
    CLI_TRY(pxp_render(&scene_options, &scene, error));
    CLI_TRY(time_flow(estimator.flow, &scene, &flow, &seconds, error));
    CLI_TRY(pxp_evaluate(&flow, &scene.flow, NULL, &score, error));
    CLI_TRY(save(arguments->operands[0], &scene, &flow, error));
    CLI_TRY(show_stereo(arguments, estimator.context, &scene_options, &scene, &stereo, error));

    cli_report report = cli_report_begin(arguments);
    cli_report_number(&report, "width", flow.width, 0, "");
    cli_report_number(&report, "height", flow.height, 0, "");
    cli_report_text(&report, "device", pxp_context_isa(estimator.context));
    cli_report_number(&report, "threads", pxp_context_threads(estimator.context), 0, "");
    cli_report_number(&report, "flow_time", 1e3 * seconds, 2, "ms");
    cli_report_number(&report, "epe", score.mean_error, 3, "px (the mean error)");
    cli_report_number(&report, "fl", score.outliers, 2, "% (wrong by more than 3 px)");
    cli_report_number(&report, "stereo_time", 1e3 * stereo.seconds, 2, "ms");
    cli_report_number(&report, "mae", stereo.score.mean_error, 3, "px (the mean error)");
    cli_report_number(&report, "bad2", stereo.score.bad_2, 2, "% (wrong by more than 2 px)");
    cli_report_text(&report, "pictures", arguments->operands[0]);
    cli_report_end(&report);
    return PXP_OK;
}

const cli_command cli_demo_command = {
    .name = "demo",
    .summary = "render a scene, estimate its flow and depth, and print times and errors",
    .usage = "OUT_DIR [OPTIONS]",
    .description =
        "Renders two frames and a right view of a 3D scene, and estimates flow and disparity.\n"
        "OUT_DIR gets the images, the estimates and the truths, pictures of those and of the\n"
        "errors, and a point cloud. The settings are those of the flow.\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTIONS, cli_flow_options, cli_device_options, cli_report_options},
    .settings = pxp_flow_settings,
    .setting_defaults = cli_flow_defaults,
    .run = run_demo};
