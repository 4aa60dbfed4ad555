#include "io/calibration/dialects.h"

#include "runtime/error.h"

#include <math.h>
#include <string.h>

/* OpenCV fixes no names. These are those of its samples and documentation, and common variations.
 */
static const char *const MATRICES[] = {
    "M1 K1 cameraMatrix1 cameraMatrixL camera_matrix_left left_camera_matrix K_left left.K",
    "M2 K2 cameraMatrix2 cameraMatrixR camera_matrix_right right_camera_matrix K_right right.K"};
static const char *const DISTORTIONS[] = {
    "D1 distCoeffs1 distCoeffsL dist_coeffs_left left_distortion_coefficients D_left left.D",
    "D2 distCoeffs2 distCoeffsR dist_coeffs_right right_distortion_coefficients D_right right.D"};
static const char *const RECTIFICATIONS[] = {"R1 left.R", "R2 right.R"};
static const char *const PROJECTIONS[] = {"P1 left.P", "P2 right.P"};
static const char ROTATION[] = "R rotation rotation_matrix";
static const char TRANSLATION[] = "T translation translation_vector";

static const char OPENCV_LENSES[] =
    "plumb_bob rational_polynomial radtan radial-tangential brown_conrady pinhole opencv none";
static const char OTHER_LENSES[] = "fisheye opencv_fisheye equidistant equi KannalaBrandt "
                                   "KannalaBrandt8 omni omnidir mei fov ds eucm scaramuzza";

/* Files round their numbers: to pixels with three decimals, or to seven digits. */
static bool nearly_equal(double a, double b) {
    return fabs(a - b) <= 0.01 + 1e-5 * fabs(a);
}

/* The cameras of a rectified pair differ only in cx. Their rows are `columns` long. */
static pxp_status take_intrinsics(const double *left, const double *right, int columns,
                                  pxp_calibration *calibration, pxp_error *error) {
    const double expected[3][3] = {
        {left[0], 0, 0}, {0, left[columns + 1], left[columns + 2]}, {0, 0, 1}};
    for (int i = 0; i < 9; i++) {
        const int at = i / 3 * columns + i % 3;
        const double value = expected[i / 3][i % 3];
        if (i != 2 && !(nearly_equal(value, left[at]) && nearly_equal(value, right[at])))
            return PXP_FAIL(error, PXP_ERROR_FORMAT,
                            "its cameras are not those of a rectified pair, which are both "
                            "[fx 0 cx; 0 fy cy; 0 0 1] and differ only in cx");
    }
    memcpy(calibration->intrinsics, (double[]){left[0], expected[1][1], left[2], expected[1][2]},
           sizeof calibration->intrinsics);
    calibration->disparity_offset = right[2] - left[2];
    return PXP_OK;
}

static pxp_status take_projections(const pxp_entries *entries, const char *const names[2],
                                   pxp_calibration *calibration, pxp_error *error) {
    double left[12], right[12];
    PXP_TRY(pxp_entries_read(entries, names[PXP_LEFT], 12, left, error));
    PXP_TRY(pxp_entries_read(entries, names[PXP_RIGHT], 12, right, error));
    if (fabs(left[7] - right[7]) > fabs(left[3] - right[3]))
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "its cameras are not side by side");
    if (left[3] < right[3])
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "its second camera is left of the first");
    calibration->baseline = (left[3] - right[3]) / left[0];
    return take_intrinsics(left, right, 4, calibration, error);
}

static pxp_status read_whole(const pxp_entries *entries, const char *names, int count, int *values,
                             pxp_error *error) {
    double numbers[2];
    PXP_TRY(pxp_entries_read(entries, names, count, numbers, error));
    for (int i = 0; i < count; i++) {
        if (numbers[i] < 1 || numbers[i] > PXP_MAX_SIDE || numbers[i] != floor(numbers[i]))
            return PXP_FAIL(error, PXP_ERROR_FORMAT, "%s must be whole and from 1 to %d, not %g",
                            pxp_entries_find(entries, names)->name, PXP_MAX_SIDE, numbers[i]);
        values[i] = (int)numbers[i];
    }
    return PXP_OK;
}

