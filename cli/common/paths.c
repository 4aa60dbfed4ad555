#include "common/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

pxp_status cli_join(cli_path path, const char *folder, const char *name, pxp_error *error) {
    const bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, needs_slash ? "/" : "", name) < PATH_MAX)
        return PXP_OK;
    return CLI_FAIL(error, PXP_ERROR_FILE, "a path is longer than %d bytes: \"%s\"", PATH_MAX - 1,
                    path);
}

const char *cli_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *cli_extension(const char *path) {
    const char *name = cli_base_name(path), *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? dot : name + strlen(name);
}

bool cli_has_extension(const char *path, const char *extensions) {
    const char *extension = cli_extension(path);
    for (const char *next = extensions; (next = strchr(next, '.')); next++) {
        const size_t length = strcspn(next, " ");
        if (strlen(extension) == length && strncasecmp(extension, next, length) == 0)
            return true;
    }
    return false;
}

bool cli_is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool cli_is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

void cli_close_folder(DIR **folder) {
    if (*folder)
        closedir(*folder);
}

void cli_close_file(FILE **file) {
    if (*file)
        fclose(*file);
}

pxp_status cli_make_folder(const char *folder, pxp_error *error) {
    cli_path path;
    size_t length = 0;
    do {
        length += strspn(folder + length, "/");
        length += strcspn(folder + length, "/");
        snprintf(path, sizeof path, "%.*s", (int)length, folder);
        if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
            return CLI_FAIL_FILE(error, "make the folder", path);
    } while (folder[length]);
    return PXP_OK;
}
