/* The folder of a clip's results. Files are only ever replaced or removed where a manifest shows
 * that they are this program's. */
#ifndef CLI_FLOW_FOLDER_H
#define CLI_FLOW_FOLDER_H

#include "common/paths.h"

/* The first bytes of every manifest. */
#define CLI_MANIFEST_START "{\n  \"pixelpair_manifest\": "

typedef enum cli_folder_state {
    CLI_UNUSED,
    CLI_UNFINISHED,
    CLI_FINISHED
} cli_folder_state;

cli_folder_state cli_folder_state_of(const char *folder);

static inline bool cli_has_manifest(const char *folder) {
    return cli_folder_state_of(folder) != CLI_UNUSED;
}

typedef struct cli_usage {
    int results;  /* files with the name of one */
    double bytes; /* of those, and of those that a killed run left hidden */
} cli_usage;

/* Zeros if the folder cannot be read. */
cli_usage cli_folder_usage(const char *folder);

/* Zeroed, it is released. */
typedef struct cli_folder {
    const char *path;
    DIR *lock;
    cli_folder_state state;
    bool made;
    cli_path manifests[CLI_FINISHED + 1]; /* for each state */
} cli_folder;

/* Makes the folder, and keeps other processes out of it. Release it even on failure. */
pxp_status cli_folder_claim(cli_folder *folder, const char *path, pxp_error *error);

/* Renames the manifest, if there is one. */
pxp_status cli_folder_set_state(cli_folder *folder, cli_folder_state state, pxp_error *error);

/* Removes what a killed run left hidden and, if asked, the results. */
pxp_status cli_folder_clear(const cli_folder *folder, bool results_too, pxp_error *error);

/* Also removes the folder if it was made and is empty. */
void cli_folder_release(cli_folder *folder);

#endif