pxp_status pxp_interpret_size(const pxp_entries *entries, pxp_calibration *calibration,
                              pxp_error *error) {
    static const char SIZE[] = "image_size img_size size resolution S_rect_02";
    static const char WIDTH[] = "width image_width image_size.width left.width";
    static const char HEIGHT[] = "height image_height image_size.height left.height";
    if (pxp_entries_find(entries, WIDTH) || pxp_entries_find(entries, HEIGHT)) {
        PXP_TRY(read_whole(entries, WIDTH, 1, &calibration->width, error));
        return read_whole(entries, HEIGHT, 1, &calibration->height, error);
    }
    int size[2] = {0};
    if (pxp_entries_find(entries, SIZE))
        PXP_TRY(read_whole(entries, SIZE, 2, size, error));
    calibration->width = size[0];
    calibration->height = size[1];
    return PXP_OK;
}

pxp_status pxp_interpret_middlebury(const pxp_entries *entries, pxp_calibration *calibration,
                                    pxp_error *error) {
    double left[9], right[9];
    PXP_TRY(pxp_entries_read(entries, "cam0", 9, left, error));
    PXP_TRY(pxp_entries_read(entries, "cam1", 9, right, error));
    PXP_TRY(take_intrinsics(left, right, 3, calibration, error));
    if (pxp_entries_find(entries, "doffs"))
        PXP_TRY(pxp_entries_read(entries, "doffs", 1, &calibration->disparity_offset, error));
    if (pxp_entries_find(entries, "ndisp"))
        PXP_TRY(read_whole(entries, "ndisp", 1, &calibration->max_disparity, error));
    return pxp_entries_read(entries, "baseline", 1, &calibration->baseline, error);
}

pxp_status pxp_interpret_kitti(const pxp_entries *entries, pxp_calibration *calibration,
                               pxp_error *error) {
    return take_projections(entries, (const char *[]){"P_rect_02 P2", "P_rect_03 P3"}, calibration,
                            error);
}

static pxp_status check_lens_model(const pxp_entry *entry, pxp_error *error) {
    const char *dot = strrchr(entry->name, '.'), *key = dot ? dot + 1 : entry->name;
    const bool is_on = entry->numbers[0] != 0 || pxp_is_one_of(entry->word, "true yes on");
    const char *model = NULL;
    if (pxp_is_one_of(key, "fisheye fisheye_model is_fisheye use_fisheye") && is_on)
        model = "fisheye";
    else if (pxp_is_one_of(key, "xi xi1 xi2"))
        model = "omnidirectional";
    else if (pxp_is_one_of(key, "distortion_model distortion_type") && *entry->word)
        model = pxp_is_one_of(entry->word, OPENCV_LENSES) ? NULL : entry->word;
    else if (strcasestr(key, "model") || strcasestr(key, "type"))
        model = pxp_is_one_of(entry->word, OTHER_LENSES) ? entry->word : NULL;
    if (!model)
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_FORMAT,
                    "its lens model is %s (line %d), and only OpenCV's pinhole model is supported",
                    model, entry->line);
}

/* OpenCV's fisheye model also has four numbers, and its files need not name it. Its last two are
 * radial, and usually larger than any real lens's tangential terms. */
static bool looks_like_fisheye(const pxp_entry *terms) {
    const double most_tangential = 0.01;
    return terms->count == 4 &&
           fmax(fabs(terms->numbers[2]), fabs(terms->numbers[3])) > most_tangential;
}

