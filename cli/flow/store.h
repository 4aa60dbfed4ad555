/* The files of a clip's results. A pair has the number of its earlier frame. */
#ifndef CLI_FLOW_STORE_H
#define CLI_FLOW_STORE_H

#include "flow/maps.h"

enum {
    CLI_WHOLE_CLIP = -1 /* in place of a pair's number, for stacks and videos */
};

/* Set the first three, and zero the rest. */
typedef struct cli_store {
    const cli_request *request;
    const char *folder;
    double rate; /* of a video, in frames a second */
    pxp_output *outputs[CLI_SIDES * CLI_PRODUCTS];
    pxp_stack stacks[CLI_SIDES * CLI_PRODUCTS];
    pxp_video_writer *videos[CLI_SIDES];
} cli_store;

/* Whether some request would give a file this name. */
bool cli_is_result_name(const char *name);

/* Writes a pair's own files, on any thread. `clipped` is a percentage of the vectors. */
pxp_status cli_store_pair(const cli_store *store, int pair, const cli_maps *maps, double *clipped,
                          pxp_error *error);

/* Adds the next pair to the files of the whole clip, which appear when it is finished. */
pxp_status cli_store_append(cli_store *store, const cli_maps *maps, pxp_error *error);
pxp_status cli_store_finish(cli_store *store, pxp_error *error);

/* The size of a pair's files together, as they are now. */
double cli_stored_bytes(const cli_store *store, int pair);

int cli_files_a_pair(const cli_request *request);

void cli_store_close(cli_store *store);

#endif
