/* Sizes, layouts, batches, reuse and refusals of the stereo matcher. */
#include "core/stereo/scenes.h"

#include <math.h>

static void every_pixel_is_written_at_every_size(void **state) {
    static const int SIZES[][2] = {{1, 1}, {1, 40},  {40, 1},   {2, 3},     {7, 9},
                                   {9, 8}, {33, 35}, {131, 65}, {32768, 2}, {2, 32768}};
    for (size_t size = 0; size < sizeof SIZES / sizeof *SIZES; size++) {
        const scene pair = flat_scene(SIZES[size][0], SIZES[size][1], 1);
        for (int i = 0; i < PRESETS; i++) {
            pxp_stereo_options options = preset(i);
            options.max_disparity = 320;
            const pxp_stereo_result found = match_scene(&options, &pair);
            EACH_PIXEL(found.disparity) {
                assert_between(get_sample(&found.disparity, 0, x, y, 0), 0, pair.truth->width - 1);
                assert_between(get_sample(&found.confidence, 0, x, y, 0), 0, 1);
                assert_between(get_sample(&found.slopes, 0, x, y, 1), -1.5, 1.5);
                assert_between(get_sample(&found.normals, 0, x, y, 2), 0.5, 1);
            }
        }
        free_kept_images(state);
    }
}

static void on_request_filled_pixels_are_nan(void **state) {
    (void)state;
    const scene pair = flat_scene(100, 40, 15);
    pxp_stereo_options options = pxp_stereo_defaults();
    const pxp_stereo_result dense = match_scene(&options, &pair);
    options.dense = false;
    const pxp_stereo_result sparse = match_scene(&options, &pair);
    assert_between(share_valid(&sparse, 0, 100), 0.7, 0.85);
    EACH_PIXEL(sparse.valid) {
        const bool valid = get_sample(&dense.valid, 0, x, y, 0) > 0;
        const double disparity = get_sample(&sparse.disparity, 0, x, y, 0);
        assert_true(valid ? disparity == get_sample(&dense.disparity, 0, x, y, 0)
                          : isnan(disparity));
        assert_int_equal(!isnan(get_sample(&sparse.slopes, 0, x, y, 0)), valid);
        assert_int_equal(!isnan(get_sample(&sparse.normals, 0, x, y, 1)), valid);
    }
}

static void a_pair_gives_the_same_bits_in_a_batch_and_after_other_calls(void **state) {
    (void)state;
    enum {
        COUNT = 5
    };
    pxp_image batch[2];
    pxp_stereo_result alone[COUNT];
    for (int view = 0; view < 2; view++)
        batch[view] = kept_image(PXP_UINT8, PXP_RGB, 90, 50, COUNT);
    for (int i = 0; i < COUNT; i++) {
        const scene pair = flat_scene(90, 50, 3.3 * i);
        for (int view = 0; view < 2; view++) {
            const pxp_image place = part_of(&batch[view], i, 1);
            assert_ok(pxp_image_copy(NULL, &pair.images[view], &place, &error));
        }
        alone[i] = match_scene(NULL, &pair);
    }
    const scene other = flat_scene(150, 70, 9);
    const pxp_stereo_result together = kept_result(batch), unused = kept_result(other.images);
    pxp_stereo *matcher = NULL;
    assert_ok(pxp_stereo_create(context, NULL, &matcher, &error));
    assert_ok(
        pxp_stereo_compute(matcher, &other.images[0], &other.images[1], NULL, &unused, &error));
    assert_ok(pxp_stereo_compute(matcher, &batch[0], &batch[1], &together, NULL, &error));
    pxp_stereo_destroy(&matcher);
    for (int i = 0; i < COUNT; i++) {
        const pxp_stereo_result part = {
            part_of(&together.disparity, i, 1), part_of(&together.valid, i, 1),
            part_of(&together.confidence, i, 1), part_of(&together.slopes, i, 1),
            part_of(&together.normals, i, 1)};
        assert_true(same_results(&part, &alone[i]));
    }
}

static pxp_image converted(const pxp_image *rgb, pxp_type type, pxp_format format, double gain) {
    const pxp_image image = kept_image(type, format, rgb->width, rgb->height, 1);
    EACH_PIXEL(image) {
        for (int c = 0; c < (format == PXP_GRAY ? 1 : 3); c++)
            set_sample(&image, 0, x, y, format == PXP_BGRA ? 2 - c : c,
                       gain * get_sample(rgb, 0, x, y, c));
    }
    return image;
}

