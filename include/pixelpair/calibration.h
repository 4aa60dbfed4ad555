/* The calibration of a stereo rig, and the rectification of its raw images.
 *
 * The conventions are OpenCV's: cameras look along +z with x to the right and y down, pixel centres
 * are integers, and matrices are row-major. pixelpair/io/calibration.h reads calibration files. */
#ifndef PIXELPAIR_CALIBRATION_H
#define PIXELPAIR_CALIBRATION_H

#include "pixelpair/geometry.h"

enum {
    PXP_DISTORTION_TERMS = 14
};

typedef enum pxp_side {
    PXP_LEFT,
    PXP_RIGHT
} pxp_side;

typedef struct pxp_raw_camera {
    double matrix[9]; /* fx, skew, cx; 0, fy, cy; 0, 0, 1 */
    /* k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau_x, tau_y */
    double distortion[PXP_DISTORTION_TERMS];
    double rotation[9]; /* from this camera's frame to the rectified one */
} pxp_raw_camera;

/* A rectified pair has depth = fx * baseline / (disparity + disparity_offset). */
typedef struct pxp_calibration {
    int width, height; /* of the images; zeros if unknown */
    /* fx, fy, cx and cy of the rectified left camera. pxp_calibration_fit chooses those that are
     * NaN: the principal point, or all four if the images are raw. */
    double intrinsics[4];
    double baseline;         /* in any unit, which depths and points then have */
    double disparity_offset; /* cx of the right camera, less that of the left */
    int max_disparity;       /* a bound that the calibration's author gave, or 0 */
    bool raw;                /* whether the images need rectifying; only then is `cameras` used */
    pxp_raw_camera cameras[2];
} pxp_calibration;

/* For rectified images of any size, with the principal point at their centre. */
PXP_API pxp_calibration pxp_calibration_of(double focal_length, double baseline);

/* From the matrix and distortion of two cameras, and the pose X_right = R X_left + t, as OpenCV's
 * stereoCalibrate gives them. Each camera is turned halfway towards the other, and then both so
 * that the baseline is along x. Cameras that are rectified already give a calibration that is not
 * raw. The size is left unknown. */
PXP_API pxp_status pxp_calibration_from_pose(const pxp_raw_camera cameras[2],
                                             const double rotation[9], const double translation[3],
                                             pxp_calibration *calibration, pxp_error *error);

/* Fails if a value is impossible, whatever the images. */
PXP_API pxp_status pxp_calibration_check(const pxp_calibration *calibration, pxp_error *error);

/* Completes a calibration for images of this size. Raw cameras get the widest common view in which
 * no pixel is empty. The operations do this themselves, so call it to learn the intrinsics, or to
 * spare them the work.
 *
 * Fails, and changes nothing, if the calibration is for another size. One that states no size is
 * taken to be for another if its principal point is outside the middle 40% of either axis. */
PXP_API pxp_status pxp_calibration_fit(pxp_calibration *calibration, int width, int height,
                                       pxp_error *error);

/* Where each pixel of a rectified image lies in the raw one, or NaN behind the camera. `map` is two
 * channels of float32, of the images' size. Make it once, and give it to pxp_warp with
 * PXP_WARP_POSITIONS for each frame. */
PXP_API pxp_status pxp_rectification_map(pxp_geometry *geometry, const pxp_calibration *calibration,
                                         pxp_side side, const pxp_image *map, pxp_error *error);

#endif
