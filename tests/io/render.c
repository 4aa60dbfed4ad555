/* The renderer's truth, against the pinhole camera's formulas and against its own pictures. */
#include "support.h"

#include <math.h>

enum {
    WIDTH = 192,
    HEIGHT = 108,
    PIXELS = WIDTH * HEIGHT,
    SEEDS = 4
};

static pxp_rendering render(pxp_render_options options) {
    pxp_rendering scene;
    assert_ok(pxp_render(&options, &scene, &error));
    return scene;
}

static pxp_rendering render_room(uint32_t seed) {
    return render(pxp_render_defaults(WIDTH, HEIGHT, seed));
}

static double value(const pxp_image *image, int index) {
    if (image->type == PXP_UINT8)
        return ((const uint8_t *)image->data)[index];
    return ((const float *)image->data)[index];
}

static void ray_of(const pxp_rendering *scene, int pixel, double ray[3]) {
    const int x = pixel % WIDTH, y = pixel / WIDTH;
    ray[0] = (x - scene->intrinsics[2]) / scene->intrinsics[0];
    ray[1] = (y - scene->intrinsics[3]) / scene->intrinsics[1];
    ray[2] = 1;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* How far a pixel's flow is from what its depth and the camera's pose predict. */
static double residual(const pxp_rendering *scene, int pixel) {
    double ray[3], moved[3], miss[2];
    ray_of(scene, pixel, ray);
    for (int i = 0; i < 3; i++)
        moved[i] =
            value(&scene->depth, pixel) * dot(scene->rotation + 3 * i, ray) + scene->translation[i];
    for (int i = 0; i < 2; i++)
        miss[i] = scene->intrinsics[i] * (moved[i] / moved[2] - ray[i]) -
                  value(&scene->flow, 2 * pixel + i);
    return hypot(miss[0], miss[1]);
}

TEST(depth_and_pose_explain_all_but_the_moving_objects) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        pxp_render_options options = pxp_render_defaults(WIDTH, HEIGHT, seed);
        options.frame = (int)seed;
        pxp_rendering scene = render(options);
        double moving = 0, own_motion = 0;
        for (int i = 0; i < PIXELS; i++) {
            const double disparity =
                options.focal_length * options.baseline / value(&scene.depth, i);
            assert_true(fabs(value(&scene.disparity, i) - disparity) < 1e-5);
            if (value(&scene.moving, i) == 0) {
                assert_true(residual(&scene, i) < 1e-5);
                continue;
            }
            moving++;
            own_motion += residual(&scene, i);
        }
        assert_in_range(100 * moving / PIXELS, 12, 30);
        assert_true(own_motion / moving > 2);
        pxp_rendering_free(&scene);
    }
}

/* Green, bilinearly, with the edges repeated. */
static double green_at(const pxp_image *picture, double x, double y) {
    x = fmin(fmax(x, 0), WIDTH - 1.001);
    y = fmin(fmax(y, 0), HEIGHT - 1.001);
    double sum = 0;
    for (int row = (int)y; row <= (int)y + 1; row++)
        for (int column = (int)x; column <= (int)x + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
                   value(picture, 3 * (row * WIDTH + column) + 1);
    return sum;
}

/* The mean change of colour along the flow or the disparity, plus `bias` pixels in x, over the
 * visible or the occluded pixels. */
static double mismatch(const pxp_rendering *scene, bool stereo, bool occluded, double bias) {
    double sum = 0, count = 0;
    for (int i = 0; i < PIXELS; i++) {
        if ((value(stereo ? &scene->occluded_right : &scene->occluded, i) > 0) != occluded)
            continue;
        const int x = i % WIDTH, y = i / WIDTH;
        const double there =
            stereo ? green_at(&scene->right, x + bias - value(&scene->disparity, i), y)
                   : green_at(&scene->second, x + bias + value(&scene->flow, 2 * i),
                              y + value(&scene->flow, 2 * i + 1));
        sum += fabs(there - value(&scene->first, 3 * i + 1));
        count++;
    }
    return sum / count;
}

TEST(visible_points_keep_their_colour_and_occluded_ones_do_not) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        pxp_rendering scene = render_room(seed);
        for (int stereo = 0; stereo < 2; stereo++) {
            const double visible = mismatch(&scene, stereo, false, 0);
            assert_true(visible < 4);
            assert_true(mismatch(&scene, stereo, false, 0.15) > visible);
            assert_true(mismatch(&scene, stereo, false, -0.15) > visible);
            assert_true(mismatch(&scene, stereo, true, 0) > 4 * visible);
        }
        pxp_rendering_free(&scene);
    }
}

