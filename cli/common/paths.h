/* Putting paths together, and making folders. */
#ifndef CLI_COMMON_PATHS_H
#define CLI_COMMON_PATHS_H

#include "common/command.h"

#include <dirent.h>
#include <limits.h>

typedef char cli_path[PATH_MAX];

/* Puts a slash between two parts, unless one is empty. */
pxp_status cli_join(cli_path path, const char *folder, const char *name, pxp_error *error);

/* What follows the last slash. */
const char *cli_base_name(const char *path);

/* From the base name's last dot on, or else the empty end. A leading dot starts none. */
const char *cli_extension(const char *path);

/* Whether the extension, in either case, is one of such as ".jpg .jpeg". */
bool cli_has_extension(const char *path, const char *extensions);

bool cli_is_folder(const char *path);

/* Whether both exist and are one file or folder. */
bool cli_is_same_file(const char *path, const char *other);

/* For CLI_SCOPED. The pointer may hold NULL. */
void cli_close_folder(DIR **folder);
void cli_close_file(FILE **file);

/* Makes the folder and those above it. */
pxp_status cli_make_folder(const char *folder, pxp_error *error);

/* Fails with `cannot VERB "PATH": ` and the meaning of errno. */
#define CLI_FAIL_FILE(error, verb, path) \
    CLI_FAIL(error, PXP_ERROR_FILE, "cannot %s \"%s\": %m", verb, path)

#endif
