#include "flow/folder.h"

#include "flow/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const MANIFESTS[] = {
    [CLI_UNFINISHED] = "manifest.unfinished", [CLI_FINISHED] = "manifest.json"};

static bool holds_manifest(const char *folder, cli_folder_state state) {
    cli_path path;
    pxp_error error;
    char start[sizeof CLI_MANIFEST_START] = "";
    CLI_SCOPED(cli_close_file)
    FILE *file = cli_join(path, folder, MANIFESTS[state], &error) ? NULL : fopen(path, "rbe");
    return file && fread(start, sizeof start - 1, 1, file) &&
           strcmp(start, CLI_MANIFEST_START) == 0;
}

/* In this order, a clip that another process finishes meanwhile is not missed. */
cli_folder_state cli_folder_state_of(const char *folder) {
    if (holds_manifest(folder, CLI_UNFINISHED))
        return CLI_UNFINISHED;
    return holds_manifest(folder, CLI_FINISHED) ? CLI_FINISHED : CLI_UNUSED;
}

cli_usage cli_folder_usage(const char *folder) {
    cli_usage usage = {0};
    CLI_SCOPED(cli_close_folder) DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        struct stat about;
        const bool is_result = cli_is_result_name(entry->d_name);
        usage.results += is_result;
        if ((is_result || pxp_is_hidden_output(entry->d_name)) &&
            fstatat(dirfd(entries), entry->d_name, &about, AT_SYMLINK_NOFOLLOW) == 0)
            usage.bytes += (double)about.st_size;
    }
    return usage;
}

pxp_status cli_folder_claim(cli_folder *folder, const char *path, pxp_error *error) {
    *folder = (cli_folder){.path = path};
    const bool existed = cli_is_folder(path);
    CLI_TRY(cli_make_folder(path, error));
    folder->lock = opendir(path);
    if (!folder->lock)
        return CLI_FAIL_FILE(error, "open the folder", path);
    /* Some network file systems cannot lock a folder, which is no reason to stop. */
    if (flock(dirfd(folder->lock), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return CLI_FAIL(error, PXP_ERROR_FILE, "another process is writing to \"%s\"", path);
    folder->made = !existed;
    folder->state = cli_folder_state_of(path);
    bool has_others = folder->state == CLI_UNUSED && cli_folder_usage(path).results;
    for (cli_folder_state state = CLI_UNFINISHED; state <= CLI_FINISHED; state++) {
        CLI_TRY(cli_join(folder->manifests[state], path, MANIFESTS[state], error));
        has_others |= state != folder->state && access(folder->manifests[state], F_OK) == 0;
    }
    if (!has_others)
        return PXP_OK;
    return CLI_FAIL(
        error, PXP_ERROR_ARGUMENT,
        "\"%s\" holds files named like results or a manifest, which no run of pixelpair "
        "flow accounts for; move them, or choose another --output",
        path);
}

pxp_status cli_folder_set_state(cli_folder *folder, cli_folder_state state, pxp_error *error) {
    const char *old = folder->manifests[folder->state], *new = folder->manifests[state];
    if (*old && (*new ? rename(old, new) : unlink(old)) != 0)
        return CLI_FAIL_FILE(error, "rename", old);
    folder->state = state;
    return PXP_OK;
}

pxp_status cli_folder_clear(const cli_folder *folder, bool results_too, pxp_error *error) {
    rewinddir(folder->lock);
    for (const struct dirent *entry; (entry = readdir(folder->lock));)
        if ((pxp_is_hidden_output(entry->d_name) ||
             (results_too && cli_is_result_name(entry->d_name))) &&
            unlinkat(dirfd(folder->lock), entry->d_name, 0) != 0)
            return CLI_FAIL_FILE(error, "remove old results from", folder->path);
    return PXP_OK;
}

void cli_folder_release(cli_folder *folder) {
    if (folder->made)
        rmdir(folder->path);
    cli_close_folder(&folder->lock);
    folder->lock = NULL;
}
