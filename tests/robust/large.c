/* test_large [cpu|cuda [SIDE [PATTERN]]]: results are right to the last row of a square image, and
 * working memory grows with the pixels. With a side of 16384, buffers and working memory pass 2^31
 * bytes; stereo then takes about 27 GB. */
#include "support/images.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PERIOD = 128, /* of the pattern; whole blocks of a JPEG */
    SHIFT = 3,
    MARGIN = 24
};

static pxp_context *context;
static int full_side = 3 * PERIOD;

/* Repeats one tile, moved left by `shift`. */
static pxp_image pattern(int side, int shift) {
    const pxp_image image = kept_image(PXP_UINT8, PXP_GRAY, side, side, 1);
    for (int y = 0; y < side; y++) {
        uint8_t *row = sample_at(&image, 0, 0, y, 0);
        if (y >= PERIOD)
            memcpy(row, row - PERIOD * image.row_stride, (size_t)side);
        for (int x = 0; y < PERIOD && x < side; x++)
            row[x] =
                x < PERIOD ? (uint8_t)(255 * texture(1, (x + shift) % PERIOD, y)) : row[x - PERIOD];
    }
    return image;
}

/* In the bottom right corner, where offsets are largest. */
static void assert_corner_is(const pxp_image *image, double expected) {
    const int end = image->width - MARGIN;
    double sum = 0;
    for (int y = end - MARGIN; y < end; y++)
        for (int x = end - MARGIN; x < end; x++)
            sum += fabs(get_sample(image, 0, x, y, 0) - expected);
    assert_between(sum / (MARGIN * MARGIN), 0, 0.25);
}

static void assert_corner_repeats(const pxp_image *image, const pxp_image *source, int back) {
    const int end = image->width - MARGIN;
    for (int y = end - MARGIN; y < end; y++)
        assert_memory_equal(sample_at(image, 0, end - MARGIN, y, 0),
                            sample_at(source, 0, end - MARGIN - back, y - back, 0), MARGIN);
}

/* Each returns its working memory. */
static size_t run_flow(const pxp_image *first, const pxp_image *second) {
    const pxp_image flow = kept_image(PXP_FLOAT32, PXP_XY, first->width, first->height, 1);
    pxp_flow_options options = pxp_flow_defaults();
    options.dis.coarsest_level = 3; /* coarser ones would take one tile for the next */
    pxp_flow *estimator = NULL;
    assert_ok(pxp_flow_create(context, &options, &estimator, &error));
    assert_ok(pxp_flow_compute(estimator, first, second, NULL, &flow, &error));
    assert_corner_is(&flow, -SHIFT);
    const size_t bytes = pxp_flow_workspace_bytes(estimator);
    pxp_flow_destroy(&estimator);
    return bytes;
}

static size_t run_stereo(const pxp_image *left, const pxp_image *right) {
    const pxp_stereo_result result = {
        .disparity = kept_image(PXP_FLOAT32, PXP_GRAY, left->width, left->height, 1)};
    pxp_stereo_options options;
    assert_ok(pxp_stereo_preset("fast", &options, &error));
    options.max_disparity = PERIOD / 4;
    pxp_stereo *matcher = NULL;
    assert_ok(pxp_stereo_create(context, &options, &matcher, &error));
    assert_ok(pxp_stereo_compute(matcher, left, right, &result, NULL, &error));
    assert_corner_is(&result.disparity, SHIFT);
    const size_t bytes = pxp_stereo_workspace_bytes(matcher);
    pxp_stereo_destroy(&matcher);
    return bytes;
}

static void check_growth(size_t (*run)(const pxp_image *, const pxp_image *)) {
    const int sides[] = {(int)(full_side / sqrt(10)), full_side};
    double bytes[2];
    for (int i = 0; i < 2; i++) {
        const pxp_image first = pattern(sides[i], 0), second = pattern(sides[i], SHIFT);
        const clock_t start = clock();
        bytes[i] = (double)run(&first, &second);
        print_message("side %d: %.2f CPU seconds, %.1f MB of working memory\n", sides[i],
                      (double)(clock() - start) / CLOCKS_PER_SEC, bytes[i] / 1e6);
        free_kept_images(NULL);
    }
    assert_between(bytes[1] / bytes[0], 1, 11);
}

static void test_flow(void **state) {
    (void)state;
    check_growth(run_flow);
}

static void test_stereo(void **state) {
    (void)state;
    check_growth(run_stereo);
}

/* A wall one unit away, and a camera that steps aside. */
static void test_geometry(void **state) {
    (void)state;
    float distance = 1;
    pxp_image depth = pxp_image_interleaved(&distance, PXP_FLOAT32, PXP_GRAY, full_side, full_side);
    depth.pixel_stride = depth.row_stride = 0;
    const double intrinsics[] = {1, 1, 0, 0}, translation[] = {-SHIFT, 0, 0};
    const double rotation[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const pxp_cameras cameras = pxp_cameras_of(intrinsics, rotation, translation);
    const pxp_image first = pattern(full_side, 0), second = pattern(full_side, SHIFT);
    const pxp_image flow = kept_image(PXP_FLOAT32, PXP_XY, full_side, full_side, 1);
    const pxp_image warped = kept_image(PXP_UINT8, PXP_GRAY, full_side, full_side, 1);
    pxp_geometry *geometry = NULL;
    assert_ok(pxp_geometry_create(context, &geometry, &error));
    assert_ok(pxp_depth_to_flow(geometry, &depth, &cameras, NULL, &flow, NULL, &error));
    assert_ok(pxp_warp(geometry, &second, &flow, NULL, &warped, NULL, &error));
    assert_corner_repeats(&warped, &first, 0);
    pxp_geometry_destroy(&geometry);
}

static void test_jpeg(void **state) {
    (void)state;
    const pxp_image input = pattern(full_side, 0);
    const pxp_image output = kept_image(PXP_UINT8, PXP_GRAY, full_side, full_side, 1);
    pxp_jpeg *jpeg = NULL;
    assert_ok(pxp_jpeg_create(context, &jpeg, &error));
    assert_ok(pxp_jpeg_distort(jpeg, NULL, NULL, &input, &output, &error));
    assert_corner_repeats(&output, &output, (full_side / PERIOD - 1) * PERIOD);
    const int last = full_side - MARGIN;
    assert_between(get_sample(&output, 0, last, last, 0) - get_sample(&input, 0, last, last, 0),
                   -20, 20);
    pxp_jpeg_destroy(&jpeg);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(test_flow, free_kept_images),
                                       cmocka_unit_test_teardown(test_geometry, free_kept_images),
                                       cmocka_unit_test_teardown(test_jpeg, free_kept_images),
                                       cmocka_unit_test_teardown(test_stereo, free_kept_images)};
    const bool on_gpu = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (on_gpu && !have_gpu())
        return EXIT_SKIPPED;
    if (argc > 2)
        full_side = (int)strtol(argv[2], NULL, 10);
    if (argc > 3)
        cmocka_set_test_filter(argv[3]);
    context = on_gpu ? open_gpu() : open_cpu(0);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pxp_context_destroy(&context);
    return failures;
}
