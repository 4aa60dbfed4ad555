/* The person who waits: a line of progress on a terminal, and Ctrl-C. */
#ifndef CLI_FLOW_PROGRESS_H
#define CLI_FLOW_PROGRESS_H

#include <pthread.h>
#include <stdbool.h>

typedef struct cli_progress {
    pthread_mutex_t mutex;
    bool on_terminal;
    int clips, clips_done;
    double pairs, pairs_done;
    double start, shown; /* seconds */
} cli_progress;

/* `pairs` is a guess. */
cli_progress cli_progress_begin(int clips, double pairs);

/* Counts a pair, from any thread. */
void cli_progress_add(cli_progress *progress);

/* Counts a clip, which had `surplus` more pairs than was guessed. Between the two calls the line
 * is wiped, and no other thread prints. */
void cli_progress_pause(cli_progress *progress, double surplus);
void cli_progress_resume(cli_progress *progress);

/* The first SIGINT or SIGTERM is then only noted, so that work can stop tidily. */
void cli_defer_interruption(void);

/* That signal, or 0. */
int cli_interruption(void);

#endif
