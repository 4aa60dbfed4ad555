/* Quantisation tables in a text file, as `cjpeg -qtables` takes them. */
#ifndef CLI_COMMON_JPEG_TABLES_H
#define CLI_COMMON_JPEG_TABLES_H

#include "common/command.h"

/* The file has 64 steps for both tables, or 128, between blanks or commas. A # starts a comment. */
pxp_status cli_read_jpeg_tables(const char *path, pxp_jpeg_options *options, pxp_error *error);

#endif
