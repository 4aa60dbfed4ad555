#include "common/pipeline.h"

#include "common/device.h"

#include <assert.h>
#include <limits.h>
#include <pthread.h>

typedef struct pipeline pipeline;

/* The threads of one stage. */
typedef struct crew {
    pipeline *line;
    cli_stage *stage;
    struct crew *after; /* the first follows the last, whose slots it fills again */
    int next;           /* the first item that no thread has taken */
    bool ready[CLI_MAX_SLOTS];
    pthread_cond_t wake;
} crew;

struct pipeline {
    pthread_mutex_t mutex;
    crew crews[CLI_MAX_STAGES];
    int stage_count, slots;
    void *shared;
    int end; /* the first item that is missing or has failed */
    pxp_error outcome;
};

static void end_at(pipeline *line, int number, const pxp_error *outcome) {
    if (number >= line->end)
        return;
    line->end = number;
    line->outcome = *outcome;
    for (int i = 0; i < line->stage_count; i++)
        pthread_cond_broadcast(&line->crews[i].wake);
}

/* Waits for the stage's next item. Returns false if there is none. */
static bool take(crew *self, cli_item *item) {
    pipeline *line = self->line;
    while (self->next < line->end && !self->ready[self->next % line->slots])
        pthread_cond_wait(&self->wake, &line->mutex);
    if (self->next >= line->end)
        return false;
    *item = (cli_item){.number = self->next, .slot = self->next % line->slots};
    self->ready[item->slot] = false;
    self->next++;
    pthread_cond_signal(&self->wake); /* the one after may have been ready first */
    return true;
}

static void *serve(void *argument) {
    crew *self = argument;
    pipeline *line = self->line;
    pthread_mutex_lock(&line->mutex);
    for (cli_item item; take(self, &item);) {
        pthread_mutex_unlock(&line->mutex);
        pxp_error error;
        const double start = cli_seconds();
        error.status = self->stage->work(line->shared, &item, &error);
        const double seconds = cli_seconds() - start;
        pthread_mutex_lock(&line->mutex);
        self->stage->seconds += seconds;
        if (error.status != PXP_OK || item.ended) {
            end_at(line, item.number, &error);
        } else {
            self->after->ready[item.slot] = true;
            pthread_cond_signal(&self->after->wake);
        }
    }
    pthread_cond_broadcast(&self->wake);
    pthread_mutex_unlock(&line->mutex);
    return NULL;
}

pxp_status cli_run_pipeline(cli_stage *stages, int stage_count, int slots, void *shared,
                            pxp_error *error) {
    assert(stage_count <= CLI_MAX_STAGES && slots >= 1 && slots <= CLI_MAX_SLOTS);
    pipeline line = {PTHREAD_MUTEX_INITIALIZER, .stage_count = stage_count, .slots = slots,
                     .shared = shared, .end = INT_MAX};
    for (int i = 0; i < stage_count; i++)
        line.crews[i] = (crew){&line, &stages[i], &line.crews[(i + 1) % stage_count],
                               .wake = PTHREAD_COND_INITIALIZER};
    for (int slot = 0; slot < slots; slot++)
        line.crews[0].ready[slot] = true;

    pthread_t threads[CLI_MAX_STAGES * CLI_MAX_SLOTS];
    int started = 0;
    pthread_mutex_lock(&line.mutex);
    for (int i = 0; i < stage_count; i++)
        for (int j = 0; j < stages[i].threads && j < slots; j++)
            if (pthread_create(&threads[started], NULL, serve, &line.crews[i]) == 0)
                started++;
            else
                end_at(&line, 0, &(pxp_error){PXP_ERROR_MEMORY, "cannot start a thread"});
    pthread_mutex_unlock(&line.mutex);
    while (started)
        pthread_join(threads[--started], NULL);
    if (line.outcome.status != PXP_OK)
        *error = line.outcome;
    return line.outcome.status;
}