static void every_type_and_format_is_matched(void **state) {
    (void)state;
    const scene pair = flat_scene(120, 48, 6.5);
    const pxp_stereo_result plain = match_scene(NULL, &pair);
    const pxp_image reordered = converted(&pair.images[1], PXP_UINT8, PXP_BGRA, 1);
    const pxp_stereo_result mixed = match(NULL, &pair.images[0], &reordered);
    assert_true(same_results(&plain, &mixed));

    static const struct {
        pxp_type type;
        pxp_format format;
        double gain;
    } KINDS[] = {
        {PXP_UINT8, PXP_GRAY, 1}, {PXP_UINT16, PXP_GRAY, 16}, {PXP_FLOAT32, PXP_RGB, 0.004}};
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        pxp_image views[2];
        for (int v = 0; v < 2; v++)
            views[v] = converted(&pair.images[v], KINDS[i].type, KINDS[i].format, KINDS[i].gain);
        const pxp_stereo_result found = match(NULL, &views[0], &views[1]);
        assert_between(share_right(&found.disparity, pair.truth, 12, 120, 0.25), 0.97, 1);
    }
}

static void the_seed_changes_the_bits(void **state) {
    (void)state;
    const scene pair = flat_scene(120, 48, 6.3);
    pxp_stereo_options options = pxp_stereo_defaults();
    const pxp_stereo_result first = match_scene(&options, &pair);
    options.patchmatch.seed = 1;
    const pxp_stereo_result second = match_scene(&options, &pair);
    assert_false(same_samples(&first.disparity, &second.disparity));
    assert_between(share_right(&first.disparity, &second.disparity, 12, 120, 0.25), 0.97, 1);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    pxp_stereo *matcher = NULL;
    pxp_stereo_options options = pxp_stereo_defaults();
    assert_refused(pxp_stereo_preset("good", &options, &error), PXP_ERROR_ARGUMENT, "balanced");
    options.min_disparity = 9;
    options.max_disparity = 8;
    assert_refused(pxp_stereo_create(context, &options, &matcher, &error), PXP_ERROR_ARGUMENT,
                   "min_disparity");
    options = pxp_stereo_defaults();
    options.patchmatch.tile_size = 3;
    assert_refused(pxp_stereo_create(context, &options, &matcher, &error), PXP_ERROR_ARGUMENT,
                   "tile_size");
    options = pxp_stereo_defaults();
    options.patchmatch.census_weight = options.patchmatch.gradient_weight = 0;
    assert_refused(pxp_stereo_create(context, &options, &matcher, &error), PXP_ERROR_ARGUMENT,
                   "zero");
    assert_null(matcher);
}

static void images_that_do_not_fit_are_refused(void **state) {
    (void)state;
    const scene pair = flat_scene(20, 10, 1), wider = flat_scene(21, 10, 1);
    const pxp_image *left = &pair.images[0], *right = &pair.images[1];
    pxp_stereo_result result = kept_result(left);
    pxp_stereo *matcher = NULL;
    assert_ok(pxp_stereo_create(context, NULL, &matcher, &error));
    assert_refused(pxp_stereo_compute(matcher, left, wider.images, &result, NULL, &error),
                   PXP_ERROR_ARGUMENT, "the right image");
    assert_refused(pxp_stereo_compute(matcher, left, right, NULL, NULL, &error), PXP_ERROR_ARGUMENT,
                   "no result");
    result.valid = result.confidence;
    assert_refused(pxp_stereo_compute(matcher, left, right, NULL, &result, &error),
                   PXP_ERROR_ARGUMENT, "right result's `valid` must be uint8");
    result = kept_result(wider.images);
    assert_refused(pxp_stereo_compute(matcher, left, right, &result, NULL, &error),
                   PXP_ERROR_ARGUMENT, "`disparity`");
    pxp_stereo_destroy(&matcher);
}

int run_call_tests(void) {
    const struct CMUnitTest tests[] = {
        STEREO_TEST(every_pixel_is_written_at_every_size),
        STEREO_TEST(on_request_filled_pixels_are_nan),
        STEREO_TEST(a_pair_gives_the_same_bits_in_a_batch_and_after_other_calls),
        STEREO_TEST(every_type_and_format_is_matched),
        STEREO_TEST(the_seed_changes_the_bits),
        STEREO_TEST(bad_options_are_refused),
        STEREO_TEST(images_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
