/* The kernels that connect depth, cameras and flow, and their arguments. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_H
#define PXP_GEOMETRY_CAMERA_KERNELS_H

#include "geometry/precision.h"
#include "pixelpair/camera.h"

#include <stdalign.h>

/* The fields of pxp_cameras, in order. */
typedef enum pxp_parameter_kind {
    PXP_INTRINSICS,
    PXP_SECOND_INTRINSICS,
    PXP_ROTATION,
    PXP_TRANSLATION,
    PXP_PARAMETERS
} pxp_parameter_kind;

enum {
    PXP_MOST_VALUES = 9, /* of a parameter */
    PXP_ROW_SUMS = 9,    /* that a site adds up for the cameras' gradients */
    PXP_SUM_PARTS = 16   /* into which the rows' sums are first gathered */
};

typedef struct pxp_matrix {
    double at[3][3];
} pxp_matrix;

/* One sample's cameras in the scratch. A pixel p = (x, y, 1) at depth d is seen at
 * d (p + D p) + b, up to scale, where D = K2 R K1^-1 - I and b = K2 t. */
typedef struct pxp_view_pair {
    double projection64[3][4]; /* D and b; NaN if the cameras are invalid */
    alignas(16) float projection[3][4];
    pxp_matrix first, second, rotation; /* K1 and K2 in pixels, and R */
    double translation[3];
    double given_rotation[4]; /* the quaternion or angle-axis vector */
} pxp_view_pair;

PXP_BEGIN_ARGS

/* An array with no data has its values here, row by row. A zeroed array was not given. */
typedef struct pxp_parameter {
    pxp_image array;
    double values[PXP_MOST_VALUES];
} pxp_parameter;

/* Pixels to a unit of the intrinsics, and the first pixel's centre in pixels from their origin. */
typedef struct pxp_intrinsic_units {
    double scale[2], center;
} pxp_intrinsic_units;

typedef struct pxp_cameras_args {
    pxp_parameter parameters[PXP_PARAMETERS];
    pxp_intrinsic_units units;
    size_t pair;
} pxp_cameras_args;

typedef struct pxp_depth_args {
    pxp_image depth, flow, valid;
    size_t pair;
    double flow_scale64[2]; /* from pixels to the flow's units, or back for flow_to_depth */
    float flow_scale[2];
    float min_parallax;
    int inverse_depth;
} pxp_depth_args;

/* `forward.flow` is the incoming gradient. */
typedef struct pxp_depth_backward_args {
    pxp_depth_args forward;
    pxp_image depth_gradient;
    size_t row_sums; /* PXP_ROW_SUMS doubles for each site; 0 if no camera needs a gradient */
} pxp_depth_backward_args;

typedef struct pxp_camera_gradients_args {
    pxp_image gradients[PXP_PARAMETERS];
    pxp_intrinsic_units units;
    size_t pair, row_sums;
    size_t parts; /* for each part and sum: the plain total, and that weighted by y */
    int rows;
    int same_intrinsics;
} pxp_camera_gradients_args;

PXP_END_ARGS

extern const pxp_kernel pxp_prepare_cameras_kernel, pxp_gather_row_sums_kernel,
    pxp_camera_gradients_kernel;

/* For packed float32, by the packing of the flow. */
extern const pxp_kernel pxp_project_to_planes_kernel, pxp_project_to_pairs_kernel;
extern const pxp_kernel pxp_backward_from_planes_kernel, pxp_backward_from_pairs_kernel;

PXP_DECLARE_REAL_KERNELS(project_depth)
PXP_DECLARE_REAL_KERNELS(triangulate)
PXP_DECLARE_REAL_KERNELS(project_backward)

#endif
