/* Files that appear whole or not at all, and that never replace an input. */
#ifndef PIXELPAIR_IO_OUTPUT_H
#define PIXELPAIR_IO_OUTPUT_H

#include "pixelpair/error.h"

#include <stdbool.h>
#include <stdio.h>

/* Fails if an output is one of the inputs under any name, if two outputs are the same file, or if
 * one cannot be made. Call it before the work. NULL paths are left out. */
PXP_API pxp_status pxp_check_outputs(const char *const *inputs, int input_count,
                                     const char *const *outputs, int output_count,
                                     pxp_error *error);

/* An output is written under a hidden name in its folder, and renamed when it is complete. A
 * symbolic link is followed. A pipe or a device is written directly. */
typedef struct pxp_output pxp_output;

PXP_API pxp_status pxp_output_open(const char *path, pxp_output **output, pxp_error *error);

/* Whether a name in a folder is such a hidden one, as a killed process may leave. */
PXP_API bool pxp_is_hidden_output(const char *name);

/* The output owns the stream. A failed write to it also fails the commit. */
PXP_API FILE *pxp_output_stream(const pxp_output *output);

/* Closes all the outputs and, if every one is complete, gives them their names. NULL entries are
 * left out. */
PXP_API pxp_status pxp_output_commit(pxp_output *const *outputs, int count, pxp_error *error);

/* Removes the file unless it was committed. Clears the pointer, which may hold NULL. */
PXP_API void pxp_output_destroy(pxp_output **output);

#endif
