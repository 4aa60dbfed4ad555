/* Making and checking calibrations. */
#include "geometry/camera/kernels/algebra.h"
#include "geometry/rig/view.h"
#include "runtime/error.h"

#include <string.h>

static const double SMALLEST = 1e-9, LARGEST = 1e9; /* of a focal length or a baseline */
static const double ROTATION_TOLERANCE = 5e-3;      /* admits a matrix typed to three decimals */
static const double MOST_OFF_CENTER = 0.2;          /* in image sizes, where no size is stated */
static const char *const SIDES[] = {"left", "right"};

pxp_calibration pxp_calibration_of(double focal_length, double baseline) {
    return (pxp_calibration){.intrinsics = {focal_length, focal_length, NAN, NAN},
                             .baseline = baseline};
}

static bool all_within_limit(const double *values, int count) {
    for (int i = 0; i < count; i++)
        if (!(fabs(values[i]) <= LARGEST))
            return false;
    return true;
}

static pxp_status check_length(const char *name, double length, pxp_error *error) {
    if (length >= SMALLEST && length <= LARGEST)
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the %s must be positive, from %g to %g, not %g",
                    name, SMALLEST, LARGEST, length);
}

static bool is_rotation(const double values[9]) {
    const pxp_matrix matrix = matrix_of(values), square = multiplied(matrix, transposed(matrix));
    double third[3];
    cross3(matrix.at[0], matrix.at[1], third);
    bool holds = dot3(third, matrix.at[2]) > 0;
    EACH_AXIS(i) EACH_AXIS(j) holds &= fabs(square.at[i][j] - (i == j)) < ROTATION_TOLERANCE;
    return holds;
}

static pxp_status check_camera(const pxp_raw_camera *camera, const char *side, pxp_error *error) {
    const double *k = camera->matrix;
    if (!all_within_limit(k, 9) || k[0] <= 0 || k[4] <= 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 ||
        k[8] != 1)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the %s camera's matrix must be [fx skew cx; 0 fy cy; 0 0 1], row by row "
                        "and with positive focal lengths",
                        side);
    if (!all_within_limit(camera->distortion, PXP_DISTORTION_TERMS))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the %s camera's distortion is not finite",
                        side);
    if (!is_rotation(camera->rotation))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the %s camera's rectification is not a rotation matrix", side);
    return PXP_OK;
}

static bool is_image_size(int width, int height) {
    return width >= 1 && height >= 1 && width <= PXP_MAX_SIDE && height <= PXP_MAX_SIDE;
}

static bool leaves_center_open(const pxp_calibration *calibration) {
    return isnan(calibration->intrinsics[2]) && isnan(calibration->intrinsics[3]);
}

static bool leaves_view_open(const pxp_calibration *calibration) {
    return calibration->raw && isnan(calibration->intrinsics[0]);
}

pxp_status pxp_calibration_check(const pxp_calibration *calibration, pxp_error *error) {
    if (!calibration)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the calibration is NULL");
    const int width = calibration->width, height = calibration->height;
    if ((width || height) && !is_image_size(width, height))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the calibration's size cannot be %dx%d", width,
                        height);
    for (int side = PXP_LEFT; side <= PXP_RIGHT && calibration->raw; side++)
        PXP_TRY(check_camera(&calibration->cameras[side], SIDES[side], error));
    for (int axis = 0; axis < 2 && !leaves_view_open(calibration); axis++)
        PXP_TRY(check_length("focal length", calibration->intrinsics[axis], error));
    if (!leaves_center_open(calibration) && !all_within_limit(calibration->intrinsics + 2, 2))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the principal point is not finite");
    if (!all_within_limit(&calibration->disparity_offset, 1))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the disparity offset is not finite");
    return check_length("baseline", calibration->baseline, error);
}

/* Adding the identity to a unit quaternion halves its angle. */
static pxp_matrix half_rotation(const double r[9]) {
    double quaternion[4] = {1 + r[0] + r[4] + r[8], r[7] - r[5], r[2] - r[6], r[3] - r[1]};
    quaternion[0] += sqrt(squared_length4(quaternion));
    return quaternion_matrix(quaternion);
}

