/* Times pixelpair flow on a clip, as a whole process, beside each of its stages alone:
 *
 *     pixelpair_bench_video cpu|cuda THREADS VIDEO|FOLDER PRESET flo|png|denseflow
 *
 * FOLDER holds nothing but frames. Each stage gets THREADS, as it does in the command, so the
 * machine should have three times as many cores. Files go to a new folder in TMPDIR. All the frames
 * are held in memory, because the time of flow and of compression depends on what they show. */
#include "timing.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FLOWS = 24, /* kept from evenly spaced pairs, to be written again and again */
    BOUND = 32,
    PATH_SIZE = 2 * PATH_MAX
};

typedef struct video_bench {
    char *device, *threads, *input, *preset, *format;
    char program[PATH_SIZE], scratch[PATH_MAX];
    glob_t files; /* none for a video */
    int frames;
    pxp_image *kept; /* the frames; NULL while decoding is timed */
    pxp_image flows[FLOWS];
    _Atomic int next;
} video_bench;

static int thread_count(const video_bench *bench) {
    return (int)fmin(fmax(strtod(bench->threads, NULL), 1), PXP_MAX_THREADS);
}

static double time_threads(video_bench *bench, int count, void *(*work)(void *)) {
    pthread_t threads[PXP_MAX_THREADS];
    const double start = bench_milliseconds();
    bench->next = 0;
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, bench) != 0)
            bench_fail("cannot start a thread");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return bench_milliseconds() - start;
}

static void keep(video_bench *bench, int number, pxp_image *image) {
    if (!bench->kept)
        return;
    bench->kept[number] = *image;
    *image = (pxp_image){0};
}

static void *decode_video(void *argument) {
    video_bench *bench = argument;
    pxp_video_reader *reader;
    pxp_video_frame frame = {0};
    REQUIRE(pxp_video_open(bench->input, NULL, &reader, &error));
    for (bool ended = false; !ended;) {
        REQUIRE(pxp_video_read(reader, &frame, &ended, &error));
        if (!ended)
            keep(bench, bench->next++, &frame.image);
    }
    bench->frames = bench->next;
    pxp_image_free(&frame.image);
    pxp_video_close(&reader);
    return NULL;
}

static void *decode_files(void *argument) {
    video_bench *bench = argument;
    for (int i; (i = bench->next++) < bench->frames;) {
        pxp_image image;
        REQUIRE(pxp_read(bench->files.gl_pathv[i], PXP_CONTENT_IMAGE, &image, &error));
        keep(bench, i, &image);
        pxp_image_free(&image);
    }
    return NULL;
}

/* From and to host memory. Like the command, it pays for starting the device. */
static void *estimate(void *argument) {
    video_bench *bench = argument;
    char device[PATH_MAX];
    snprintf(device, sizeof device, strcmp(bench->device, "cpu") == 0 ? "%s:%s" : "%s",
             bench->device, bench->threads);
    pxp_context *context = bench_open(device);
    pxp_flow_options options;
    pxp_flow *estimator;
    REQUIRE(pxp_flow_preset(bench->preset, &options, &error));
    REQUIRE(pxp_flow_create(context, &options, &estimator, &error));
    float score;
    const pxp_image match = pxp_image_interleaved(&score, PXP_FLOAT32, PXP_GRAY, 1, 1);
    for (int i = 0; i < bench->frames; i++) {
        const pxp_flow_results results = {.forward.flow = &bench->flows[i * FLOWS / bench->frames],
                                          .match = &match};
        REQUIRE(pxp_flow_push(estimator, &bench->kept[i], NULL, i ? &results : NULL, &error));
    }
    pxp_flow_destroy(&estimator);
    pxp_context_destroy(&context);
    return NULL;
}

