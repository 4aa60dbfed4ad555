/* A clip's manifest, which is also the record from which a rerun resumes.
 *
 * It starts with all that decides the results. A line is added for each pair once its files are in
 * place, and at the end it gets a summary and its final name. */
#ifndef CLI_FLOW_MANIFEST_H
#define CLI_FLOW_MANIFEST_H

#include "common/report.h"
#include "flow/folder.h"
#include "flow/source.h"
#include "flow/store.h"

typedef struct cli_totals {
    int pairs, scene_cuts;
    double clipped; /* the sum of the pairs' percentages */
} cli_totals;

/* Zeroed, it is closed. */
typedef struct cli_manifest {
    const cli_source *source;
    const cli_store *store;
    cli_folder folder;
    cli_report report;
    cli_totals totals;
    bool is_new;
} cli_manifest;

/* Claims the store's folder, and counts in `totals` the leading pairs whose files are still whole.
 * If the folder's state is then CLI_FINISHED, nothing is left to do. Close it even on failure. */
pxp_status cli_manifest_open(cli_manifest *manifest, const cli_source *source,
                             const cli_store *store, pxp_error *error);

typedef struct cli_record {
    double seconds[2]; /* of a video's frames */
    double match, clipped;
} cli_record;

/* Adds the next pair. */
pxp_status cli_manifest_add(cli_manifest *manifest, const cli_record *record, pxp_error *error);

/* `max_length` is the scale of the pictures. */
pxp_status cli_manifest_finish(cli_manifest *manifest, const pxp_image *frame, double max_length,
                               pxp_error *error);

/* A new one that got no pair leaves nothing behind. */
void cli_manifest_close(cli_manifest *manifest);

#endif
