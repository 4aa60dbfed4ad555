/* Cameras as a command line gives them: typed as numbers, or in files. */
#ifndef CLI_GEOMETRY_CAMERAS_H
#define CLI_GEOMETRY_CAMERAS_H

#include "common/command.h"

/* --intrinsics and --second-intrinsics. */
extern const cli_option cli_lens_options[];

/* --calib, and --rotation and --translation or --pose. */
extern const cli_option cli_pose_options[];

/* The views point into the values, so this must not be copied. */
typedef struct cli_cameras {
    pxp_cameras views;
    double intrinsics[9], second_intrinsics[9], rotation[9], translation[3];
} cli_cameras;

/* The intrinsics that were typed, or else those of `calibration`, which is NULL or has been fitted
 * to the images. It is an error to have both or neither. */
pxp_status cli_read_intrinsics(const cli_arguments *arguments, const pxp_calibration *calibration,
                               cli_cameras *cameras, pxp_error *error);

/* All that the two tables describe, for images like `size`. */
pxp_status cli_read_cameras(const cli_arguments *arguments, const pxp_image *size,
                            cli_cameras *cameras, pxp_error *error);

/* Three lines of [R | t], which --pose reads back exactly. */
void cli_print_pose(FILE *stream, const double rotation[9], const double translation[3]);

#endif
