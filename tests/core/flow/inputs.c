/* A result depends on the pixels and the options, and on nothing else. Bad calls are refused. */
#include "core/flow/support.h"

#include <fenv.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

enum {
    WIDTH = 171,
    HEIGHT = 93
};

static pxp_image painted(pxp_type type, pxp_format format, int layout) {
    pxp_image frames = kept_image(type, format, WIDTH + 3, HEIGHT, 2);
    if (layout == 1) {
        frames = pxp_image_planar(frames.data, type, format, WIDTH + 3, HEIGHT);
        frames.count = 2;
    } else if (layout == 2) {
        frames.data = sample_at(&frames, 0, WIDTH, HEIGHT - 1, 0);
        frames.pixel_stride *= -1;
        frames.row_stride *= -1;
    }
    frames.width = WIDTH;
    for (int i = 0; i < 2; i++)
        paint(&frames, i, 1, 3.5 * i, -i);
    return frames;
}

static void every_type_format_and_layout_gives_the_same_bits(void **state) {
    (void)state;
    pxp_flow_options options = pxp_flow_defaults();
    const pxp_image plain = moving_frames(WIDTH, HEIGHT, 2, 3.5, -1);
    const pxp_image expected = flow_along(&options, &plain, NULL);
    options.value_range = (pxp_range){0, 255};
    for (pxp_type type = PXP_UINT8; type <= PXP_FLOAT32; type++)
        for (pxp_format format = PXP_GRAY; format <= PXP_BGRA; format++)
            for (int layout = 0; layout < 3; layout++) {
                const pxp_image frames = painted(type, format, layout);
                const pxp_image flow = flow_along(&options, &frames, NULL);
                assert_true(same_samples(&flow, &expected));
            }
}

static void bgr_is_rgb_reversed(void **state) {
    (void)state;
    pxp_image frames[2] = {kept_image(PXP_UINT8, PXP_RGB, WIDTH, HEIGHT, 2),
                           kept_image(PXP_UINT8, PXP_BGRA, WIDTH, HEIGHT, 2)};
    for (int i = 0; i < 6; i++)
        EACH_PIXEL(frames[0]) {
            const int item = i / 3, c = i % 3;
            set_sample(&frames[0], item, x, y, c, 255 * texture(c, x - 2.5 * item, y));
            set_sample(&frames[1], item, x, y, 2 - c, get_sample(&frames[0], item, x, y, c));
        }
    pxp_flow_options options = pxp_flow_defaults();
    for (int color = 0; color < 2; color++) {
        options.dis.color = color;
        const pxp_image rgb = flow_along(&options, &frames[0], NULL),
                        bgr = flow_along(&options, &frames[1], NULL);
        assert_true(same_samples(&rgb, &bgr));
    }
}

static void any_range_of_values_works_despite_hot_pixels(void **state) {
    (void)state;
    static const struct {
        pxp_type type;
        double black, white, hot;
    } CASES[] = {{PXP_UINT16, 0, 4095, 65535},
                 {PXP_UINT16, 29000, 29200, 0},
                 {PXP_FLOAT32, 0, 1, NAN},
                 {PXP_FLOAT32, -1, 1, 1e30},
                 {PXP_FLOAT32, 0, 1e-6, INFINITY}};
    const pxp_flow_options options = pxp_flow_defaults();
    uint64_t random = 0;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const pxp_image frames = kept_image(CASES[i].type, PXP_GRAY, 320, 200, 2);
        for (int item = 0; item < 2; item++)
            EACH_PIXEL(frames) {
                const double value = CASES[i].black + (CASES[i].white - CASES[i].black) *
                                                          texture(1, x - 4 * item, y);
                set_sample(&frames, item, x, y, 0,
                           random_below(&random, 2000) ? value : CASES[i].hot);
            }
        const pxp_image flow = flow_along(&options, &frames, NULL);
        assert_between(share_near(&flow, 4, 0, 0.5), 0.95, 1);
    }
}

static void batches_threads_and_earlier_calls_change_nothing(void **state) {
    (void)state;
    const pxp_flow_options options = preset("best");
    const pxp_image frames = moving_frames(WIDTH, HEIGHT, 6, 7.5, 2),
                    small = moving_frames(40, 40, 1, 0, 0);
    const pxp_image batch = flow_along(&options, &frames, NULL);
    const pxp_image flow = kept_image(PXP_FLOAT32, PXP_XY, WIDTH, HEIGHT, 1),
                    other = constant_flow(40, 40, 9, 9);
    pxp_context *one_thread = open_cpu(1);
    pxp_flow *estimators[2] = {kept_estimator(&options)};
    assert_ok(pxp_flow_create(one_thread, &options, &estimators[1], &error));
    for (int i = 0; i < 2 * batch.count; i++) {
        const pxp_image first = part_of(&frames, i / 2, 1), second = part_of(&frames, i / 2 + 1, 1),
                        expected = part_of(&batch, i / 2, 1);
        assert_ok(pxp_flow_compute(estimators[i % 2], &small, &small, &other, &other, &error));
        assert_ok(pxp_flow_compute(estimators[i % 2], &first, &second, NULL, &flow, &error));
        assert_true(same_samples(&flow, &expected));
    }
    pxp_flow_destroy(&estimators[1]);
    pxp_context_destroy(&one_thread);
}

