/* The kernels that every flow engine uses, and their arguments. */
#ifndef PXP_FLOW_KERNELS_H
#define PXP_FLOW_KERNELS_H

#include "image/kernels.h"

PXP_BEGIN_ARGS

/* Float planes in the scratch, of which the first two are a dense flow's x and y in pixels of its
 * pyramid level. A row holds its even columns, then its odd ones, so that a colour of the
 * checkerboard is contiguous. At least two columns of zeros follow the image. */
typedef struct pxp_field {
    size_t offset;
    int width, height;
    int half;         /* floats in half a row; a multiple of 8 */
    int plane_stride; /* floats from plane to plane */
} pxp_field;

enum {
    PXP_PRIOR_OCTAVES = 2,
    PXP_UPSAMPLE_ROWS = 4, /* of the result, for one site */
    PXP_PROBES_ACROSS = 16,
    PXP_PROBES = PXP_PROBES_ACROSS * PXP_PROBES_ACROSS
};

/* Vectors for an engine to try, in pixels of the input. An image without data has none. */
typedef struct pxp_hints {
    pxp_image given;                  /* the caller's, for direction 0 */
    pxp_image prior;                  /* an earlier result; its items are the directions */
    int given_octaves, prior_octaves; /* a pixel of each covers 2^octaves of the input */
} pxp_hints;

typedef struct pxp_upsample_args {
    pxp_field from; /* its first plane for a map, or two for a flow */
    pxp_image to;
    int octaves; /* the result has 2^octaves pixels to a pixel of the field */
    float gain;  /* on the values */
} pxp_upsample_args;

typedef struct pxp_decimate_args {
    pxp_field from, to;
    int octaves; /* `from` has 2^octaves pixels to a pixel of `to` */
    int planes;
} pxp_decimate_args;

typedef struct pxp_assess_args {
    pxp_field flow, opposite;
    pxp_field to; /* confidence, then occlusion */
    float pixel;  /* of the fields, in pixels of the input */
    int reach;    /* of the comparison with nearby vectors, in pixels of the fields */
} pxp_assess_args;

typedef struct pxp_match_args {
    pxp_level level; /* of the field's size */
    pxp_field flow;
    size_t verdicts; /* a float for each probe, and then their share of matches */
    pxp_image share; /* the caller's, if it has data */
} pxp_match_args;

typedef struct pxp_forget_args {
    pxp_image prior;
    size_t share;
} pxp_forget_args;

PXP_END_ARGS

extern const pxp_kernel pxp_upsample_flow_kernel, pxp_upsample_map_kernel, pxp_decimate_kernel;
extern const pxp_kernel pxp_assess_kernel;
extern const pxp_kernel pxp_probe_match_kernel, pxp_count_matches_kernel, pxp_forget_prior_kernel;

#endif
