/* pixelpair show: a picture of flow, of a map, or of their error. */
#include "common/frames.h"
#include "common/results.h"

static const cli_option OPTIONS[] = {
    {"output", 'o', "FILE", "the picture: .png or .jpg"},
    {"max-length", 0, "PIXELS", "the length of flow that gets full colour (default: the longest)"},
    {"range", 0, "LOW,HIGH", "the values of a map at the ends of the scale (default: its own)"},
    {"truth", 0, "FILE", "show the error against this: blue is small, white 3 px, red large"},
    {0}};

static const cli_output OUTPUTS[] = {{"output", PXP_CONTENT_IMAGE}, {0}};

static pxp_status refuse_option(const cli_arguments *arguments, const char *name,
                                const char *subject, pxp_error *error) {
    if (!cli_flag(arguments, name))
        return PXP_OK;
    return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--%s does not apply to %s", name, subject);
}

static pxp_status draw_error(const cli_arguments *arguments, pxp_image *picture, pxp_error *error) {
    CLI_IMAGE field = {0};
    CLI_IMAGE truth = {0};
    CLI_TRY(refuse_option(arguments, "max-length", "errors, whose scale is fixed", error));
    CLI_TRY(refuse_option(arguments, "range", "errors, whose scale is fixed", error));
    CLI_TRY(cli_read_with_truth(arguments->operands[0], cli_text(arguments, "truth"), &field,
                                &truth, error));
    return pxp_error_picture(&field, &truth, picture, error);
}

static pxp_status draw_field(const cli_arguments *arguments, pxp_image *picture, pxp_error *error) {
    const pxp_setting length_option = {.name = "max-length", .kind = PXP_SETTING_FLOAT, .max = 1e9};
    const pxp_setting range_option = {.name = "range", .kind = PXP_SETTING_RANGE};
    float max_length = 0;
    pxp_range range = {0};
    CLI_IMAGE field = {0};
    CLI_TRY(cli_value(arguments, length_option, &max_length, error));
    CLI_TRY(cli_value(arguments, range_option, &range, error));
    CLI_TRY(cli_read_field(arguments->operands[0], &field, error));
    if (pxp_content_of(&field) == PXP_CONTENT_FLOW) {
        CLI_TRY(refuse_option(arguments, "range", "flow; use --max-length", error));
        return pxp_flow_picture(&field, max_length, picture, error);
    }
    CLI_TRY(refuse_option(arguments, "max-length", "a map; use --range", error));
    return pxp_map_picture(&field, range, picture, error);
}

static pxp_status run_show(const cli_arguments *arguments, pxp_error *error) {
    CLI_IMAGE picture = {0};
    CLI_TRY(cli_check_outputs(arguments, OUTPUTS, (const char *[]){"truth", NULL}, error));
    CLI_TRY((cli_flag(arguments, "truth") ? draw_error : draw_field)(arguments, &picture, error));
    return pxp_write(cli_text(arguments, "output"), &picture, NULL, error);
}

const cli_command cli_show_command = {
    .name = "show",
    .summary = "draw flow, disparity or depth, or their error",
    .usage = "FILE -o PICTURE [OPTIONS]",
    .description =
        "Draws flow on Middlebury's colour wheel (white is still, red is rightward), and a map of\n"
        "disparity or depth from dark blue to pale yellow. Unknown pixels are black.\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTIONS},
    .run = run_show};
