#include "flow/extract.h"

#include "common/pipeline.h"

#include <math.h>
#include <stdlib.h>

/* The pictures' scale has to be fixed before any flow is known. */
static const double SCALE_OF_DIAGONAL = 0.02;
static const double USUAL_RATE = 25;

/* A frame, and the results of the pair that it completes. */
typedef struct slot {
    pxp_video_frame frame;
    cli_maps maps;
    double clipped;
} slot;

typedef struct extraction {
    const cli_extractor *extractor;
    cli_source source;
    cli_store store;
    cli_manifest manifest;
    int start;       /* the frame that is item 0 */
    int first_new;   /* the first pair that an earlier run has not written */
    pxp_image shape; /* of every frame */
    double *seconds; /* of the last step + 1 frames */
    int computed;
    _Atomic bool write_failed;
    slot slots[CLI_MAX_SLOTS];
} extraction;

static int step_of(const extraction *job) {
    return job->source.request->options.step;
}

/* Below `start` if the frame completes none. */
static int pair_of(const extraction *job, const cli_item *item) {
    return job->start + item->number - step_of(job);
}

static float max_length(const extraction *job) {
    const float given = job->source.request->max_length;
    const double diagonal = hypot(job->shape.width, job->shape.height);
    return given > 0 ? given : (float)ceil(SCALE_OF_DIAGONAL * diagonal);
}

static pxp_status decode(void *shared, cli_item *item, pxp_error *error) {
    extraction *job = shared;
    if (cli_interruption())
        return CLI_FAIL(error, PXP_ERROR_FILE, "interrupted");
    return cli_source_read(&job->source, job->start + item->number, &job->slots[item->slot].frame,
                           &item->ended, error);
}

static pxp_status check_frame(const extraction *job, const pxp_image *frame, int number,
                              pxp_error *error) {
    const char *path = cli_source_file(&job->source, number);
    if (frame->width != job->shape.width || frame->height != job->shape.height)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the sizes differ: \"%s\" is %dx%d but the frames before it are %dx%d",
                        path, frame->width, frame->height, job->shape.width, job->shape.height);
    if (frame->type != job->shape.type)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the depths differ: \"%s\" has %zu bits but the frames before it have %zu",
                        path, CHAR_BIT * pxp_type_size(frame->type),
                        CHAR_BIT * pxp_type_size(job->shape.type));
    return PXP_OK;
}

static pxp_status estimate(void *shared, cli_item *item, pxp_error *error) {
    extraction *job = shared;
    slot *own = &job->slots[item->slot];
    const pxp_image *frame = &own->frame.image;
    if (item->number == 0)
        job->shape = *frame;
    CLI_TRY(check_frame(job, frame, job->start + item->number, error));
    const bool completes = pair_of(job, item) >= job->start;
    pxp_flow_results results;
    if (completes)
        CLI_TRY(cli_maps_prepare(&own->maps, job->source.request, frame, &results, error));
    const pxp_status status =
        pxp_flow_push(job->extractor->estimator, frame, NULL, completes ? &results : NULL, error);
    if (status == PXP_OK)
        return PXP_OK;
    return CLI_FAIL(error, status, "cannot match \"%s\": %s", job->source.clip->path,
                    error->message);
}

static pxp_status note_writing(extraction *job, pxp_status status) {
    if (status == PXP_ERROR_FILE)
        job->write_failed = true;
    return status;
}

static pxp_status write_files(void *shared, cli_item *item, pxp_error *error) {
    extraction *job = shared;
    slot *own = &job->slots[item->slot];
    const int pair = pair_of(job, item);
    if (pair >= job->start)
        CLI_TRY(cli_maps_draw(&own->maps, job->source.request, max_length(job), error));
    if (pair < job->first_new)
        return PXP_OK;
    return note_writing(job, cli_store_pair(&job->store, pair, &own->maps, &own->clipped, error));
}

