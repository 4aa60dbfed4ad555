/* Choosing where a subcommand computes. */
#ifndef CLI_COMMON_DEVICE_H
#define CLI_COMMON_DEVICE_H

#include "common/command.h"

/* --device and --threads. */
extern const cli_option cli_device_options[];

/* `core_seconds` is roughly how long one CPU core would take over the whole job. Left to choose,
 * this starts CUDA only if all the threads would take clearly longer than starting it does. */
pxp_status cli_open_context(const cli_arguments *arguments, double core_seconds,
                            pxp_context **context, pxp_error *error);

/* The same choice without the context. `threads` is never left at 0. */
pxp_status cli_choose_device(const cli_arguments *arguments, double core_seconds,
                             pxp_context_options *options, pxp_error *error);

/* From a monotonic clock. */
double cli_seconds(void);

#endif
