/* Known motions come back. */
#include "core/flow/support.h"
#include "pixelpair/io.h"

#include <math.h>

static void odd_heights_have_no_bias(void **state) {
    (void)state;
    for (int height = 375; height <= 376; height++) {
        const pxp_image frames = moving_frames(640, height, 2, 0, 40);
        for (int i = 0; i < PRESETS; i++) {
            const pxp_flow_options options = preset(pxp_flow_preset_names()[i]);
            pxp_image flow = flow_along(&options, &frames, NULL);
            flow.height -= 64; /* the rows that leave the frame */
            assert_between(mean_sample(&flow, 1), 39.95, 40.05);
        }
    }
}

static void every_preset_finds_fractions_of_a_pixel(void **state) {
    (void)state;
    const pxp_image frames = moving_frames(320, 200, 2, 5.3, -2.6);
    for (const char *const *name = pxp_flow_preset_names(); *name; name++) {
        const pxp_flow_options options = preset(*name);
        const pxp_image flow = flow_along(&options, &frames, NULL);
        const double pixel = 1 << options.dis.finest_level;
        assert_between(share_near(&flow, 5.3, -2.6, 0.2 * pixel), 0.85, 1);
        assert_between((mean_sample(&flow, 0) - 5.3) / pixel, -0.05, 0.05);
    }
}

static void every_setting_finds_a_shift(void **state) {
    (void)state;
    static const char *const CHANGES[][2] = {
        {"patch_size", "12"},      {"patch_size", "16"},      {"color", "on"},
        {"normalization", "none"}, {"normalization", "mean"}, {"refinement", "off"},
        {"refinement", "every"},   {"stride", "1"},           {"coarse_stride", "8"},
        {"finest_level", "0"},     {"coarsest_level", "1"},   {"intensity_weight", "5"},
        {"max_cost", "0.3"},       {"stop_step", "0"}};
    const pxp_image frames = moving_frames(200, 120, 2, 2.5, 1.5);
    const pxp_flow_options defaults = pxp_flow_defaults();
    const pxp_image unchanged = flow_along(&defaults, &frames, NULL);
    for (size_t i = 0; i < sizeof CHANGES / sizeof *CHANGES; i++) {
        pxp_flow_options options = defaults;
        assert_ok(
            pxp_settings_set(pxp_flow_settings(), &options, CHANGES[i][0], CHANGES[i][1], &error));
        const pxp_image flow = flow_along(&options, &frames, NULL);
        if (share_near(&flow, 2.5, 1.5, 0.5) < 0.9 || same_samples(&flow, &unchanged))
            fail_msg("%s = %s lost the shift, or changed nothing", CHANGES[i][0], CHANGES[i][1]);
    }
}

static void strips_work(void **state) {
    (void)state;
    const pxp_image wide = moving_frames(400, 20, 2, 6, 0), tall = moving_frames(20, 400, 2, 0, 6);
    for (int i = 0; i < PRESETS; i++) {
        const pxp_flow_options options = preset(pxp_flow_preset_names()[i]);
        const pxp_image across = flow_along(&options, &wide, NULL),
                        down = flow_along(&options, &tall, NULL);
        assert_between(share_near(&across, 6, 0, 1), 0.9, 1);
        assert_between(share_near(&down, 0, 6, 1), 0.9, 1);
    }
}

static void identical_frames_give_exactly_zero(void **state) {
    (void)state;
    static const int SIDES[] = {1, 2, 3, 7, 8, 9, 17, 64, 131};
    for (const char *const *name = pxp_flow_preset_names(); *name; name++) {
        const pxp_flow_options options = preset(*name);
        for (size_t i = 0; i < 81; i++) {
            const pxp_image frames = moving_frames(SIDES[i / 9], SIDES[i % 9], 2, 0, 0);
            const pxp_image flow = flow_along(&options, &frames, NULL);
            assert_between(share_near(&flow, 0, 0, 0), 1, 1);
        }
    }
}

static void frames_with_nothing_to_follow_give_finite_flow(void **state) {
    (void)state;
    static const double LEVELS[] = {0, 0, 255, 128, NAN, INFINITY, -3e38, 3e38, 1e-42};
    const pxp_image frames = kept_image(PXP_FLOAT32, PXP_GRAY, 70, 45, 10);
    for (int i = 0; i < 9; i++)
        EACH_PIXEL(frames) {
            set_sample(&frames, i, x, y, 0, LEVELS[i]);
        }
    paint(&frames, 9, 1, 0, 0);
    for (const char *const *name = pxp_flow_preset_names(); *name; name++) {
        const pxp_flow_options options = preset(*name);
        const pxp_image flows = flow_along(&options, &frames, NULL);
        for (int i = 0; i < flows.count; i++) {
            const pxp_image flow = part_of(&flows, i, 1);
            assert_between(share_near(&flow, 0, 0, 1e6), 1, 1);
        }
    }
}