/* Each camera's rotation. Halfway between them, the right one must be seen to the right. */
static pxp_status align_cameras(const double rotation[9], const double translation[3],
                                pxp_calibration *calibration, pxp_error *error) {
    const pxp_matrix half = half_rotation(rotation), back = transposed(half);
    double right[3];
    EACH_AXIS(i) right[i] = -dot3(back.at[i], translation);
    if (!(fabs(right[0]) > fabs(right[1])))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the cameras are not side by side: the translation is (%g, %g, %g)",
                        translation[0], translation[1], translation[2]);
    if (right[0] < 0)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the second camera is left of the first: in X_right = R X_left + T, the x "
                        "of T must be negative, not %g; the cameras are swapped or the pose is "
                        "inverted",
                        translation[0]);
    const pxp_matrix level =
        quaternion_matrix((double[]){calibration->baseline + right[0], 0, right[2], -right[1]});
    const pxp_matrix turns[2] = {multiplied(level, half), multiplied(level, back)};
    for (int side = PXP_LEFT; side <= PXP_RIGHT; side++)
        memcpy(calibration->cameras[side].rotation, turns[side].at, sizeof turns[side].at);
    return PXP_OK;
}

static bool is_rectified(const pxp_raw_camera *camera, const double left_matrix[9]) {
    bool holds = camera->matrix[1] == 0;
    for (int i = 0; i < 9; i++)
        holds &=
            camera->rotation[i] == (i % 4 == 0) && (i == 2 || camera->matrix[i] == left_matrix[i]);
    for (int i = 0; i < PXP_DISTORTION_TERMS; i++)
        holds &= camera->distortion[i] == 0;
    return holds;
}

pxp_status pxp_calibration_from_pose(const pxp_raw_camera cameras[2], const double rotation[9],
                                     const double translation[3], pxp_calibration *calibration,
                                     pxp_error *error) {
    if (!cameras || !rotation || !translation || !calibration)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the cameras, pose or calibration is NULL");
    pxp_calibration made = pxp_calibration_of(NAN, sqrt(dot3(translation, translation)));
    made.raw = true;
    memcpy(made.cameras, cameras, sizeof made.cameras);
    if (!is_rotation(rotation))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the rotation between the cameras is not a rotation matrix");
    PXP_TRY(check_length("baseline", made.baseline, error));
    PXP_TRY(align_cameras(rotation, translation, &made, error));
    PXP_TRY(pxp_calibration_check(&made, error));

    const double *k = cameras[PXP_LEFT].matrix;
    if (is_rectified(&made.cameras[PXP_LEFT], k) && is_rectified(&made.cameras[PXP_RIGHT], k))
        made = (pxp_calibration){.intrinsics = {k[0], k[4], k[2], k[5]},
                                 .baseline = made.baseline,
                                 .disparity_offset = cameras[PXP_RIGHT].matrix[2] - k[2]};
    *calibration = made;
    return PXP_OK;
}

static pxp_status check_size(const pxp_calibration *calibration, int width, int height,
                             pxp_error *error) {
    if (!is_image_size(width, height))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "images cannot be %dx%d", width, height);
    if (calibration->width == width && calibration->height == height)
        return PXP_OK;
    if (calibration->width)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the calibration is for images of %dx%d, but these are %dx%d",
                        calibration->width, calibration->height, width, height);
    const double *raw = calibration->cameras[PXP_LEFT].matrix;
    const double x = calibration->raw ? raw[2] : calibration->intrinsics[2];
    const double y = calibration->raw ? raw[5] : calibration->intrinsics[3];
    if (fabs(x / width - 0.5) > MOST_OFF_CENTER || fabs(y / height - 0.5) > MOST_OFF_CENTER)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the calibration seems to be for another image size: its principal point "
                        "(%g, %g) is far from the centre of %dx%d; if that is right, add the width "
                        "and height to it",
                        x, y, width, height);
    return PXP_OK;
}

pxp_status pxp_calibration_fit(pxp_calibration *calibration, int width, int height,
                               pxp_error *error) {
    PXP_TRY(pxp_calibration_check(calibration, error));
    PXP_TRY(check_size(calibration, width, height, error));
    pxp_calibration fitted = *calibration;
    fitted.width = width;
    fitted.height = height;
    if (leaves_view_open(&fitted)) {
        PXP_TRY(pxp_choose_view(&fitted, error));
    } else if (leaves_center_open(&fitted)) {
        fitted.intrinsics[2] = (width - 1) / 2.0;
        fitted.intrinsics[3] = (height - 1) / 2.0;
    }
    *calibration = fitted;
    return PXP_OK;
}
