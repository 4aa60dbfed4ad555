/* Directions, grids, confidence, occlusion and the match score. */
#include "core/flow/support.h"
#include "pixelpair/io.h"

#include <math.h>

static pxp_rendering render(uint32_t seed) {
    pxp_render_options options = pxp_render_defaults(480, 270, seed);
    options.baseline = 0;
    pxp_rendering scene;
    assert_ok(pxp_render(&options, &scene, &error));
    return scene;
}

static void backward_flow_is_that_of_the_swapped_frames(void **state) {
    (void)state;
    const pxp_image frames = moving_frames(171, 93, 2, 6.5, -2);
    const pxp_image first = part_of(&frames, 0, 1), second = part_of(&frames, 1, 1);
    const pxp_image forward = constant_flow(171, 93, 0, 0), backward = constant_flow(171, 93, 0, 0);
    for (int i = 0; i < PRESETS; i++) {
        const pxp_flow_options options = preset(pxp_flow_preset_names()[i]);
        const pxp_image there = flow_between(&options, &first, &second, NULL),
                        back = flow_between(&options, &second, &first, NULL);
        pxp_flow_results results = {.backward.flow = &backward};
        assert_ok(pxp_flow_compute_maps(kept_estimator(&options), &first, &second, NULL, &results,
                                        &error));
        assert_true(same_samples(&backward, &back));
        set_sample(&backward, 0, 0, 0, 0, NAN);
        results.forward.flow = &forward;
        assert_ok(pxp_flow_compute_maps(kept_estimator(&options), &first, &second, NULL, &results,
                                        &error));
        assert_true(same_samples(&forward, &there) && same_samples(&backward, &back));
    }
}

/* A zoom's flow is a ramp, which shows where each vector of a grid lies. */
static void grids_sample_the_centres_of_their_squares(void **state) {
    (void)state;
    const double zoom = 0.05;
    const pxp_image frames = moving_frames(323, 203, 2, 0, 0);
    EACH_PIXEL(frames) {
        set_sample(&frames, 1, x, y, 0, 255 * texture(1, x / (1 + zoom), y / (1 + zoom)));
    }
    pxp_flow_options options = preset("best");
    const pxp_image full = flow_along(&options, &frames, NULL);
    for (options.grid = 2; options.grid <= 8; options.grid *= 2) {
        const pxp_image flow = flow_along(&options, &frames, NULL);
        assert_int_equal(flow.width, (int)ceil(323.0 / options.grid));
        pxp_image whole_squares = flow, their_pixels = full;
        whole_squares.width = (their_pixels.width = 280) / options.grid;
        whole_squares.height = (their_pixels.height = 176) / options.grid;
        assert_between(mean_sample(&whole_squares, 0) - mean_sample(&their_pixels, 0), -0.01, 0.01);
        assert_between(mean_sample(&whole_squares, 1) - zoom * 87.5, -0.05, 0.05);
    }
}

static void occlusion_and_confidence_tell_where_flow_fails(void **state) {
    (void)state;
    const pxp_image flow = kept_image(PXP_FLOAT32, PXP_XY, 480, 270, 1),
                    confidence = kept_image(PXP_FLOAT32, PXP_GRAY, 480, 270, 1),
                    mask = kept_image(PXP_UINT8, PXP_GRAY, 480, 270, 1);
    const pxp_flow_results results = {.forward = {&flow, &confidence, &mask}};
    for (uint32_t seed = 1; seed <= 3; seed++) {
        pxp_rendering scene = render(seed);
        assert_ok(pxp_flow_compute_maps(kept_estimator(NULL), &scene.first, &scene.second, NULL,
                                        &results, &error));
        const double typical = mean_sample(&confidence, 0);
        double both = 0, either = 0, errors[2] = {0}, counts[2] = {0};
        EACH_PIXEL(flow) {
            const double hidden = get_sample(&scene.occluded, 0, x, y, 0) / 255,
                         marked = get_sample(&mask, 0, x, y, 0);
            const double trust = get_sample(&confidence, 0, x, y, 0);
            assert_true(marked <= 1 && trust >= 0 && trust <= 1);
            both += hidden * marked;
            either += hidden + marked;
            errors[trust > typical] +=
                hypot(get_sample(&flow, 0, x, y, 0) - get_sample(&scene.flow, 0, x, y, 0),
                      get_sample(&flow, 0, x, y, 1) - get_sample(&scene.flow, 0, x, y, 1));
            counts[trust > typical]++;
        }
        pxp_rendering_free(&scene);
        assert_between(2 * both / either, 0.6, 1);
        assert_between(errors[1] / counts[1] / (errors[0] / counts[0]), 0, 0.25);
    }
}

static void the_match_tells_a_scene_cut(void **state) {
    (void)state;
    pxp_rendering scenes[2] = {render(1), render(2)};
    const pxp_image black = kept_image(PXP_UINT8, PXP_GRAY, 480, 270, 1),
                    match = kept_image(PXP_FLOAT32, PXP_GRAY, 1, 1, 1);
    EACH_PIXEL(black) {
        set_sample(&black, 0, x, y, 0, 0);
    }
    const struct {
        const pxp_image *first, *second;
        bool cut;
    } cases[] = {{&scenes[0].first, &scenes[0].second, false},
                 {&scenes[0].first, &scenes[1].first, true},
                 {&black, &scenes[1].first, true},
                 {&scenes[1].first, &black, true},
                 {&black, &black, false}};
    const pxp_flow_results results = {.match = &match};
    for (int i = 0; i < 5 * PRESETS; i++) {
        const pxp_flow_options options = preset(pxp_flow_preset_names()[i / 5]);
        assert_ok(pxp_flow_compute_maps(kept_estimator(&options), cases[i % 5].first,
                                        cases[i % 5].second, NULL, &results, &error));
        assert_between(mean_sample(&match, 0), cases[i % 5].cut ? 0 : 0.7,
                       cases[i % 5].cut ? PXP_SCENE_CUT : 1);
    }
    pxp_rendering_free(&scenes[0]);
    pxp_rendering_free(&scenes[1]);
}

int run_map_tests(void) {
    const struct CMUnitTest maps[] = {
        FLOW_TEST(backward_flow_is_that_of_the_swapped_frames),
        FLOW_TEST(grids_sample_the_centres_of_their_squares),
        FLOW_TEST(occlusion_and_confidence_tell_where_flow_fails),
        FLOW_TEST(the_match_tells_a_scene_cut),
    };
    return cmocka_run_group_tests(maps, NULL, NULL);
}
