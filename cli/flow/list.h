/* Text files that name an input on each line. */
#ifndef CLI_FLOW_LIST_H
#define CLI_FLOW_LIST_H

#include "common/listing.h"

/* Whether a file that is not named like a video is text or a pipe. */
bool cli_is_list(const char *path);

/* For each entry, adds where it is to `paths`, and to `names` a relative path for its results that
 * no other entry changes. An entry need not exist. Free both even on failure. */
pxp_status cli_read_list(const char *list, cli_names *paths, cli_names *names, pxp_error *error);

#endif
