/* fuzz --target=NAME CORPUS [libFuzzer's options] adds a target's seeds to the folder CORPUS, and
 * starts libFuzzer. Give CORPUS, and any file to replay in its place, as a whole path. */
#include "fuzz/targets.h"

#include <ftw.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const fuzz_target *target;
static char work_folder[] = "/tmp/pixelpair-fuzz-XXXXXX";

void fuzz_require(bool holds, const char *condition) {
    if (holds)
        return;
    fprintf(stderr, "this does not hold: %s\n", condition);
    abort();
}

void fuzz_save(const char *path, specimen file) {
    unlink(path); /* some file systems flush a file that is written over */
    FILE *stream = fopen(path, "wbe");
    REQUIRE(stream && fwrite(file.bytes, 1, file.size, stream) == file.size && !fclose(stream));
}

static void add_seed(specimen file, void *corpus) {
    static int count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%d", (const char *)corpus, count++);
    fuzz_save(path, file);
    fuzz_require(target->parse(file), path);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static void remove_work_folder(void) {
    nftw(work_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void find_target(const fuzz_target *list, const char *argument) {
    for (; list->name; list++)
        if (strncmp(argument, "--target=", 9) == 0 && strcmp(argument + 9, list->name) == 0)
            target = list;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    REQUIRE(*argc >= 3);
    find_target(LIBRARY_TARGETS, (*argv)[1]);
    find_target(CLI_TARGETS, (*argv)[1]);
    char *corpus = (*argv)[2];
    REQUIRE(target && *corpus == '/');
    REQUIRE(mkdtemp(work_folder) && !chdir(work_folder) && !setenv("PATH", work_folder, 1));
    atexit(remove_work_folder);
    struct stat about;
    if (mkdir(corpus, ACCESSPERMS) == 0 || (stat(corpus, &about) == 0 && S_ISDIR(about.st_mode)))
        target->each_seed(add_seed, corpus);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->parse((specimen){(const char *)data, size});
    return 0;
}