static void the_callers_rounding_changes_nothing(void **state) {
    (void)state;
    const pxp_flow_options options = pxp_flow_defaults();
    const pxp_image frames = moving_frames(WIDTH, HEIGHT, 2, 3.5, -1);
    const pxp_image expected = flow_along(&options, &frames, NULL);
    assert_int_equal(fesetround(FE_UPWARD), 0);
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
    const pxp_image flow = flow_along(&options, &frames, NULL);
    const int rounding = fegetround();
    assert_int_equal(fesetenv(FE_DFL_ENV), 0);
    assert_int_equal(rounding, FE_UPWARD);
    assert_true(same_samples(&flow, &expected));
}

static void a_forked_child_keeps_working(void **state) {
    (void)state;
    if (on_gpu)
        skip(); /* CUDA does not survive a fork */
    const pxp_flow_options options = pxp_flow_defaults();
    const pxp_image frames = moving_frames(320, 200, 2, 3.5, -1);
    const pxp_image expected = flow_along(&options, &frames, NULL);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        const pxp_image flow = flow_along(&options, &frames, NULL);
        _exit(!same_samples(&flow, &expected));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void timings_name_every_stage_and_level(void **state) {
    (void)state;
    const pxp_image frame = moving_frames(320, 200, 1, 0, 0), flow = constant_flow(320, 200, 0, 0);
    pxp_flow *estimator = kept_estimator(NULL);
    pxp_flow_set_timing(estimator, true);
    assert_ok(pxp_flow_compute(estimator, &frame, &frame, NULL, &flow, &error));
    const pxp_timing *timings;
    const int count = pxp_flow_timings(estimator, &timings);
    int searched_levels = 0;
    for (int i = 0; i < count; i++)
        searched_levels |= strcmp(timings[i].stage, "search") ? 0 : 1 << timings[i].level;
    assert_int_equal(searched_levels, 2 + 4 + 8);
    assert_string_equal(timings[0].stage, "pyramid");
    assert_string_equal(timings[count - 1].stage, "output");
    pxp_flow_set_timing(estimator, false);
    assert_ok(pxp_flow_compute(estimator, &frame, &frame, NULL, &flow, &error));
    assert_int_equal(pxp_flow_timings(estimator, &timings), 0);
}

static void bad_images_are_refused(void **state) {
    (void)state;
    pxp_flow *estimator = kept_estimator(NULL);
    const pxp_image frame = moving_frames(40, 30, 1, 0, 0), flow = constant_flow(40, 30, 7, 7);
    pxp_image narrow = frame, deep = kept_image(PXP_UINT16, PXP_GRAY, 40, 30, 1), huge = frame,
              overlapping = flow, short_flow = flow;
    narrow.width = 39;
    huge.width = PXP_MAX_SIDE + 1;
    overlapping.row_stride = 0;
    short_flow.height = 29;
    const struct {
        const pxp_image *first, *second, *hint, *flow;
        const char *cause;
    } cases[] = {{&frame, &narrow, NULL, &flow, "39x30"},
                 {&frame, &deep, NULL, &flow, "uint16"},
                 {&huge, &huge, NULL, &flow, "limit"},
                 {&flow, &flow, NULL, &flow, "two channels"},
                 {&frame, NULL, NULL, &flow, "second frame is NULL"},
                 {&frame, &frame, NULL, NULL, "flow is NULL"},
                 {&frame, &frame, NULL, &frame, "flow must be float32"},
                 {&frame, &frame, NULL, &overlapping, "overlap"},
                 {&frame, &frame, &short_flow, &flow, "hint is 40x29"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(pxp_flow_compute(estimator, cases[i].first, cases[i].second, cases[i].hint,
                                        cases[i].flow, &error),
                       PXP_ERROR_ARGUMENT, cases[i].cause);
    assert_between(share_near(&flow, 7, 7, 0), 1, 1);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    static const char *const CASES[][3] = {
        {"patch_size", "10", "8, 12 or 16"},     {"stride", "9", "patch_size"},
        {"coarsest_level", "0", "finest_level"}, {"grid", "3", "1, 2, 4 or 8"},
        {"hint_grid", "6", "hint_grid"},         {"nvof_grid", "3", "1, 2 or 4"}};
    pxp_flow *estimator = NULL;
    pxp_flow_options options;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        options = pxp_flow_defaults();
        assert_ok(
            pxp_settings_set(pxp_flow_settings(), &options, CASES[i][0], CASES[i][1], &error));
        assert_refused(pxp_flow_create(context, &options, &estimator, &error), PXP_ERROR_ARGUMENT,
                       CASES[i][2]);
        assert_null(estimator);
    }
    assert_refused(pxp_flow_preset("quick", &options, &error), PXP_ERROR_ARGUMENT, "balanced");
}

int run_input_tests(void) {
    const struct CMUnitTest inputs[] = {
        FLOW_TEST(every_type_format_and_layout_gives_the_same_bits),
        FLOW_TEST(bgr_is_rgb_reversed),
        FLOW_TEST(any_range_of_values_works_despite_hot_pixels),
        FLOW_TEST(batches_threads_and_earlier_calls_change_nothing),
        FLOW_TEST(the_callers_rounding_changes_nothing),
        FLOW_TEST(a_forked_child_keeps_working),
        FLOW_TEST(timings_name_every_stage_and_level),
        FLOW_TEST(bad_images_are_refused),
        FLOW_TEST(bad_options_are_refused),
    };
    return cmocka_run_group_tests(inputs, NULL, NULL);
}
