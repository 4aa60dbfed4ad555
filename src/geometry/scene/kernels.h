/* The kernels that fit a pose, find what moves and give scene flow, and their arguments. */
#ifndef PXP_GEOMETRY_SCENE_KERNELS_H
#define PXP_GEOMETRY_SCENE_KERNELS_H

#include "geometry/camera/kernels.h"
#include "geometry/warp/kernels.h"
#include "pixelpair/scene.h"

enum {
    PXP_FIT_CELLS = 64, /* along each side of the image; each gives a sample */
    PXP_FIT_SAMPLES = PXP_FIT_CELLS * PXP_FIT_CELLS,
    PXP_FIT_GUESSES = 256,
    PXP_FIT_PARTS = 32, /* of the samples, which are summed apart */
    PXP_POSE_UNKNOWNS = 6,
    PXP_VOTE_MARGIN = 2 * PXP_LANES /* either side of a plane's row; no vote reaches further */
};

/* What a step of the fit adds up. */
enum {
    PXP_SUM_NORMAL = 0, /* the lower triangle of J^T W J, row by row */
    PXP_SUM_GRADIENT = PXP_POSE_UNKNOWNS * (PXP_POSE_UNKNOWNS + 1) / 2,
    PXP_SUM_WEIGHT = PXP_SUM_GRADIENT + PXP_POSE_UNKNOWNS,
    PXP_SUM_WEIGHTED_ERROR,
    PXP_SUM_USABLE,
    PXP_SUM_AGREEING,
    PXP_FIT_SUMS
};

typedef struct pxp_trial_pose {
    pxp_matrix rotation;
    double translation[3];
} pxp_trial_pose;

/* The fit's part of the scratch. Rays have z = 1. An unusable sample is all zeros. */
typedef struct pxp_fit_memory {
    float ray[2][PXP_FIT_SAMPLES], second_ray[2][PXP_FIT_SAMPLES];
    float inverse_depth[PXP_FIT_SAMPLES];
    float tolerance[PXP_FIT_SAMPLES]; /* the squared error up to which it agrees with a pose */
    float typical_errors[PXP_FIT_GUESSES];
    float sums[PXP_FIT_SUMS][PXP_FIT_PARTS];
    pxp_trial_pose guesses[PXP_FIT_GUESSES], pose;
    float cutoff; /* the squared error at which a sample loses all its weight */
} pxp_fit_memory;

PXP_BEGIN_ARGS

typedef struct pxp_agreement {
    float threshold, relative_threshold;
} pxp_agreement;

typedef struct pxp_fit_args {
    size_t memory, pair;
} pxp_fit_args;

typedef struct pxp_pick_args {
    pxp_fit_args fit;
    pxp_image flow, depth, mask;
    pxp_agreement agreement;
} pxp_pick_args;

typedef struct pxp_report_args {
    pxp_fit_args fit;
    pxp_pose pose;
} pxp_report_args;

/* Planes of floats in the scratch, whose rows have margins. */
typedef struct pxp_vote_planes {
    size_t depth;         /* 0 where unknown, and in the margins */
    size_t second;        /* the grey frame */
    size_t mismatches[2]; /* the second frame less the first, along the flow and the rigid flow */
    size_t votes;
    int stride, height;
} pxp_vote_planes;

typedef struct pxp_compare_args {
    pxp_image first, second, depth, flow, rigid_flow, residual;
    pxp_vote_planes planes;
    pxp_agreement agreement;
} pxp_compare_args;

typedef struct pxp_spread_args {
    pxp_vote_planes planes;
    pxp_image moving; /* written instead of `to`, if it has data */
    size_t to;
    ptrdiff_t reach;
} pxp_spread_args;

typedef struct pxp_scene_flow_args {
    pxp_sampling second_depth;
    pxp_image depth, scene_flow;
    size_t pair;
    float max_depth_change;
    short relative_to_camera, packed; /* the second is of the second depth */
} pxp_scene_flow_args;

PXP_END_ARGS

extern const pxp_kernel pxp_pick_samples_kernel, pxp_guess_pose_kernel, pxp_choose_pose_kernel,
    pxp_weigh_samples_kernel, pxp_improve_pose_kernel, pxp_report_pose_kernel;
extern const pxp_kernel pxp_lay_out_planes_kernel, pxp_compare_flows_kernel, pxp_check_votes_kernel,
    pxp_spread_votes_kernel;
extern const pxp_kernel pxp_lift_flow_kernel;

#endif
