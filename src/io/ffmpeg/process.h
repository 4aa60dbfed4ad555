/* Running ffmpeg or ffprobe, and turning what it logs into an error. */
#ifndef PXP_IO_FFMPEG_PROCESS_H
#define PXP_IO_FFMPEG_PROCESS_H

#include "pixelpair/error.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* Files reach the programs as their standard streams, so no name is taken for an option, a pattern
 * or a protocol. Opening these paths, unlike "pipe:", lets them seek. */
#define PXP_FFMPEG_INPUT "-protocol_whitelist", "file", "-i", "file:/dev/stdin"
#define PXP_FFMPEG_OUTPUT "-y", "file:/dev/stdout"

/* Starts the arguments of ffmpeg, which then logs nothing but errors. */
#define PXP_FFMPEG "ffmpeg", "-nostdin", "-loglevel", "repeat+error"

enum {
    PXP_NO_FILE = -1,
    PXP_PROCESS_PIPES = 2
};

/* Zeroed, it is a process that has not started. */
typedef struct pxp_process {
    const char *program;
    pid_t id;  /* 0 once it has ended */
    FILE *log; /* its standard error, in memory so that it never waits for us */
    /* What it writes to its standard output, unless that is a file, and to descriptor 3. */
    FILE *pipes[PXP_PROCESS_PIPES];
} pxp_process;

/* `arguments` end with NULL. `input` and `output`, which may be PXP_NO_FILE, stay the caller's.
 * Stop the process even after a failure. */
pxp_status pxp_process_start(const char *const *arguments, int input, int output,
                             pxp_process *process, pxp_error *error);

/* Fails with the first line of the log, if there is one. */
pxp_status pxp_process_check_log(const pxp_process *process, pxp_error *error);

/* Waits for the process, and fails unless it ended well. Its pipes must have been read. */
pxp_status pxp_process_wait(pxp_process *process, pxp_error *error);

/* Kills the process if it still runs, and closes its files. */
void pxp_process_stop(pxp_process *process);

#define PXP_SCOPED_PROCESS __attribute__((cleanup(pxp_process_stop))) pxp_process

void pxp_close_descriptor(const int *descriptor);

/* A descriptor, or PXP_NO_FILE, that is closed when it goes out of scope. */
#define PXP_SCOPED_DESCRIPTOR __attribute__((cleanup(pxp_close_descriptor))) int

#endif
