#include "common/results.h"

const cli_option cli_write_options[] = {{"float16", 0, NULL, "write .npy in half precision"}, {0}};

pxp_write_options cli_read_write_options(const cli_arguments *arguments) {
    pxp_write_options options = pxp_write_defaults();
    options.float16 = cli_flag(arguments, "float16");
    return options;
}

pxp_status cli_check_outputs(const cli_arguments *arguments, const cli_output *outputs,
                             const char *const *input_options, pxp_error *error) {
    const char *paths[CLI_MAX_OPTIONS];
    int count = 0;
    for (const cli_output *output = outputs; output->option; output++) {
        const char *path = cli_text(arguments, output->option);
        pxp_file_format format;
        if (!path)
            continue;
        if (output->content == CLI_CONTENT_CLOUD)
            CLI_TRY(pxp_check_cloud_name(path, error));
        else if (output->content != CLI_CONTENT_TEXT)
            CLI_TRY(pxp_file_format_for(path, output->content, &format, error));
        paths[count++] = path;
    }
    if (count == 0)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--%s is missing; usage: pixelpair %s %s",
                        outputs->option, arguments->command->name, arguments->command->usage);
    for (; input_options && *input_options; input_options++) {
        const char *input = cli_text(arguments, *input_options);
        CLI_TRY(pxp_check_outputs(&input, 1, paths, count, error));
    }
    return pxp_check_outputs(arguments->operands, arguments->operand_count, paths, count, error);
}
