/* test_load cpu|cuda [CALLS]: many threads at once, requests that are too large, and a long run. */
#include "robust/calls.h"
#include "support/test.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef TEST_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    THREADS = 8,
    MOST_SEEDS = 6,
    MEGABYTE = 1 << 20
};

static pxp_backend backend;
static long calls = 280;

static bool on_gpu(void) {
    return backend == PXP_BACKEND_CUDA;
}

/* Threads */

typedef struct caller {
    int index;
    pthread_t thread;
    pxp_error error;
    uint64_t digests[MOST_SEEDS * OPERATION_COUNT];
} caller;

/* On the GPU, images are in device and host memory in turns. */
static recipe numbered_recipe(int number) {
    const int seed = number / OPERATION_COUNT;
    return (recipe){.operation = &OPERATIONS[number % OPERATION_COUNT],
                    .seed = (uint64_t)seed,
                    .width = (on_gpu() ? 150 : 40) + 17 * seed,
                    .height = (on_gpu() ? 100 : 24) + 5 * seed,
                    .count = 1 + seed % 2,
                    .layout = on_gpu() && seed % 3 ? LAYOUT_DEVICE : LAYOUT_PACKED};
}

/* Each caller starts at another place in the same list of calls. */
static void make_calls(caller *self, const toolkit *kit) {
    const int count = (on_gpu() ? MOST_SEEDS : 2) * OPERATION_COUNT;
    for (int i = 0; i < count && self->error.status == PXP_OK; i++) {
        const int number = (i + 5 * self->index) % count;
        const outcome got = call_once(numbered_recipe(number), kit, &self->error);
        if (got.status == PXP_OK) /* some calls are rightly refused */
            self->error = (pxp_error){0};
        else if (self->error.status == PXP_OK)
            self->error = (pxp_error){got.status, "cannot fetch a result"};
        self->digests[number] = got.digest;
    }
}

static void make_calls_on_own_stream(caller *self, const toolkit *kit) {
#ifdef TEST_HAS_CUDA
    cudaStream_t stream;
    if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess)
        return;
    pxp_context_set_stream(kit->context, stream);
    make_calls(self, kit);
    pxp_context_set_stream(kit->context, NULL);
    (void)cudaStreamDestroy(stream);
#else
    (void)self, (void)kit;
#endif
}

static void *run_caller(void *argument) {
    caller *self = argument;
    toolkit kit = toolkit_choose(0);
    if (toolkit_open(&kit, backend, self->index ? 3 : 1, &self->error) == PXP_OK)
        (on_gpu() ? make_calls_on_own_stream : make_calls)(self, &kit);
    toolkit_close(&kit);
    return NULL;
}

static void test_threads_give_the_serial_bits(void **state) {
    (void)state;
    static caller serial, callers[THREADS];
    run_caller(&serial);
    assert_string_equal(serial.error.message, "");
    assert_int_not_equal(serial.digests[0], 0);
    for (int i = 0; i < THREADS; i++) {
        callers[i].index = i + 1;
        assert_int_equal(pthread_create(&callers[i].thread, NULL, run_caller, &callers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(callers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(callers[i].error.message, "");
        for (int number = 0; number < MOST_SEEDS * OPERATION_COUNT; number++)
            if (callers[i].digests[number] != serial.digests[number])
                fail_msg("thread %d differs in call %d, of %s", i, number,
                         numbered_recipe(number).operation->name);
    }
}

/* Memory */

typedef struct usage {
    double mapped, resident, heap, device; /* in megabytes */
} usage;

static usage measure(void) {
    char line[256] = "", *rest;
    FILE *file = fopen("/proc/self/statm", "re");
    assert_true(file && fgets(line, sizeof line, file));
    fclose(file);
    const double page = (double)getpagesize() / MEGABYTE;
    const struct mallinfo2 heap = mallinfo2();
    usage now = {.mapped = strtod(line, &rest) * page};
    now.resident = strtod(rest, NULL) * page;
    now.heap = (double)(heap.uordblks + heap.hblkhd) / MEGABYTE;
#ifdef TEST_HAS_CUDA
    size_t free_bytes = 0, all_bytes = 0;
    if (on_gpu())
        assert_int_equal(cudaMemGetInfo(&free_bytes, &all_bytes), cudaSuccess);
    now.device = (double)(all_bytes - free_bytes) / MEGABYTE;
#endif
    return now;
}

/* Sanitizers keep freed memory, and end the program when there is no more. */
static void skip_if_sanitized(void) {
#ifdef PXP_SANITIZED
    skip();
#endif
}

static pxp_image allocated(const toolkit *kit, pxp_image shape) {
    shape.memory = on_gpu() ? PXP_DEVICE : PXP_HOST;
    assert_ok(pxp_image_allocate(kit->context, &shape, &error));
    return shape;
}

/* The frames are one pixel, repeated to the largest size. With the options below, a pair needs over
 * 140 GiB. */
static void ask_too_much(const toolkit *kit) {
    const int width = PXP_MAX_SIDE, height = PXP_MAX_PIXELS / PXP_MAX_SIDE;
    const int grid = kit->flow_options.grid;
    pxp_image frame = allocated(kit, pxp_image_interleaved(NULL, PXP_UINT8, PXP_RGB, 1, 1));
    pxp_image map = allocated(
        kit, pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_GRAY, width / grid, height / grid));
    frame.width = width;
    frame.height = height;
    frame.pixel_stride = frame.row_stride = frame.image_stride = 0;
    pxp_image batch = frame;
    batch.count = PXP_MAX_COUNT;
    assert_refused(pxp_image_allocate(kit->context, &batch, &error), PXP_ERROR_MEMORY, "allocate");
    const pxp_flow_results results = {.forward.confidence = &map};
    assert_refused(pxp_flow_compute_maps(kit->flow, &frame, &frame, NULL, &results, &error),
                   PXP_ERROR_MEMORY, "allocate");
    pxp_image_free(&frame);
    pxp_image_free(&map);
}

static void test_too_large_a_request_is_survived(void **state) {
    (void)state;
    skip_if_sanitized();
    toolkit kit = toolkit_choose(0);
    pxp_flow_options *options = &kit.flow_options;
    options->grid = 8;
    options->dis.finest_level = 0;
    options->dis.stride = options->dis.coarse_stride = 1;
    options->dis.color = true;
    options->dis.refinement = PXP_REFINE_EVERY_LEVEL;
    assert_ok(toolkit_open(&kit, backend, 1, &error));
    caller before = {0}, after = {0};
    make_calls(&before, &kit);

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    const struct rlimit capped = {(rlim_t)(measure().mapped + 1024) * MEGABYTE, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, on_gpu() ? &usual : &capped), 0);
    ask_too_much(&kit);
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);

    make_calls(&after, &kit);
    assert_string_equal(after.error.message, "");
    assert_memory_equal(before.digests, after.digests, sizeof before.digests);
    toolkit_close(&kit);
}

