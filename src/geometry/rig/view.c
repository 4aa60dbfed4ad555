/* The rectified camera is centred between the corners of the two raw images, and zoomed in until
 * both fill it. That is the view of OpenCV's stereoRectify with alpha = 0 and zero disparity at
 * infinity. It takes the lens model backwards, which has no closed form. */
#define PXP_REAL_IS_DOUBLE
#include "geometry/rig/view.h"

#include "geometry/camera/kernels/algebra.h"
#include "geometry/rig/kernels/lens.h"
#include "runtime/error.h"

enum {
    EDGE_STEPS = 32, /* between the points tried on an edge of the image */
    NEWTON_STEPS = 20,
    MOST_RETREATS = 60
};

static const double RAY_STEP = 1e-7; /* for derivatives */
static const double PIXEL_TOLERANCE = 1e-6;
static const double RETREAT = 0.97;

pxp_matrix pxp_sensor_matrix(const pxp_raw_camera *camera) {
    const double *terms = camera->distortion;
    const pxp_matrix tilt = multiplied(angle_axis_matrix((double[]){0, -terms[LENS_TILT_Y], 0}),
                                       angle_axis_matrix((double[]){-terms[LENS_TILT_X], 0, 0}));
    const pxp_matrix projection = {
        {{tilt.at[2][2], 0, -tilt.at[0][2]}, {0, tilt.at[2][2], -tilt.at[1][2]}, {0, 0, 1}}};
    return multiplied(matrix_of(camera->matrix), multiplied(projection, tilt));
}

/* Finds the ray (x, y, 1) of a pixel by Newton's method, from the optical axis outwards. Three
 * lanes give the value and both derivatives. Fails where the model folds back on itself. */
static bool solve_ray(const pxp_raw_camera *camera, const double pixel[2], double ray[3]) {
    const pxp_matrix sensor = pxp_sensor_matrix(camera);
    ray[0] = ray[1] = 0;
    ray[2] = 1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        vreal at[2] = {vr_set(ray[0]), vr_set(ray[1])};
        at[0][1] += RAY_STEP;
        at[1][2] += RAY_STEP;
        distort(camera->distortion, at);
        apply_homography((const double *)sensor.at, at);
        const vreal dx = (at[0] - at[0][0]) / RAY_STEP, dy = (at[1] - at[1][0]) / RAY_STEP;
        const double determinant = dx[1] * dy[2] - dx[2] * dy[1];
        const double miss_x = pixel[0] - at[0][0], miss_y = pixel[1] - at[1][0];
        if (!(determinant > 0 && dx[1] > 0))
            return false;
        if (fabs(miss_x) + fabs(miss_y) < PIXEL_TOLERANCE)
            return true;
        ray[0] += (dy[2] * miss_x - dx[2] * miss_y) / determinant;
        ray[1] += (dx[1] * miss_y - dy[1] * miss_x) / determinant;
    }
    return false;
}

/* Where a raw pixel lies on the rectified plane z = 1, or NaN. A fitted model often stops short of
 * the image's corners; there, the last place on the way that it does reach stands in. */
static void rectify_pixel(const pxp_raw_camera *camera, double x, double y, double place[2]) {
    const double center[2] = {camera->matrix[2], camera->matrix[5]};
    double pixel[2] = {x, y}, ray[3];
    place[0] = place[1] = NAN;
    for (int retreats = 0; !solve_ray(camera, pixel, ray); retreats++) {
        if (retreats == MOST_RETREATS)
            return;
        for (int axis = 0; axis < 2; axis++)
            pixel[axis] = center[axis] + RETREAT * (pixel[axis] - center[axis]);
    }
    const pxp_matrix turn = matrix_of(camera->rotation);
    const double z = dot3(turn.at[2], ray);
    for (int axis = 0; axis < 2 && z > 0; axis++)
        place[axis] = dot3(turn.at[axis], ray) / z;
}

/* On the rectified plane: the rectangle inside both raw images, and the mean of their corners. */
typedef struct common_view {
    double low[2], high[2], center[2];
    bool lost; /* some edge has no place on the plane */
} common_view;

/* The edge at the low or high end of `axis`. */
static void add_edge(common_view *view, const pxp_raw_camera *camera, const double last[2],
                     int axis, bool high) {
    for (int step = 0; step <= EDGE_STEPS; step++) {
        double pixel[2], place[2];
        pixel[axis] = high ? last[axis] : 0;
        pixel[!axis] = last[!axis] * step / EDGE_STEPS;
        rectify_pixel(camera, pixel[0], pixel[1], place);
        view->lost |= !is_finite(place[axis]);
        if (high)
            view->high[axis] = fmin(view->high[axis], place[axis]);
        else
            view->low[axis] = fmax(view->low[axis], place[axis]);
        if (step % EDGE_STEPS == 0)
            view->center[axis] += place[axis] / 8; /* four corners of two cameras */
    }
}

pxp_status pxp_choose_view(pxp_calibration *calibration, pxp_error *error) {
    const pxp_raw_camera *cameras = calibration->cameras;
    const double last[2] = {calibration->width - 1, calibration->height - 1};
    common_view view = {.low = {-INFINITY, -INFINITY}, .high = {INFINITY, INFINITY}};
    for (int side = PXP_LEFT; side <= PXP_RIGHT; side++)
        for (int edge = 0; edge < 4; edge++)
            add_edge(&view, &cameras[side], last, edge / 2, edge % 2);

    const double raw_focal = (cameras[PXP_LEFT].matrix[4] + cameras[PXP_RIGHT].matrix[4]) / 2;
    double focal = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double center = last[axis] / 2 - raw_focal * view.center[axis];
        if (view.lost || !(view.low[axis] < 0 && view.high[axis] > 0))
            return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                            "the calibration cannot be rectified: its cameras share no view at "
                            "right angles to the baseline, or its distortion is impossible");
        focal =
            fmax(focal, fmax(-center / view.low[axis], (last[axis] - center) / view.high[axis]));
        calibration->intrinsics[2 + axis] = center;
    }
    calibration->intrinsics[0] = calibration->intrinsics[1] = focal;
    return PXP_OK;
}
