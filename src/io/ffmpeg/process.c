#include "io/ffmpeg/process.h"

#include "io/failure.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHILD_FILES = 4,      /* its standard streams, and descriptor 3 */
    PIPE_BYTES = 1 << 20, /* the most that Linux grants by default */
    LOG_LINE_SIZE = 256
};

void pxp_close_descriptor(const int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
}

/* Owns `descriptor`, which may be the -1 of a failed call. */
static FILE *stream_of(int descriptor) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!stream)
        pxp_close_descriptor(&descriptor);
    return stream;
}

/* Returns the end that the child writes to. */
static int open_pipe(FILE **reading) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return PXP_NO_FILE;
    *reading = stream_of(ends[0]);
    return ends[1];
}

/* Returns an errno. The files go by way of spare descriptors, since one may have the number that
 * another is to get. */
static int spawn(const char *const *arguments, const int files[CHILD_FILES], pid_t *id) {
    int spare = CHILD_FILES;
    for (int i = 0; i < CHILD_FILES; i++)
        spare = files[i] < spare ? spare : files[i] + 1;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < CHILD_FILES && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, files[i], spare + i);
    for (int i = 0; i < CHILD_FILES && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, spare + i, i);
    if (!failure)
        failure = posix_spawnp(id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

pxp_status pxp_process_start(const char *const *arguments, int input, int output,
                             pxp_process *process, pxp_error *error) {
    *process = (pxp_process){arguments[0], .log = stream_of(memfd_create("log", MFD_CLOEXEC))};
    PXP_SCOPED_DESCRIPTOR standard = open_pipe(&process->pipes[0]);
    PXP_SCOPED_DESCRIPTOR extra = open_pipe(&process->pipes[1]);
    if (!process->log || !process->pipes[0] || !process->pipes[1])
        return pxp_fail_system(error);
    (void)fcntl(standard, F_SETPIPE_SZ, PIPE_BYTES); /* fewer switches; a refusal is only slower */
    const int files[] = {input, output < 0 ? standard : output, fileno(process->log), extra};
    const int failure = spawn(arguments, files, &process->id);
    if (!failure)
        return PXP_OK;
    char cause[LOG_LINE_SIZE];
    process->id = 0;
    if (failure == ENOENT)
        return PXP_FAIL(error, PXP_ERROR_UNAVAILABLE,
                        "that needs the program %s, which is not on the PATH; install ffmpeg",
                        process->program);
    const bool exhausted = failure == ENOMEM || failure == EAGAIN;
    return PXP_FAIL(error, exhausted ? PXP_ERROR_MEMORY : PXP_ERROR_UNAVAILABLE,
                    "%s does not start: %s", process->program,
                    strerror_r(failure, cause, sizeof cause));
}

/* What follows "[h264 @ 0x55d0] " or "file:/dev/stdin: ", which would mean nothing to a user. */
static const char *after_origin(const char *line) {
    for (const char *end; *line == '[' && (end = strstr(line, "] "));)
        line = end + 2;
    const char *space = strchr(line, ' ');
    return space && strncmp(line, "file:", strlen("file:")) == 0 ? space + 1 : line;
}

pxp_status pxp_process_check_log(const pxp_process *process, pxp_error *error) {
    char line[LOG_LINE_SIZE] = "";
    if (pread(fileno(process->log), line, sizeof line - 1, 0) <= 0)
        return PXP_OK;
    line[strcspn(line, "\n")] = '\0';
    if (strstr(line, "not on whitelist"))
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "it is not a video file; stills, and playlists that name other files or "
                        "addresses, are not read as videos");
    return PXP_FAIL(error, PXP_ERROR_FORMAT, "ffmpeg reports: %s", after_origin(line));
}

static bool reap(pxp_process *process, int *outcome) {
    pid_t ended;
    do
        ended = waitpid(process->id, outcome, 0);
    while (ended < 0 && errno == EINTR);
    process->id = 0;
    return ended > 0;
}

pxp_status pxp_process_wait(pxp_process *process, pxp_error *error) {
    int outcome;
    if (!process->id)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s has ended already", process->program);
    if (!reap(process, &outcome))
        return PXP_FAIL(error, PXP_ERROR_FILE, "the exit status of %s is lost: SIGCHLD is ignored",
                        process->program);
    if (WIFSIGNALED(outcome))
        return PXP_FAIL(error, PXP_ERROR_FILE, "%s was ended by signal %d", process->program,
                        WTERMSIG(outcome));
    if (WEXITSTATUS(outcome) == 0)
        return PXP_OK;
    PXP_TRY(pxp_process_check_log(process, error));
    return PXP_FAIL(error, PXP_ERROR_FORMAT, "%s ended with status %d", process->program,
                    WEXITSTATUS(outcome));
}

void pxp_process_stop(pxp_process *process) {
    if (process->id) {
        kill(process->id, SIGKILL);
        reap(process, NULL);
    }
    FILE *const files[] = {process->log, process->pipes[0], process->pipes[1]};
    for (size_t i = 0; i < sizeof files / sizeof(FILE *); i++)
        if (files[i])
            fclose(files[i]);
    *process = (pxp_process){0};
}