static void color_follows_what_grey_cannot_see(void **state) {
    (void)state;
    const pxp_image frames = kept_image(PXP_UINT8, PXP_RGB, 200, 120, 2);
    for (int i = 0; i < 2; i++)
        EACH_PIXEL(frames) {
            /* Five of blue weigh as much as one of green. */
            const double green = texture(3, x - 4 * i, y) > 0.5 ? 40 : 0;
            const double color[] = {100, 100 + green, 220 - 5 * green};
            for (int c = 0; c < 3; c++)
                set_sample(&frames, i, x, y, c, color[c]);
        }
    pxp_flow_options options = pxp_flow_defaults();
    const pxp_image grey = flow_along(&options, &frames, NULL);
    options.dis.color = true;
    const pxp_image color = flow_along(&options, &frames, NULL);
    assert_between(share_near(&grey, 0, 0, 0), 1, 1);
    assert_between(share_near(&color, 4, 0, 0.5), 0.9, 1);
}

static void a_right_hint_recovers_a_long_shift(void **state) {
    (void)state;
    const pxp_image frames = moving_frames(1024, 436, 2, 300, 0);
    for (int i = 0; i < PRESETS; i++) {
        pxp_flow_options options = preset(pxp_flow_preset_names()[i]);
        options.hint_grid = 1 << i;
        options.dis.coarsest_level = i % 2 ? PXP_AUTO_LEVEL : 3;
        const pxp_image hint = constant_flow(1024 >> i, pxp_grid_side(436, 1 << i), 299, 1);
        pxp_image flow = flow_along(&options, &frames, &hint);
        flow.width -= 300;
        assert_between(share_near(&flow, 300, 0, 1), 0.97, 1);
    }
    const pxp_flow_options options = preset("ultrafast");
    const pxp_image unaided = flow_along(&options, &frames, NULL);
    assert_between(share_near(&unaided, 300, 0, 1), 0, 0.5);
}

static void unknown_and_wrong_hints_do_no_harm(void **state) {
    (void)state;
    const pxp_flow_options options = pxp_flow_defaults();
    const pxp_image frames = moving_frames(200, 120, 2, 3, 2);
    const pxp_image unknown = constant_flow(200, 120, NAN, INFINITY),
                    wrong = constant_flow(200, 120, -40, 30);
    const pxp_image plain = flow_along(&options, &frames, NULL),
                    same = flow_along(&options, &frames, &unknown);
    const pxp_image misled = flow_along(&options, &frames, &wrong);
    assert_true(same_samples(&plain, &same));
    assert_between(share_near(&misled, 3, 2, 0.5), 0.97, 1);
}

static void presets_score_well_on_a_rendered_scene(void **state) {
    (void)state;
    static const double MOST_ERROR[PRESETS] = {0.85, 0.47, 0.39, 0.22};
    pxp_render_options scene_options = pxp_render_defaults(640, 360, 1);
    scene_options.baseline = 0;
    pxp_rendering scene;
    assert_ok(pxp_render(&scene_options, &scene, &error));
    for (int i = 0; i < PRESETS; i++) {
        const pxp_flow_options options = preset(pxp_flow_preset_names()[i]);
        const pxp_image flow = flow_between(&options, &scene.first, &scene.second, NULL);
        pxp_score score;
        assert_ok(pxp_evaluate(&flow, &scene.flow, NULL, &score, &error));
        assert_between(score.mean_error, 0, MOST_ERROR[i]);
    }
    pxp_rendering_free(&scene);
}

int run_motion_tests(void) {
    const struct CMUnitTest motion[] = {
        FLOW_TEST(odd_heights_have_no_bias),
        FLOW_TEST(every_preset_finds_fractions_of_a_pixel),
        FLOW_TEST(every_setting_finds_a_shift),
        FLOW_TEST(strips_work),
        FLOW_TEST(identical_frames_give_exactly_zero),
        FLOW_TEST(frames_with_nothing_to_follow_give_finite_flow),
        FLOW_TEST(color_follows_what_grey_cannot_see),
        FLOW_TEST(a_right_hint_recovers_a_long_shift),
        FLOW_TEST(unknown_and_wrong_hints_do_no_harm),
        FLOW_TEST(presets_score_well_on_a_rendered_scene),
    };
    return cmocka_run_group_tests(motion, NULL, NULL);
}
