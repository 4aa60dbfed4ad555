/* The presets of optical flow on grey uint8 pairs, alone and in batches. */
#include "suites.h"
#include "timing.h"

#include <stdio.h>

enum {
    BUFFER_SETS = 4,
    PRESETS = 4
};

typedef struct flow_bench {
    pxp_flow *estimator;
    pxp_image first[BUFFER_SETS], second[BUFFER_SETS], flow[BUFFER_SETS];
} flow_bench;

static void call(void *state, int turn) {
    const flow_bench *bench = state;
    const int set = turn % BUFFER_SETS;
    REQUIRE(pxp_flow_compute(bench->estimator, &bench->first[set], &bench->second[set], NULL,
                             &bench->flow[set], &error));
}

/* A batch of copies of the green channel. */
static pxp_image place_grey(pxp_context *context, pxp_image frame, int count) {
    frame.data = (char *)frame.data + frame.channel_stride;
    frame.format = PXP_GRAY;
    frame.count = count;
    frame.image_stride = 0;
    return bench_place(context, frame);
}

static void time_presets(pxp_context *context, flow_bench *bench) {
    const pxp_image *size = bench->flow;
    for (int preset = 0; preset < PRESETS; preset++) {
        const char *name = pxp_flow_preset_names()[preset];
        pxp_flow_options options;
        REQUIRE(pxp_flow_preset(name, &options, &error));
        REQUIRE(pxp_flow_create(context, &options, &bench->estimator, &error));
        const bench_times times = bench_measure(context, call, bench);
        const double pixels = (double)size->width * size->height * size->count;
        printf("%5d x %4dx%-4d %-10s %9.3f %9.3f %9.0f %9.1f\n", size->count, size->width,
               size->height, name, times.median, times.first, 1e3 * size->count / times.median,
               (double)pxp_flow_workspace_bytes(bench->estimator) / pixels);
        pxp_flow_destroy(&bench->estimator);
    }
}

static void time_size(pxp_context *context, int width, int height, int count) {
    pxp_rendering scene = bench_scene(width, height);
    pxp_image output = scene.flow;
    output.data = NULL;
    output.count = count;
    flow_bench bench;
    for (int set = 0; set < BUFFER_SETS; set++) {
        bench.first[set] = place_grey(context, scene.first, count);
        bench.second[set] = place_grey(context, scene.second, count);
        bench.flow[set] = bench_place(context, output);
    }
    time_presets(context, &bench);
    for (int set = 0; set < BUFFER_SETS; set++) {
        pxp_image_free(&bench.first[set]);
        pxp_image_free(&bench.second[set]);
        pxp_image_free(&bench.flow[set]);
    }
    pxp_rendering_free(&scene);
}

void bench_flow(pxp_context *context) {
    printf("%-17s %-10s %9s %9s %9s %9s\n", "pairs", "preset", "ms", "first ms", "pairs/s",
           "bytes/px");
    time_size(context, 1024, 436, 1);
    time_size(context, 1920, 1080, 1);
    time_size(context, 1024, 436, bench_on_gpu(context) ? 64 : 2 * pxp_context_threads(context));
}