enum {
    LEAST_SIDE = 40,
    MOST_SIDE = 100
};

/* Operations that take turns. */
typedef struct rota {
    call prepared[OPERATION_COUNT];
    int operations;
} rota;

static void run_at_random_sizes(rota *turns, const toolkit *kit, long count, uint64_t seed) {
    for (long i = 0; i < count; i++) {
        call *made = &turns->prepared[i % turns->operations];
        const int width = LEAST_SIDE + random_below(&seed, MOST_SIDE - LEAST_SIDE);
        call_crop(made, width, LEAST_SIDE + random_below(&seed, MOST_SIDE - LEAST_SIDE));
        assert_ok(made->recipe.operation->run(made, kit, &error));
    }
    assert_ok(pxp_context_synchronize(kit->context, &error));
}

/* The first calls are the largest. A tenth of the rest then fills the caches. */
static void assert_memory_stays_flat(toolkit kit, const operation *first, int operations,
                                     long count) {
    rota turns = {.operations = operations};
    assert_ok(toolkit_open(&kit, backend, 2, &error));
    for (int i = 0; i < operations; i++) {
        const call_layout layout = on_gpu() ? LAYOUT_DEVICE : LAYOUT_PACKED;
        call_prepare(&turns.prepared[i],
                     (recipe){&first[i], 1, MOST_SIDE, MOST_SIDE, 1, false, layout}, &kit);
        assert_ok(first[i].run(&turns.prepared[i], &kit, &error));
    }
    run_at_random_sizes(&turns, &kit, count / 10, 1);
    const usage early = measure();
    run_at_random_sizes(&turns, &kit, count - count / 10, 2);
    const usage late = measure();
    print_message("megabytes after %ld and %ld calls: heap %.3f, %.3f; resident %.1f, %.1f; "
                  "device %.1f, %.1f\n",
                  count / 10, count, early.heap, late.heap, early.resident, late.resident,
                  early.device, late.device);
    /* CUDA's driver has a heap of its own, in which cached graphs differ in size. */
    assert_true(late.heap - early.heap < (on_gpu() ? 2 : 0.004));
    assert_true(late.resident - early.resident < 8);
    assert_true(late.device - early.device <= 4);
    for (int i = 0; i < operations; i++)
        call_release(&turns.prepared[i]);
    toolkit_close(&kit);
}

static void test_memory_stays_flat(void **state) {
    (void)state;
    skip_if_sanitized();
    assert_memory_stays_flat(toolkit_choose(0), OPERATIONS, OPERATION_COUNT, calls);
}

/* Each new size opens a session of the engine, which takes as long as a hundred other calls. */
static void test_hardware_engine_memory_stays_flat(void **state) {
    (void)state;
    skip_if_sanitized();
    pxp_context *context = on_gpu() ? open_gpu() : open_cpu(1);
    hardware_engine_or_skip(context);
    pxp_context_destroy(&context);
    toolkit kit = toolkit_choose(0);
    kit.flow_options.engine = PXP_ENGINE_NVOF;
    assert_memory_stays_flat(kit, operation_named("flow"), 1, calls / 100);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_threads_give_the_serial_bits),
                                       cmocka_unit_test(test_too_large_a_request_is_survived),
                                       cmocka_unit_test(test_memory_stays_flat),
                                       cmocka_unit_test(test_hardware_engine_memory_stays_flat)};
    backend = argc > 1 && strcmp(argv[1], "cuda") == 0 ? PXP_BACKEND_CUDA : PXP_BACKEND_CPU;
    if (on_gpu() && !have_gpu())
        return EXIT_SKIPPED;
    if (on_gpu())
        calls = 10000;
    if (argc > 2)
        calls = strtol(argv[2], NULL, 10);
    setvbuf(stdout, NULL, _IOLBF, 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