static pxp_status read_camera(const pxp_entries *entries, pxp_side side, pxp_raw_camera *camera,
                              pxp_error *error) {
    const pxp_entry *terms;
    PXP_TRY(pxp_entries_read(entries, MATRICES[side], 9, camera->matrix, error));
    PXP_TRY(pxp_entries_require(entries, DISTORTIONS[side], &terms, error));
    const int count = terms->count;
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != PXP_DISTORTION_TERMS)
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "%s on line %d has %d numbers, but the supported lens model has 4, 5, 8, "
                        "12 or 14",
                        terms->name, terms->line, count);
    if (looks_like_fisheye(terms))
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "%s on line %d looks like a fisheye's k1 k2 k3 k4, and only OpenCV's "
                        "pinhole model is supported; if it is k1 k2 p1 p2, add a fifth number, 0",
                        terms->name, terms->line);
    memcpy(camera->distortion, terms->numbers, sizeof camera->distortion);
    return PXP_OK;
}

/* The file's own rectification comes first, so that results fit whatever else was made with it. */
static pxp_status take_raw_cameras(const pxp_entries *entries, pxp_calibration *calibration,
                                   pxp_error *error) {
    pxp_raw_camera cameras[2] = {0};
    for (int side = PXP_LEFT; side <= PXP_RIGHT; side++)
        PXP_TRY(read_camera(entries, side, &cameras[side], error));
    if (pxp_entries_find(entries, RECTIFICATIONS[0]) && pxp_entries_find(entries, PROJECTIONS[0])) {
        for (int side = PXP_LEFT; side <= PXP_RIGHT; side++)
            PXP_TRY(
                pxp_entries_read(entries, RECTIFICATIONS[side], 9, cameras[side].rotation, error));
        memcpy(calibration->cameras, cameras, sizeof cameras);
        calibration->raw = true;
        return take_projections(entries, PROJECTIONS, calibration, error);
    }
    double rotation[9], translation[3];
    PXP_TRY(pxp_entries_read(entries, ROTATION, 9, rotation, error));
    PXP_TRY(pxp_entries_read(entries, TRANSLATION, 3, translation, error));
    return pxp_calibration_from_pose(cameras, rotation, translation, calibration, error);
}

/* Q = [1 0 0 -cx; 0 1 0 -cy; 0 0 0 f; 0 0 1/baseline offset/baseline] */
static pxp_status take_reprojection(const pxp_entries *entries, pxp_calibration *calibration,
                                    pxp_error *error) {
    double q[16];
    PXP_TRY(pxp_entries_read(entries, "Q", 16, q, error));
    if (q[0] != 1 || q[5] != 1 || q[10] != 0)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "its Q is not of the form that OpenCV gives");
    *calibration = (pxp_calibration){.intrinsics = {q[11], q[11], -q[3], -q[7]},
                                     .baseline = 1 / q[14],
                                     .disparity_offset = q[15] / q[14]};
    return PXP_OK;
}

pxp_status pxp_interpret_opencv(const pxp_entries *entries, pxp_calibration *calibration,
                                pxp_error *error) {
    for (int i = 0; i < entries->count; i++)
        PXP_TRY(check_lens_model(&entries->items[i], error));
    const bool has_cameras =
        pxp_entries_find(entries, MATRICES[0]) || pxp_entries_find(entries, MATRICES[1]);
    const bool has_pose =
        pxp_entries_find(entries, ROTATION) || pxp_entries_find(entries, RECTIFICATIONS[0]);
    if (has_cameras != has_pose)
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "it has no %s; if they are in another file, join the two with cat",
                        has_cameras ? "R and T" : "M1, D1, M2 and D2");
    if (has_cameras)
        return take_raw_cameras(entries, calibration, error);
    if (pxp_entries_find(entries, PROJECTIONS[0]))
        return take_projections(entries, PROJECTIONS, calibration, error);
    if (pxp_entries_find(entries, "Q"))
        return take_reprojection(entries, calibration, error);
    return PXP_FAIL(error, PXP_ERROR_FORMAT,
                    "it is not a stereo calibration, which has M1, D1, M2, D2, R and T, or P1 and "
                    "P2, or Q");
}
