/* test_faults [cuda]: each allocation, thread creation and call of CUDA in every operation fails in
 * turn. The error is clean, the same objects then give the right result, and nothing is left. */
#include "robust/calls.h"
#include "robust/failures.h"
#include "support/test.h"

#include <string.h>

#ifdef TEST_WRAPS_CUDA
#include <cuda_runtime_api.h>
#endif

static pxp_backend backend;

static void assert_out_of_memory(pxp_status status, const pxp_error *error) {
    assert_int_equal(status, PXP_ERROR_MEMORY);
    assert_int_equal(error->status, PXP_ERROR_MEMORY);
    assert_true(strlen(error->message) > 0);
}

static toolkit with_engine(pxp_flow_engine engine) {
    toolkit kit = toolkit_choose(0);
    kit.flow_options.engine = engine;
    return kit;
}

static void open_failing_in_turn(pxp_flow_engine engine) {
    toolkit first = with_engine(engine); /* starts the driver, whose own requests must not fail */
    assert_ok(toolkit_open(&first, backend, 2, &error));
    toolkit_close(&first);
    int request = 0;
    for (bool failed = true; failed; request++) {
        toolkit kit = with_engine(engine);
        pxp_error error = {0};
        fail_after(request);
        const pxp_status status = toolkit_open(&kit, backend, 2, &error);
        failed = stop_failing();
        if (failed)
            assert_out_of_memory(status, &error);
        toolkit_close(&kit);
        assert_int_equal(cuda_objects, 0);
    }
    assert_true(request > 5);
}

static void test_opening(void **state) {
    (void)state;
    open_failing_in_turn(PXP_ENGINE_DIS);
}

/* Returns whether the call made that many requests. */
static bool survives(recipe wanted, pxp_flow_engine engine, int request, uint64_t *digest) {
    toolkit kit = with_engine(engine);
    assert_ok(toolkit_open(&kit, backend, 3, &error));
    pxp_flow_set_timing(kit.flow, wanted.count == 1);
    pxp_stereo_set_timing(kit.stereo, wanted.count == 1);
    call made;
    call_prepare(&made, wanted, &kit);
    pxp_error cause = {0};
    fail_after(request);
    const pxp_status status = wanted.operation->run(&made, &kit, &cause);
    const bool failed = stop_failing();
    if (failed) {
        assert_out_of_memory(status, &cause);
        assert_ok(wanted.operation->run(&made, &kit, &error));
    } else {
        assert_int_equal(status, PXP_OK);
    }
    *digest = call_results(&made).digest;
    call_release(&made);
    toolkit_close(&kit);
    assert_int_equal(cuda_objects, 0);
    return failed;
}

/* Returns how many requests the call makes. */
static int call_failing_in_turn(recipe wanted, pxp_flow_engine engine) {
    uint64_t expected, got;
    survives(wanted, engine, -1, &expected);
    int request = 0;
    for (; survives(wanted, engine, request, &got); request++)
        assert_int_equal(got, expected);
    assert_true(request > 0);
    return request;
}

/* One image is timed, and a batch gets threads. */
static void test_operation(void **state) {
    for (int count = 1; count <= 3; count += 2)
        call_failing_in_turn(
            (recipe){*state, (uint64_t)count, .width = 33, .height = 18, .count = count},
            PXP_ENGINE_DIS);
}

#ifdef TEST_WRAPS_CUDA
/* A large result comes back in pieces, through a pinned buffer and threads. */
static void test_large_result(void **state) {
    (void)state;
    recipe wanted = {operation_named("depth_to_flow"), .width = 33, .height = 18, .count = 1};
    const int requests_if_small = call_failing_in_turn(wanted, PXP_ENGINE_DIS);
    wanted.width = wanted.height = 640;
    assert_true(call_failing_in_turn(wanted, PXP_ENGINE_DIS) > requests_if_small);
}

/* Flow as the work of the caller's own graph, which the default stream then waits for. The calls of
 * CUDA that are made here do not fail. */
static pxp_status run_captured_flow(const call *made, const toolkit *kit, pxp_error *error) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int left = suspend_failing();
    assert_int_equal(cudaStreamCreate(&stream), cudaSuccess);
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    pxp_context_set_stream(kit->context, stream);
    resume_failing(left);
    pxp_status status = operation_named("flow")->run(made, kit, error);

    left = suspend_failing();
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    assert_int_equal(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
    if (status == PXP_OK)
        assert_int_equal(cudaGraphLaunch(executable, stream), cudaSuccess);
    resume_failing(left);
    if (status == PXP_OK)
        status = pxp_context_hand_over(kit->context, NULL, error);

    left = suspend_failing();
    pxp_context_set_stream(kit->context, NULL);
    assert_int_equal(cudaStreamDestroy(stream), cudaSuccess);
    resume_failing(left);
    assert_int_equal(cudaGraphExecDestroy(executable), cudaSuccess);
    assert_int_equal(cudaGraphDestroy(graph), cudaSuccess);
    return status;
}

static void test_captured_call(void **state) {
    (void)state;
    operation captured = *operation_named("flow");
    captured.run = run_captured_flow;
    call_failing_in_turn(
        (recipe){&captured, 1, .width = 33, .height = 18, .count = 2, .layout = LAYOUT_DEVICE},
        PXP_ENGINE_DIS);
}

/* An idle session stays open and uncounted, as closing the last one is slow. Seed 1 gives hints,
 * which have buffers of their own. */
static void test_hardware_engine(void **state) {
    (void)state;
    pxp_context *gpu = open_gpu();
    hardware_engine_or_skip(gpu);
    pxp_context_destroy(&gpu);
    toolkit idle = with_engine(PXP_ENGINE_NVOF);
    assert_ok(toolkit_open(&idle, backend, 1, &error));
    cuda_objects--;
    open_failing_in_turn(PXP_ENGINE_NVOF);
    const recipe wanted = {operation_named("flow"), 1, .width = 160, .height = 128, .count = 1};
    call_failing_in_turn(wanted, PXP_ENGINE_NVOF);
    cuda_objects++;
    toolkit_close(&idle);
}
#endif

/* Returns how many fail. */
static int run_tests_of_cuda_alone(void) {
#ifdef TEST_WRAPS_CUDA
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_large_result),
                                       cmocka_unit_test(test_captured_call),
                                       cmocka_unit_test(test_hardware_engine)};
    if (backend == PXP_BACKEND_CUDA)
        return cmocka_run_group_tests(tests, NULL, NULL);
#endif
    return 0;
}

static bool can_fail_cuda(void) {
#ifdef TEST_WRAPS_CUDA
    return have_gpu();
#else
    print_message("skipped: needs a GPU, and a build with CUDA 13\n");
    return false;
#endif
}

int main(int argc, char **argv) {
    backend = argc > 1 && strcmp(argv[1], "cuda") == 0 ? PXP_BACKEND_CUDA : PXP_BACKEND_CPU;
    if (backend == PXP_BACKEND_CUDA && !can_fail_cuda())
        return EXIT_SKIPPED;
    struct CMUnitTest tests[OPERATION_COUNT + 1] = {cmocka_unit_test(test_opening)};
    for (int i = 0; i < OPERATION_COUNT; i++)
        tests[i + 1] = (struct CMUnitTest){OPERATIONS[i].name, test_operation,
                                           .initial_state = (void *)&OPERATIONS[i]};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return failed + run_tests_of_cuda_alone();
}
