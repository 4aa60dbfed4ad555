/* What the subcommands that stream once through an image share. */
#ifndef CLI_GEOMETRY_STREAMING_H
#define CLI_GEOMETRY_STREAMING_H

#include "common/command.h"

typedef struct cli_streaming {
    pxp_context *context;
    pxp_geometry *geometry;
    pxp_image result, valid; /* the mask is zeroed without --valid */
} cli_streaming;

/* Opens the device, and makes room for results of the size of `like`. Close it even on failure. */
pxp_status cli_streaming_open(const cli_arguments *arguments, const pxp_image *like, pxp_type type,
                              pxp_format format, cli_streaming *job, pxp_error *error);

/* Writes --output, --valid and, for flow or a map, --picture. */
pxp_status cli_streaming_write(const cli_arguments *arguments, const cli_streaming *job,
                               pxp_error *error);

void cli_streaming_close(cli_streaming *job);

#endif
