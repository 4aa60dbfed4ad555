/* NVIDIA's hardware engine. */
#include "core/flow/support.h"

static pxp_nvof_info info;

static pxp_flow_options engine_or_skip(const char *name) {
    info = hardware_engine_or_skip(context);
    pxp_flow_options options = preset(name);
    options.engine = PXP_ENGINE_NVOF;
    return options;
}

static void nvof_never_falls_back_to_the_cpu(void **state) {
    (void)state;
    pxp_context *cpu = open_cpu(1);
    pxp_flow_options options = pxp_flow_defaults();
    options.engine = PXP_ENGINE_NVOF;
    pxp_flow *estimator = NULL;
    assert_refused(pxp_flow_create(cpu, &options, &estimator, &error), PXP_ERROR_ARGUMENT, "CUDA");
    pxp_context_destroy(&cpu);
}

static void nvof_finds_a_shift_at_every_level_and_grid(void **state) {
    (void)state;
    const pxp_image frames = moving_frames(333, 201, 3, 7, -3);
    for (int i = 1; i < PRESETS; i++) {
        pxp_flow_options options = engine_or_skip(pxp_flow_preset_names()[i]);
        for (options.nvof.grid = 1; options.nvof.grid <= 4; options.nvof.grid *= 2) {
            if (!(info.grids & options.nvof.grid))
                continue;
            options.grid = 1 << i >> 1;
            const pxp_image flows = flow_along(&options, &frames, NULL),
                            second = part_of(&flows, 1, 1);
            assert_between(share_near(&second, 7, -3, 1), 0.8, 1);
        }
    }
}

static void nvof_takes_every_format_and_changing_sizes(void **state) {
    (void)state;
    pxp_flow_options options = engine_or_skip("fast");
    options.value_range = (pxp_range){0, 255};
    pxp_flow *estimator = kept_estimator(&options);
    for (int i = 0; i < 12; i++) {
        const int width = 64 + 21 * (i % 6);
        const pxp_image grey = moving_frames(width, 65, 2, 2, 1),
                        frames = kept_image((pxp_type)(i % 3), (pxp_format)(i % 5), width, 65, 2);
        paint(&frames, 0, 1, 0, 0);
        paint(&frames, 1, 1, 2, 1);
        const pxp_image first = part_of(&frames, 0, 1), second = part_of(&frames, 1, 1);
        const pxp_image flow = constant_flow(width, 65, 0, 0),
                        expected = flow_along(&options, &grey, NULL);
        assert_ok(pxp_flow_compute(estimator, &first, &second, NULL, &flow, &error));
        assert_true(same_samples(&flow, &expected));
    }
}

static void nvof_takes_hints_on_every_grid(void **state) {
    (void)state;
    pxp_flow_options options = engine_or_skip("best");
    const pxp_image frames = moving_frames(1024, 436, 2, 300, 0);
    const pxp_image unaided = flow_along(&options, &frames, NULL);
    assert_between(share_near(&unaided, 300, 0, 1), 0, 0.1);
    for (options.hint_grid = 1; options.hint_grid <= 8; options.hint_grid *= 2) {
        options.nvof.grid = info.grids & options.hint_grid ? options.hint_grid : 4;
        const pxp_image hint =
            constant_flow(1024 / options.hint_grid, pxp_grid_side(436, options.hint_grid), 300, 0);
        pxp_image flow = flow_along(&options, &frames, &hint);
        flow.width -= 300;
        assert_between(share_near(&flow, 300, 0, 1), 0.9, 1);
    }
}

static void nvof_gives_every_map_of_a_sequence(void **state) {
    (void)state;
    const pxp_image frames = moving_frames(320, 200, 4, 16, 0);
    const pxp_image flows[2] = {kept_image(PXP_FLOAT32, PXP_XY, 320, 200, 3),
                                kept_image(PXP_FLOAT32, PXP_XY, 320, 200, 3)};
    const pxp_image mask = kept_image(PXP_UINT8, PXP_GRAY, 320, 200, 3),
                    match = kept_image(PXP_FLOAT32, PXP_GRAY, 1, 1, 3);
    const pxp_flow_results results = {{&flows[0], NULL, &mask}, {&flows[1], NULL, NULL}, &match};
    for (int variant = 0; variant < 4; variant++) {
        pxp_flow_options options = engine_or_skip("balanced");
        options.temporal_hints = variant & 1;
        options.nvof.refine = variant & 2;
        assert_ok(pxp_flow_push(kept_estimator(&options), &frames, NULL, &results, &error));
        const pxp_image forward = part_of(&flows[0], 2, 1), backward = part_of(&flows[1], 2, 1);
        const double tolerance = options.nvof.refine ? 0.1 : 1;
        assert_between(share_near(&forward, 16, 0, tolerance), 0.9, 1);
        assert_between(share_near(&backward, -16, 0, tolerance), 0.9, 1);
        assert_between(mean_sample(&mask, 0), 0.04, 0.1);
        assert_between(mean_sample(&match, 0), 0.9, 1);
        const pxp_image alone = flow_along(&options, &frames, NULL);
        assert_true(options.temporal_hints || same_samples(&flows[0], &alone));
    }
}

static void nvof_follows_a_quickening_pan_with_temporal_hints(void **state) {
    (void)state;
    pxp_flow_options options = engine_or_skip("best");
    const pxp_image frames = kept_image(PXP_UINT8, PXP_GRAY, 640, 128, 41),
                    flows = kept_image(PXP_FLOAT32, PXP_XY, 640, 128, 40);
    for (int i = 0; i < frames.count; i++)
        paint(&frames, i, 1, 2 * i * (i + 1), 0);
    const pxp_flow_results results = {.forward.flow = &flows};
    for (int hinted = 0; hinted < 2; hinted++) {
        options.temporal_hints = hinted;
        assert_ok(pxp_flow_push(kept_estimator(&options), &frames, NULL, &results, &error));
        pxp_image last = part_of(&flows, 39, 1);
        last.width -= 160;
        assert_between(share_near(&last, 160, 0, 1), hinted ? 0.5 : 0, hinted ? 1 : 0.3);
    }
}

static void nvof_names_the_sizes_that_it_takes(void **state) {
    (void)state;
    const pxp_flow_options options = engine_or_skip("fast");
    const pxp_image frame = moving_frames(info.min_width - 1, 64, 1, 0, 0),
                    flow = constant_flow(frame.width, 64, 0, 0);
    assert_refused(pxp_flow_compute(kept_estimator(&options), &frame, &frame, NULL, &flow, &error),
                   PXP_ERROR_ARGUMENT, "hardware engine takes");
}

int run_nvof_tests(void) {
    const struct CMUnitTest nvof[] = {
        FLOW_TEST(nvof_never_falls_back_to_the_cpu),
        FLOW_TEST(nvof_finds_a_shift_at_every_level_and_grid),
        FLOW_TEST(nvof_takes_every_format_and_changing_sizes),
        FLOW_TEST(nvof_takes_hints_on_every_grid),
        FLOW_TEST(nvof_gives_every_map_of_a_sequence),
        FLOW_TEST(nvof_follows_a_quickening_pan_with_temporal_hints),
        FLOW_TEST(nvof_names_the_sizes_that_it_takes),
    };
    return cmocka_run_group_tests(nvof, NULL, NULL);
}
