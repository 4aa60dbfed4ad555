/* What a subcommand checks about its outputs before it starts to work. */
#ifndef CLI_COMMON_RESULTS_H
#define CLI_COMMON_RESULTS_H

#include "common/command.h"

/* --float16. */
extern const cli_option cli_write_options[];

pxp_write_options cli_read_write_options(const cli_arguments *arguments);

/* Files that are not images of any content: a point cloud, and text under any name. */
#define CLI_CONTENT_CLOUD ((pxp_content)(PXP_CONTENT_ANY + 1))
#define CLI_CONTENT_TEXT ((pxp_content)(PXP_CONTENT_ANY + 2))

/* An option that names a file to write. */
typedef struct cli_output {
    const char *option;
    pxp_content content;
} cli_output;

/* Fails unless at least one of the outputs was asked for, and each can be written without
 * replacing an operand, another output, or a file that one of `input_options` names. Both lists
 * end with a NULL name, and `input_options` may be NULL. */
pxp_status cli_check_outputs(const cli_arguments *arguments, const cli_output *outputs,
                             const char *const *input_options, pxp_error *error);

#endif