static void *write_flows(void *argument) {
    video_bench *bench = argument;
    const bool bounded = strcmp(bench->format, "denseflow") == 0;
    for (int i; (i = bench->next++) < bench->frames - 1;) {
        pxp_image images[2] = {bench->flows[i % FLOWS]};
        size_t clipped;
        if (bounded)
            REQUIRE(pxp_flow_bounded(&bench->flows[i % FLOWS], BOUND, images, &clipped, &error));
        for (int plane = 0; plane <= bounded; plane++) {
            char path[PATH_SIZE];
            snprintf(path, sizeof path, "%s/%d-%d.%s", bench->scratch, i, plane,
                     bounded ? "jpg" : bench->format);
            REQUIRE(pxp_write(path, &images[plane], NULL, &error));
            if (bounded)
                pxp_image_free(&images[plane]);
        }
    }
    return NULL;
}

static void *run_command(void *argument) {
    video_bench *bench = argument;
    char *const words[] = {bench->program, "flow",        "--output",  bench->scratch,
                           "--device",     bench->device, "--threads", bench->threads,
                           "--preset",     bench->preset, "--format",  bench->format,
                           "--",           bench->input,  NULL};
    posix_spawn_file_actions_t quiet;
    pid_t child;
    int outcome;
    if (posix_spawn_file_actions_init(&quiet) ||
        posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn(&child, *words, &quiet, NULL, words, environ) ||
        waitpid(child, &outcome, 0) < 0 || outcome != 0)
        bench_fail("pixelpair, which must be beside this program, failed");
    posix_spawn_file_actions_destroy(&quiet);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static double time_writing(video_bench *bench, int threads, void *(*work)(void *)) {
    snprintf(bench->scratch, PATH_MAX, "%s/pixelpair-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    if (!mkdtemp(bench->scratch))
        bench_fail("cannot make a folder in TMPDIR");
    const double milliseconds = time_threads(bench, threads, work);
    nftw(bench->scratch, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    return milliseconds;
}

int main(int argc, char **argv) {
    if (argc != 6)
        bench_fail("usage: pixelpair_bench_video cpu|cuda THREADS VIDEO|FOLDER PRESET FORMAT");
    static video_bench bench;
    bench = (video_bench){argv[1], argv[2], argv[3], argv[4], .format = argv[5]};
    char pattern[PATH_SIZE];
    snprintf(bench.program, PATH_SIZE, "%s/pixelpair", dirname(argv[0]));
    snprintf(pattern, sizeof pattern, "%s/*", bench.input);
    bench.frames = glob(pattern, 0, NULL, &bench.files) == 0 ? (int)bench.files.gl_pathc : 0;
    const int threads = thread_count(&bench);
    void *(*const decoder)(void *) = bench.frames ? decode_files : decode_video;
    const int decoders = bench.frames ? threads : 1;
    const double decode = time_threads(&bench, decoders, decoder);
    if (bench.frames <= FLOWS)
        bench_fail("the clip is too short");
    bench.kept = calloc((size_t)bench.frames, sizeof *bench.kept);
    if (!bench.kept)
        bench_fail("out of memory");
    time_threads(&bench, decoders, decoder);
    for (int i = 0; i < FLOWS; i++) {
        bench.flows[i] =
            pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_XY, bench.kept->width, bench.kept->height);
        REQUIRE(pxp_image_allocate(NULL, &bench.flows[i], &error));
    }
    const double flow = time_threads(&bench, 1, estimate);
    const double write = time_writing(&bench, threads, write_flows);
    const double command = time_writing(&bench, 1, run_command);
    const double pairs = 1e3 * (bench.frames - 1);
    printf("%d frames of %dx%d, pairs a second: decode %.0f, flow %.0f, write %.0f, command %.0f, "
           "which is %.0f%% of the slowest\n",
           bench.frames, bench.kept->width, bench.kept->height, pairs / decode, pairs / flow,
           pairs / write, pairs / command, 100 * fmax(decode, fmax(flow, write)) / command);
    return 0;
}
