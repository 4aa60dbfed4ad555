/* Lists of names, and what a folder holds. */
#ifndef CLI_COMMON_LISTING_H
#define CLI_COMMON_LISTING_H

#include "common/command.h"

/* Zeroed, it is empty. It owns its names. */
typedef struct cli_names {
    char **names;
    int count, capacity;
} cli_names;

pxp_status cli_names_add(cli_names *list, const char *name, pxp_error *error);

void cli_names_free(cli_names *list);

/* As strcmp, but runs of digits compare as numbers, and case only breaks ties. */
int cli_compare_naturally(const char *a, const char *b);

/* In natural order. */
void cli_names_sort(cli_names *list);

bool cli_names_has(const cli_names *sorted, const char *name);

/* By the extension, in either case. */
bool cli_is_image_name(const char *path);
bool cli_is_video_name(const char *path);

/* Names without their folder, each list in natural order. */
typedef struct cli_listing {
    cli_names images, videos, folders;
} cli_listing;

/* Follows links, and leaves out hidden names and other files. Arrays (.npy and .pfm) count as
 * images only where there are no others. `listing` is zeroed; free it even on failure. */
pxp_status cli_list_folder(const char *folder, cli_listing *listing, pxp_error *error);

void cli_listing_free(cli_listing *listing);

#endif
