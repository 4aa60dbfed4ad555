/* Sequences give what their pairs give alone, however the frames arrive. */
#include "core/flow/support.h"

enum {
    WIDTH = 83,
    HEIGHT = 47,
    FRAMES = 14
};

static void push(pxp_flow *estimator, const pxp_image *frames, const pxp_image *flows, int *pairs) {
    const pxp_image flow = part_of(flows, *pairs, pxp_flow_pairs_after(estimator, frames->count));
    const pxp_flow_results results = {.forward.flow = &flow};
    assert_ok(pxp_flow_push(estimator, frames, NULL, flow.count ? &results : NULL, &error));
    *pairs += flow.count;
}

static pxp_image push_all(const pxp_flow_options *options, const pxp_image *frames) {
    const pxp_image flows = kept_image(PXP_FLOAT32, PXP_XY, frames->width, frames->height,
                                       frames->count - options->step);
    int pairs = 0;
    push(kept_estimator(options), frames, &flows, &pairs);
    return flows;
}

/* Pushes runs of random length, each from the grey or the colour copy of the frames. */
static void compare_with_pairs(pxp_flow *estimator, const pxp_flow_options *options,
                               const pxp_image copies[2], uint64_t *random) {
    const pxp_image flows = kept_image(PXP_FLOAT32, PXP_XY, WIDTH, HEIGHT, FRAMES - options->step);
    pxp_image pushed[FRAMES];
    int pairs = 0;
    for (int done = 0; done < FRAMES;) {
        const int wanted = random_below(random, 3 + done),
                  length = wanted < FRAMES - done ? wanted : FRAMES - done;
        const pxp_image run = part_of(&copies[random_below(random, 2)], done, length);
        push(estimator, &run, &flows, &pairs);
        for (int i = 0; i < length; i++)
            pushed[done++] = part_of(&run, i, 1);
    }
    assert_int_equal(pairs, flows.count);
    for (int i = 0; i < pairs; i++) {
        const pxp_image alone = flow_between(options, &pushed[i], &pushed[i + options->step], NULL),
                        flow = part_of(&flows, i, 1);
        assert_true(same_samples(&flow, &alone));
    }
}

static void pushes_of_any_length_equal_separate_pairs(void **state) {
    (void)state;
    uint64_t random = 0;
    for (pxp_type type = PXP_UINT8; type <= PXP_FLOAT32; type++) {
        const pxp_image copies[2] = {kept_image(type, PXP_GRAY, WIDTH, HEIGHT, FRAMES),
                                     kept_image(type, PXP_BGRA, WIDTH, HEIGHT, FRAMES)};
        for (int i = 0; i < FRAMES; i++) {
            paint(&copies[0], i, 1, 1.5 * i, 0);
            paint(&copies[1], i, 1, 1.5 * i, 0);
            EACH_PIXEL(copies[1]) {
                set_sample(&copies[1], i, x, y, 0, 255 * texture(2, x - 1.5 * i, y));
            }
        }
        pxp_flow_options options = pxp_flow_defaults();
        for (options.step = 1; options.step <= 5; options.step += 2) {
            pxp_flow *estimator = kept_estimator(&options);
            for (int round = 0; round < 4; round++) {
                compare_with_pairs(estimator, &options, copies, &random);
                pxp_flow_reset(estimator);
            }
        }
    }
}

