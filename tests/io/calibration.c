/* A calibration from its text to depth, points and normals, through the C API. The Python tests
 * compare the formats and the lens model with OpenCV. */
#include "pixelpair/io.h"
#include "support/test.h"

#include <math.h>
#include <string.h>

static const char MIDDLEBURY[] = "cam0=[90 0 30; 0 90 20; 0 0 1]\ncam1=[90 0 34; 0 90 20; 0 0 1]\n"
                                 "doffs=4\nbaseline=250\nwidth=67\nheight=45\nndisp=30\n";

static pxp_calibration decoded(const char *text) {
    pxp_calibration calibration;
    assert_ok(pxp_decode_calibration(text, strlen(text), &calibration, &error));
    return calibration;
}

static void test_a_rendered_plane_comes_back(void **state) {
    pxp_render_options options = pxp_render_defaults(67, 45, 1);
    options.layout = PXP_RENDER_PLANE;
    pxp_rendering scene;
    assert_ok(pxp_render(&options, &scene, &error));
    const pxp_calibration calibration = pxp_calibration_of(options.focal_length, options.baseline);
    pxp_image depth = new_image(PXP_FLOAT32, PXP_GRAY, 67, 45, 1);
    pxp_image points = new_image(PXP_FLOAT32, PXP_RGB, 67, 45, 1);
    pxp_image normals = new_image(PXP_FLOAT32, PXP_CHANNELS(3), 67, 45, 1);
    assert_ok(pxp_disparity_to_depth(*state, &scene.disparity, NULL, &calibration, &depth, &error));
    assert_ok(pxp_disparity_to_points(*state, &scene.disparity, NULL, NULL, &calibration, &points,
                                      &normals, &error));

    const double *normal = options.plane_normal;
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    for (int i = 0; i < 67 * 45; i++) {
        const int x = i % 67, y = i / 67;
        double height = -normal[2] * options.plane_depth; /* of the point above the plane */
        for (int axis = 0; axis < 3; axis++) {
            height += normal[axis] * get_sample(&points, 0, x, y, axis);
            assert_true(fabs(get_sample(&normals, 0, x, y, axis) - normal[axis] / length) < 1e-4);
        }
        assert_true(fabs(height) < 1e-5);
        assert_true(fabs(get_sample(&depth, 0, x, y, 0) - get_sample(&scene.depth, 0, x, y, 0)) <
                    1e-5);
    }
    pxp_image_free(&depth);
    pxp_image_free(&points);
    pxp_image_free(&normals);
    pxp_rendering_free(&scene);
}

static void test_depth_counts_the_offset_and_the_mask(void **state) {
    float disparities[] = {5, -3, 0, -4, -9, NAN, INFINITY, 5}, depths[8];
    uint8_t mask[] = {255, 1, 255, 255, 255, 255, 255, 0};
    pxp_calibration calibration = decoded(MIDDLEBURY);
    calibration.width = 8;
    calibration.height = 1;
    const pxp_image disparity = pxp_image_interleaved(disparities, PXP_FLOAT32, PXP_GRAY, 8, 1);
    const pxp_image valid = pxp_image_interleaved(mask, PXP_UINT8, PXP_GRAY, 8, 1);
    const pxp_image depth = pxp_image_interleaved(depths, PXP_FLOAT32, PXP_GRAY, 8, 1);
    assert_ok(pxp_disparity_to_depth(*state, &disparity, &valid, &calibration, &depth, &error));
    const float expected[] = {2500, 22500, 5625, NAN, NAN, NAN, NAN, NAN};
    assert_memory_equal(depths, expected, sizeof expected);
}

static void test_bad_arguments_are_named(void **state) {
    pxp_calibration calibration = decoded(MIDDLEBURY), zeroed = {0};
    pxp_image map = new_image(PXP_FLOAT32, PXP_GRAY, 45, 67, 1);
    pxp_image other = new_image(PXP_FLOAT32, PXP_GRAY, 45, 67, 1);
    const pxp_status bad = PXP_ERROR_ARGUMENT;
    assert_refused(pxp_disparity_to_depth(*state, &map, NULL, &calibration, &other, &error), bad,
                   "for images of 67x45, but these are 45x67");
    assert_refused(pxp_disparity_to_depth(*state, &map, NULL, &zeroed, &other, &error), bad,
                   "focal length");
    assert_refused(pxp_disparity_to_depth(*state, &map, NULL, NULL, &other, &error), bad, "NULL");
    assert_refused(pxp_disparity_to_depth(*state, NULL, NULL, &calibration, &other, &error), bad,
                   "the disparity");
    assert_refused(pxp_rectification_map(*state, &calibration, PXP_LEFT, &map, &error), bad,
                   "2 channels");
    assert_refused(pxp_rectification_map(*state, &calibration, PXP_LEFT, NULL, &error), bad,
                   "the map");
    assert_refused(pxp_encode_cloud(stdout, &(pxp_cloud){.points = map}, NULL, &error), bad,
                   "three channels");
    pxp_image_free(&map);
    pxp_image_free(&other);
}

static void test_every_cut_of_a_file_is_refused_or_keeps_its_cameras(void **state) {
    (void)state;
    int refusals = 0;
    for (size_t size = 0; size < strlen(MIDDLEBURY); size++) {
        pxp_calibration calibration = {0};
        const pxp_status status = pxp_decode_calibration(MIDDLEBURY, size, &calibration, NULL);
        refusals += status == PXP_ERROR_FORMAT;
        assert_true(calibration.intrinsics[0] == (status == PXP_OK ? 90 : 0));
    }
    assert_true(refusals > strstr(MIDDLEBURY, "250") - MIDDLEBURY);
}

static pxp_context *context;

static int open_geometry(void **state) {
    context = open_cpu(2);
    return (int)pxp_geometry_create(context, (pxp_geometry **)state, NULL);
}

static int close_geometry(void **state) {
    pxp_geometry_destroy((pxp_geometry **)state);
    pxp_context_destroy(&context);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_rendered_plane_comes_back),
        cmocka_unit_test(test_depth_counts_the_offset_and_the_mask),
        cmocka_unit_test(test_bad_arguments_are_named),
        cmocka_unit_test(test_every_cut_of_a_file_is_refused_or_keeps_its_cameras)};
    return cmocka_run_group_tests(tests, open_geometry, close_geometry);
}
