/* pixelpair eval: the error of flow or disparity against the truth. */
#include "common/frames.h"
#include "common/report.h"

static const cli_option OPTIONS[] = {
    {"mask", 0, "FILE", "score only where this 8-bit image is 255"}, {0}};

static pxp_status run_eval(const cli_arguments *arguments, pxp_error *error) {
    const char *truth_path = arguments->operands[1], *mask_path = cli_text(arguments, "mask");
    CLI_IMAGE estimate = {0};
    CLI_IMAGE truth = {0};
    CLI_IMAGE mask = {0};
    CLI_TRY(cli_read_with_truth(arguments->operands[0], truth_path, &estimate, &truth, error));
    if (mask_path) {
        CLI_TRY(pxp_read(mask_path, PXP_CONTENT_IMAGE, &mask, error));
        CLI_TRY(cli_check_same_size(mask_path, &mask, truth_path, &truth, error));
    }
    pxp_score score;
    CLI_TRY(pxp_evaluate(&estimate, &truth, mask_path ? &mask : NULL, &score, error));
    cli_report report = cli_report_begin(arguments);
    cli_report_score(&report, &score, pxp_content_of(&truth));
    cli_report_end(&report);
    return PXP_OK;
}

const cli_command cli_eval_command = {
    .name = "eval",
    .summary = "score flow or disparity against the truth",
    .usage = "ESTIMATE TRUTH [OPTIONS]",
    .description =
        "Scores every pixel whose truth is known. epe (flow) or mae (disparity) is the mean "
        "error.\n"
        "fl or d1 is the share wrong by more than 3 px and 5%, and badT the share wrong by more\n"
        "than T px. Pixels missing from ESTIMATE count as wrong, and stay out of the mean.\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTIONS, cli_report_options},
    .run = run_eval};
