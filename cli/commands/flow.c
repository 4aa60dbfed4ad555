/* pixelpair flow: optical flow between two images, or along clips. Its parts are in flow/. */
#include "common/device.h"
#include "common/estimator.h"
#include "common/results.h"
#include "flow/batch.h"
#include "flow/pair.h"

static pxp_status run_flow(const cli_arguments *arguments, pxp_error *error) {
    cli_request request;
    CLI_TRY(cli_read_request(arguments, &request, error));
    return (request.folder ? cli_run_batch : cli_run_pair)(arguments, &request, error);
}

const cli_command cli_flow_command = {
    .name = "flow",
    .summary = "estimate the optical flow of a pair, a video or folders of them",
    .usage = "(FIRST SECOND | VIDEO | FOLDER | LIST) -o OUT [OPTIONS]",
    .description =
        "Estimates where each pixel of FIRST is in SECOND: x then y, in pixels.\n\n"
        "With one name, does so along clips: a video, a folder of frames, a tree of either, or a\n"
        "text file that lists them. Each clip gets a manifest, and a rerun goes on where the last\n"
        "one stopped. Options that name a FILE for a pair then name a FORMAT.\n",
    .least_operands = 1,
    .most_operands = 2,
    .options = {cli_pair_options, cli_write_options, cli_clip_options, cli_flow_options,
                cli_device_options},
    .settings = pxp_flow_settings,
    .setting_defaults = cli_flow_defaults,
    .run = run_flow};