static pxp_status append(void *shared, cli_item *item, pxp_error *error) {
    extraction *job = shared;
    const slot *own = &job->slots[item->slot];
    const int pair = pair_of(job, item), ring = step_of(job) + 1;
    job->seconds[item->number % ring] = own->frame.seconds;
    if (pair < job->start)
        return PXP_OK;
    CLI_TRY(note_writing(job, cli_store_append(&job->store, &own->maps, error)));
    const cli_record record = {{job->seconds[(item->number + 1) % ring], own->frame.seconds},
                               *(const float *)own->maps.match.data,
                               own->clipped};
    if (pair >= job->first_new)
        CLI_TRY(note_writing(job, cli_manifest_add(&job->manifest, &record, error)));
    job->computed++;
    cli_progress_add(job->extractor->progress);
    return PXP_OK;
}

static pxp_status run_stages(extraction *job, double seconds[CLI_STAGES], pxp_error *error) {
    const cli_extractor *extractor = job->extractor;
    cli_stage stages[] = {[CLI_DECODE] = {decode, job->source.video ? 1 : extractor->threads, 0},
                          [CLI_ESTIMATE] = {estimate, 1, 0},
                          [CLI_WRITE] = {write_files, extractor->threads, 0},
                          [CLI_APPEND] = {append, 1, 0}};
    job->seconds = calloc((size_t)step_of(job) + 1, sizeof *job->seconds);
    if (!job->seconds)
        return CLI_FAIL_MEMORY(error);
    pxp_flow_reset(extractor->estimator);
    const pxp_status status = cli_run_pipeline(stages, CLI_STAGES, extractor->slots, job, error);
    for (int i = 0; i < CLI_STAGES; i++)
        seconds[i] = stages[i].seconds;
    return status;
}

static pxp_status extract(extraction *job, const cli_clip *clip, double seconds[CLI_STAGES],
                          pxp_error *error) {
    const cli_request *request = job->extractor->request;
    job->store = (cli_store){.request = request, .folder = clip->folder};
    CLI_TRY(cli_source_open(&job->source, clip, request, error));
    CLI_TRY(cli_manifest_open(&job->manifest, &job->source, &job->store, error));
    if (job->manifest.folder.state == CLI_FINISHED)
        return PXP_OK;
    job->first_new = request->first_frame + job->manifest.totals.pairs;
    job->start = cli_resumes_midway(request) ? job->first_new : request->first_frame;
    CLI_TRY(cli_source_start(&job->source, job->start, error));
    pxp_video_info info = {0};
    if (clip->is_video && cli_has_layout(request, CLI_VIDEO))
        CLI_TRY(cli_source_probe(&job->source, &info, error));
    job->store.rate = info.rate > 0 ? info.rate : USUAL_RATE;
    CLI_TRY(run_stages(job, seconds, error));
    if (job->manifest.totals.pairs == 0)
        return CLI_FAIL(error, PXP_ERROR_FORMAT, "\"%s\" has fewer than %d frames%s, so no pair",
                        clip->path, step_of(job) + 1,
                        request->first_frame ? " in the range of --frames" : "");
    CLI_TRY(note_writing(job, cli_store_finish(&job->store, error)));
    return note_writing(job,
                        cli_manifest_finish(&job->manifest, &job->shape, max_length(job), error));
}

pxp_status cli_extract(const cli_extractor *extractor, const cli_clip *clip, cli_outcome *outcome,
                       pxp_error *error) {
    extraction job = {.extractor = extractor};
    *outcome = (cli_outcome){0};
    const pxp_status status = extract(&job, clip, outcome->seconds, error);
    outcome->totals = job.manifest.totals;
    outcome->computed = job.computed;
    outcome->write_failed = job.write_failed;
    for (int i = 0; i < extractor->slots; i++) {
        pxp_image_free(&job.slots[i].frame.image);
        cli_maps_free(&job.slots[i].maps);
    }
    free(job.seconds);
    cli_store_close(&job.store);
    cli_manifest_close(&job.manifest);
    cli_source_close(&job.source);
    return status;
}
