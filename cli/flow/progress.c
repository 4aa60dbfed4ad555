#include "flow/progress.h"

#include "common/device.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_LINES = 0.2;
static const char WIPE_REST[] = "\033[K";

static _Atomic int interruption;

cli_progress cli_progress_begin(int clips, double pairs) {
    return (cli_progress){PTHREAD_MUTEX_INITIALIZER, isatty(STDERR_FILENO), .clips = clips,
                          .pairs = pairs, .start = cli_seconds()};
}

static void show(const cli_progress *progress) {
    const double rate = progress->pairs_done / (progress->shown - progress->start);
    char clips[CLI_NAME_SIZE] = "", rest[CLI_NAME_SIZE] = "";
    if (progress->clips > 1)
        snprintf(clips, sizeof clips, "%d of %d clips, ", progress->clips_done, progress->clips);
    if (progress->pairs >= progress->pairs_done) {
        const long left = lround((progress->pairs - progress->pairs_done) / rate);
        snprintf(rest, sizeof rest, ", %.0f%%, %ld:%02ld:%02ld left",
                 floor(100 * progress->pairs_done / progress->pairs), left / 3600, left / 60 % 60,
                 left % 60);
    }
    fprintf(stderr, "\r%s%.0f pairs, %.1f a second%s%s", clips, progress->pairs_done, rate, rest,
            WIPE_REST);
}

void cli_progress_add(cli_progress *progress) {
    pthread_mutex_lock(&progress->mutex);
    progress->pairs_done++;
    const double now = cli_seconds();
    if (progress->on_terminal && now - progress->shown >= SECONDS_BETWEEN_LINES) {
        progress->shown = now;
        show(progress);
    }
    pthread_mutex_unlock(&progress->mutex);
}

void cli_progress_pause(cli_progress *progress, double surplus) {
    pthread_mutex_lock(&progress->mutex);
    progress->clips_done++;
    progress->pairs += surplus;
    if (progress->on_terminal)
        fprintf(stderr, "\r%s", WIPE_REST);
}

void cli_progress_resume(cli_progress *progress) {
    progress->shown = 0;
    pthread_mutex_unlock(&progress->mutex);
}

static void note_signal(int number) {
    interruption = number;
}

void cli_defer_interruption(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM};
    const struct sigaction once = {.sa_handler = note_signal,
                                   .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (int i = 0; i < CLI_COUNT(SIGNALS); i++) {
        struct sigaction old;
        if (sigaction(SIGNALS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &once, NULL);
    }
}

int cli_interruption(void) {
    return interruption;
}
