/* NVIDIA's hardware flow engine, which Turing and later GPUs have beside their cores. */
#ifndef PIXELPAIR_NVOF_H
#define PIXELPAIR_NVOF_H

#include "pixelpair/context.h"

typedef enum pxp_nvof_level {
    PXP_NVOF_SLOW,
    PXP_NVOF_MEDIUM,
    PXP_NVOF_FAST
} pxp_nvof_level;

typedef struct pxp_nvof_options {
    pxp_nvof_level level;
    /* The engine's own grid, which is resampled to the results' grid: 1, 2 or 4 (the default).
     * A finer one costs several times as much for about the same error. */
    int grid;
    bool refine; /* pass the engine's vectors through Dense Inverse Search; default: off */
} pxp_nvof_options;

/* A set of grids is their sum: 1, 2 and 4 make 7. */
typedef struct pxp_nvof_info {
    int grids, hint_grids;
    int min_width, min_height, max_width, max_height;
} pxp_nvof_info;

/* What the engine of a CUDA context's device supports. Where there is none, fails and says why. */
PXP_API pxp_status pxp_nvof_describe(pxp_context *context, pxp_nvof_info *info, pxp_error *error);

#endif
