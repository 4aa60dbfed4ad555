/* pixelpair depth-to-flow and flow-to-depth, which differ only in their direction. */
#include "common/device.h"
#include "common/results.h"
#include "geometry/cameras.h"
#include "geometry/streaming.h"

static const cli_option FLOW_OUTPUT[] = {
    {"output", 'o', "FILE", "the flow: .flo, .png (KITTI), .pfm or .npy"}, {0}};

static const cli_option DEPTH_OUTPUT[] = {
    {"output", 'o', "FILE", "the depth: .pfm, .png (KITTI) or .npy"}, {0}};

static const cli_option OTHER_OUTPUTS[] = {
    {"picture", 0, "FILE", "a colour picture of it: .png or .jpg"},
    {"valid", 0, "FILE", "a mask of the valid pixels; the others are then 0 instead of unknown"},
    {0}};

static pxp_status convert(const cli_arguments *arguments, bool from_depth, pxp_error *error) {
    const cli_output outputs[] = {{"output", from_depth ? PXP_CONTENT_FLOW : PXP_CONTENT_MAP},
                                  {"picture", PXP_CONTENT_IMAGE},
                                  {"valid", PXP_CONTENT_IMAGE},
                                  {0}};
    pxp_camera_options options = pxp_camera_defaults();
    CLI_TRY(cli_apply_settings(arguments, pxp_camera_settings(), &options, error));
    CLI_TRY(cli_check_outputs(arguments, outputs, (const char *[]){"calib", "pose", NULL}, error));
    if (options.normalized_intrinsics && cli_flag(arguments, "calib"))
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "a calibration is in pixels, so --normalized-intrinsics must be off");

    CLI_IMAGE input = {0};
    CLI_SCOPED(cli_streaming_close) cli_streaming job = {0};
    cli_cameras cameras;
    CLI_TRY(pxp_read(arguments->operands[0], from_depth ? PXP_CONTENT_MAP : PXP_CONTENT_FLOW,
                     &input, error));
    CLI_TRY(cli_read_cameras(arguments, &input, &cameras, error));
    CLI_TRY(cli_streaming_open(arguments, &input, PXP_FLOAT32, from_depth ? PXP_XY : PXP_GRAY, &job,
                               error));
    CLI_TRY((from_depth ? pxp_depth_to_flow : pxp_flow_to_depth)(
        job.geometry, &input, &cameras.views, &options, &job.result, &job.valid, error));
    return cli_streaming_write(arguments, &job, error);
}

static pxp_status run_depth_to_flow(const cli_arguments *arguments, pxp_error *error) {
    return convert(arguments, true, error);
}

static pxp_status run_flow_to_depth(const cli_arguments *arguments, pxp_error *error) {
    return convert(arguments, false, error);
}

static const void *camera_defaults(void) {
    static pxp_camera_options defaults;
    defaults = pxp_camera_defaults();
    return &defaults;
}

#define SHARED_FIELDS(output)                                             \
    .least_operands = 1, .most_operands = 1,                              \
    .options = {output,           OTHER_OUTPUTS,     cli_lens_options,    \
                cli_pose_options, cli_write_options, cli_device_options}, \
    .settings = pxp_camera_settings, .setting_defaults = camera_defaults

const cli_command cli_depth_to_flow_command = {
    .name = "depth-to-flow",
    .summary = "predict the flow of a still scene from its depth and the camera's motion",
    .usage = "DEPTH -k FX,FY,CX,CY -r ROTATION -t X,Y,Z -o FLOW [OPTIONS]",
    .description = "The flow is unknown where the depth is not positive, and where a point lands\n"
                   "behind the second camera.\n",
    .run = run_depth_to_flow,
    SHARED_FIELDS(FLOW_OUTPUT)};

const cli_command cli_flow_to_depth_command = {
    .name = "flow-to-depth",
    .summary = "triangulate the depth of a still scene from its flow and the camera's motion",
    .usage = "FLOW -k FX,FY,CX,CY -r ROTATION -t X,Y,Z -o DEPTH [OPTIONS]",
    .description = "The depth is unknown where there is no parallax, and where a point would lie\n"
                   "behind either camera.\n",
    .run = run_flow_to_depth,
    SHARED_FIELDS(DEPTH_OUTPUT)};
