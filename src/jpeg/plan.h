/* The stages of JPEG distortion and chroma subsampling: see kernels.h. */
#ifndef PXP_JPEG_PLAN_H
#define PXP_JPEG_PLAN_H

#include "jpeg/call.h"
#include "jpeg/kernels.h"
#include "runtime/plan.h"

/* A plan while its pictures are added. Set the first five fields and zero the rest. */
typedef struct pxp_jpeg_job {
    const pxp_jpeg_call *call;
    pxp_plan *plan;
    bool on_gpu;
    bool dry_run;           /* only looks for floats out of range, and writes no output */
    int32_t *first_outlier; /* see pxp_code_tiles_args */
    int pictures, sites[PXP_GRIDS];
    pxp_jpeg_picture latest;
} pxp_jpeg_job;

/* Gives a pair of views, which the kernels can reach, its sites and scratch. */
void pxp_jpeg_add_picture(pxp_jpeg_job *job, const pxp_image *input, const pxp_image *output);

/* Appends the stages. `list` is where the kernels will find all the pictures, or NULL if the only
 * one is a batch. `qualities` is where they will find the call's, or NULL. */
void pxp_jpeg_plan(const pxp_jpeg_job *job, const pxp_jpeg_picture *list, const void *qualities);

#endif