TEST(a_plane_has_its_equation_and_hides_nothing) {
    pxp_render_options options = pxp_render_defaults(WIDTH, HEIGHT, 1);
    options.layout = PXP_RENDER_PLANE;
    pxp_rendering scene = render(options);
    for (int i = 0; i < PIXELS; i++) {
        double ray[3];
        ray_of(&scene, i, ray);
        const double *normal = options.plane_normal;
        const double depth = options.plane_depth * normal[2] / dot(normal, ray);
        const bool leaves_the_picture = i % WIDTH - value(&scene.disparity, i) < -0.5;
        assert_true(fabs(value(&scene.depth, i) - depth) < 1e-5);
        assert_true(residual(&scene, i) < 1e-5);
        assert_int_equal(value(&scene.occluded_right, i), 255 * leaves_the_picture);
    }
    pxp_rendering_free(&scene);
}

TEST(beyond_the_horizon_the_truth_is_unknown) {
    pxp_render_options options = pxp_render_defaults(WIDTH, HEIGHT, 1);
    options.layout = PXP_RENDER_PLANE;
    options.plane_normal[1] = 10;
    pxp_rendering scene = render(options);
    assert_true(isfinite(value(&scene.depth, 0)));
    assert_true(isnan(value(&scene.depth, PIXELS - 1)) &&
                isnan(value(&scene.flow, 2 * PIXELS - 1)));
    pxp_rendering_free(&scene);
}

TEST(frames_follow_each_other_and_seeds_differ) {
    pxp_render_options options = pxp_render_defaults(WIDTH, HEIGHT, 1);
    options.frame = 1;
    options.baseline = 0;
    pxp_rendering scenes[] = {render_room(1), render(options), render_room(2)};
    assert_memory_equal(scenes[0].second.data, scenes[1].first.data, 3 * PIXELS);
    assert_memory_not_equal(scenes[0].first.data, scenes[2].first.data, 3 * PIXELS);
    assert_null(scenes[1].right.data);
    for (int i = 0; i < 3; i++)
        pxp_rendering_free(&scenes[i]);
}

TEST(impossible_scenes_are_refused) {
    pxp_rendering scene;
    pxp_render_options options = pxp_render_defaults(WIDTH, 0, 1);
    assert_fails(pxp_render(&options, &scene, &error), PXP_ERROR_ARGUMENT, "192x0");
    options.rotation[1] = NAN;
    assert_fails(pxp_render(&options, &scene, &error), PXP_ERROR_ARGUMENT, "finite");
    options.moving_objects = PXP_RENDER_MAX_OBJECTS + 1;
    assert_fails(pxp_render(&options, &scene, &error), PXP_ERROR_ARGUMENT, "objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_and_pose_explain_all_but_the_moving_objects),
        cmocka_unit_test(visible_points_keep_their_colour_and_occluded_ones_do_not),
        cmocka_unit_test(a_plane_has_its_equation_and_hides_nothing),
        cmocka_unit_test(beyond_the_horizon_the_truth_is_unknown),
        cmocka_unit_test(frames_follow_each_other_and_seeds_differ),
        cmocka_unit_test(impossible_scenes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