static void sequences_of_different_sizes_share_a_call(void **state) {
    (void)state;
    pxp_flow_options options = pxp_flow_defaults();
    options.temporal_hints = true;
    const pxp_image frames[] = {moving_frames(WIDTH, HEIGHT, 4, 2, 1),
                                moving_frames(30, 70, 1, 0, 0), moving_frames(120, 64, 3, -3, 0)};
    pxp_image flows[3];
    pxp_flow_sequence sequences[3];
    for (int i = 0; i < 3; i++) {
        flows[i] =
            kept_image(PXP_FLOAT32, PXP_XY, frames[i].width, frames[i].height, frames[i].count - 1);
        sequences[i] = (pxp_flow_sequence){.frames = &frames[i], .results.forward.flow = &flows[i]};
    }
    pxp_flow *estimator = kept_estimator(&options);
    flows[2].count = 1;
    assert_refused(pxp_flow_sequences(estimator, sequences, 3, &error), PXP_ERROR_ARGUMENT,
                   "2 pairs");
    assert_between(share_near(&flows[0], 0, 0, 1e9), 0, 0);
    flows[2].count = 2;
    assert_ok(pxp_flow_sequences(estimator, sequences, 3, &error));
    for (int i = 0; i < 3; i += 2) {
        const pxp_image alone = push_all(&options, &frames[i]);
        assert_true(same_samples(&flows[i], &alone));
    }
}

static void a_refused_frame_leaves_the_sequence_as_it_was(void **state) {
    (void)state;
    const pxp_flow_options options = pxp_flow_defaults();
    const pxp_image frames = moving_frames(WIDTH, HEIGHT, 2, 2, 1),
                    other = moving_frames(30, 70, 1, 0, 0);
    const pxp_image first = part_of(&frames, 0, 1), second = part_of(&frames, 1, 1);
    const pxp_image flow = constant_flow(WIDTH, HEIGHT, 0, 0),
                    expected = flow_along(&options, &frames, NULL);
    pxp_flow *estimator = kept_estimator(&options);
    int pairs = 0;
    push(estimator, &first, &flow, &pairs);
    assert_refused(pxp_flow_push(estimator, &other, NULL, NULL, &error), PXP_ERROR_ARGUMENT,
                   "reset");
    assert_refused(pxp_flow_push(estimator, &second, NULL, NULL, &error), PXP_ERROR_ARGUMENT,
                   "flow is NULL");
    assert_ok(pxp_flow_compute(estimator, &second, &second, NULL, &flow, &error));
    push(estimator, &second, &flow, &pairs);
    assert_true(same_samples(&flow, &expected));
}

static void temporal_hints_keep_up_with_a_quickening_pan(void **state) {
    (void)state;
    const pxp_image frames = kept_image(PXP_UINT8, PXP_GRAY, 400, 120, 13);
    for (int i = 0; i < frames.count; i++)
        paint(&frames, i, 1, 4 * i * (i + 1), 0);
    pxp_flow_options options = preset("fast");
    options.dis.coarsest_level = 3;
    for (int hinted = 0; hinted < 2; hinted++) {
        options.temporal_hints = hinted;
        const pxp_image flows = push_all(&options, &frames);
        pxp_image last = part_of(&flows, 11, 1);
        last.width -= 96;
        assert_between(share_near(&last, 96, 0, 1), hinted ? 0.9 : 0, hinted ? 1 : 0.5);
    }
}

static void temporal_hints_end_at_a_scene_cut(void **state) {
    (void)state;
    const pxp_image frames = moving_frames(320, 200, 6, 9, 0);
    for (int i = 3; i < 6; i++)
        paint(&frames, i, 2, 0, -5.5 * i);
    pxp_flow_options options = pxp_flow_defaults();
    options.temporal_hints = true;
    const pxp_image second_scene = part_of(&frames, 3, 3);
    const pxp_image flows = push_all(&options, &frames), fresh = push_all(&options, &second_scene);
    const pxp_image after_the_cut = part_of(&flows, 3, 2);
    assert_true(same_samples(&after_the_cut, &fresh));
}

int run_sequence_tests(void) {
    const struct CMUnitTest sequences[] = {
        FLOW_TEST(pushes_of_any_length_equal_separate_pairs),
        FLOW_TEST(sequences_of_different_sizes_share_a_call),
        FLOW_TEST(a_refused_frame_leaves_the_sequence_as_it_was),
        FLOW_TEST(temporal_hints_keep_up_with_a_quickening_pan),
        FLOW_TEST(temporal_hints_end_at_a_scene_cut),
    };
    return cmocka_run_group_tests(sequences, NULL, NULL);
}
