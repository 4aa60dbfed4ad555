#include "pixelpair/io/output.h"

#include "io/failure.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STREAM_BUFFER_BYTES = 1 << 18 /* few system calls, from memory that stays in the cache */
};

/* The file that a path names, or will name once it is written. */
typedef struct target {
    char folder[PATH_MAX]; /* with links resolved; empty for a pipe or a device */
    char path[PATH_MAX];
    bool exists;
    struct stat about;
} target;

struct pxp_output {
    FILE *stream;
    target target;
    char given_path[PATH_MAX];
    char hidden_path[PATH_MAX]; /* empty while there is no such file */
    char buffer[STREAM_BUFFER_BYTES];
};

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", name) < PATH_MAX;
}

/* Like the calls that it makes, returns false and leaves the cause in errno. */
static bool locate(const char *path, target *found) {
    found->folder[0] = '\0';
    found->exists = stat(path, &found->about) == 0;
    if (found->exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return false;
    if (found->exists && S_ISDIR(found->about.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (found->exists && !S_ISREG(found->about.st_mode))
        return join(found->path, "", path);

    char whole[PATH_MAX];
    if (found->exists ? !realpath(path, whole) : !join(whole, *path == '/' ? "" : ".", path))
        return false;
    char *slash = strrchr(whole, '/');
    *slash = '\0';
    return realpath(*whole ? whole : "/", found->folder) &&
           access(found->folder, W_OK | X_OK) == 0 && join(found->path, found->folder, slash + 1);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static pxp_status check_output(const char *const *inputs, int input_count,
                               const char *const *outputs, int index, pxp_error *error) {
    target output, earlier;
    struct stat input;
    if (!locate(outputs[index], &output))
        return pxp_fail_system(error);
    for (int i = 0; output.exists && i < input_count; i++)
        if (inputs[i] && stat(inputs[i], &input) == 0 && is_same_file(&input, &output.about))
            return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "that would overwrite the input \"%s\"",
                            inputs[i]);
    for (int i = 0; i < index; i++)
        if (outputs[i] && locate(outputs[i], &earlier) && strcmp(earlier.path, output.path) == 0)
            return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "it is also the output \"%s\"", outputs[i]);
    return PXP_OK;
}

pxp_status pxp_check_outputs(const char *const *inputs, int input_count, const char *const *outputs,
                             int output_count, pxp_error *error) {
    for (int i = 0; i < output_count; i++)
        if (outputs[i])
            PXP_TRY(pxp_name_file(check_output(inputs, input_count, outputs, i, error), "write",
                                  outputs[i], error));
    return PXP_OK;
}

#define HIDDEN_NAME(middle) ".pixelpair-" middle ".part"

bool pxp_is_hidden_output(const char *name) {
    return fnmatch(HIDDEN_NAME("*"), name, 0) == 0;
}

/* mkstemp would ignore the umask, which a library cannot read without changing it. */
static bool open_hidden(pxp_output *output) {
    uint64_t random;
    char name[NAME_MAX], path[PATH_MAX];
    if (getentropy(&random, sizeof random) != 0)
        return false;
    snprintf(name, sizeof name, HIDDEN_NAME("%016" PRIx64), random);
    if (!join(path, output->target.folder, name))
        return false;
    output->stream = fopen(path, "wbxe");
    if (!output->stream)
        return false;
    memcpy(output->hidden_path, path, sizeof path);
    /* Some file systems have no permissions to keep. */
    if (output->target.exists)
        (void)fchmod(fileno(output->stream), output->target.about.st_mode & ACCESSPERMS);
    return true;
}

static bool open_stream(const char *path, pxp_output *output) {
    output->stream = NULL;
    output->hidden_path[0] = '\0';
    if (!join(output->given_path, "", path) || !locate(path, &output->target))
        return false;
    if (*output->target.folder)
        return open_hidden(output);
    output->stream = fopen(path, "wbe");
    return output->stream;
}

pxp_status pxp_output_open(const char *path, pxp_output **output, pxp_error *error) {
    if (!path || !output)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the path or the place for the output is NULL");
    *output = malloc(sizeof **output);
    if (!*output || !open_stream(path, *output)) {
        const pxp_status status = pxp_fail_system(error);
        pxp_output_destroy(output);
        return pxp_name_file(status, "write", path, error);
    }
    setvbuf((*output)->stream, (*output)->buffer, _IOFBF, STREAM_BUFFER_BYTES);
    return PXP_OK;
}

FILE *pxp_output_stream(const pxp_output *output) {
    return output->stream;
}

static pxp_status close_stream(pxp_output *output, pxp_error *error) {
    FILE *stream = output->stream;
    if (!stream)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "it is closed already");
    output->stream = NULL;
    const bool failed_earlier = ferror(stream);
    if (fclose(stream) != 0)
        return pxp_fail_system(error);
    return failed_earlier ? PXP_FAIL(error, PXP_ERROR_FILE, "a write to it failed") : PXP_OK;
}

static pxp_status give_name(pxp_output *output, pxp_error *error) {
    if (*output->hidden_path && rename(output->hidden_path, output->target.path) != 0)
        return pxp_fail_system(error);
    output->hidden_path[0] = '\0';
    return PXP_OK;
}

static pxp_status for_each(pxp_output *const *outputs, int count,
                           pxp_status (*step)(pxp_output *, pxp_error *), pxp_error *error) {
    for (int i = 0; i < count; i++)
        if (outputs[i])
            PXP_TRY(pxp_name_file(step(outputs[i], error), "write", outputs[i]->given_path, error));
    return PXP_OK;
}

pxp_status pxp_output_commit(pxp_output *const *outputs, int count, pxp_error *error) {
    PXP_TRY(for_each(outputs, count, close_stream, error));
    return for_each(outputs, count, give_name, error);
}

void pxp_output_destroy(pxp_output **output) {
    if (!output || !*output)
        return;
    if ((*output)->stream)
        fclose((*output)->stream);
    if (*(*output)->hidden_path)
        unlink((*output)->hidden_path);
    free(*output);
    *output = NULL;
}
