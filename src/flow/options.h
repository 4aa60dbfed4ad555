/* What follows from the options of optical flow. */
#ifndef PXP_FLOW_OPTIONS_H
#define PXP_FLOW_OPTIONS_H

#include "pixelpair/flow.h"

enum {
    PXP_MOST_STEP = 1000
};

static inline int pxp_flow_hint_grid(const pxp_flow_options *options) {
    return options->hint_grid ? options->hint_grid : options->grid;
}

/* The pyramid level whose pixels are the squares of a grid. */
static inline int pxp_grid_octaves(int grid) {
    return __builtin_ctz((unsigned)grid);
}

#endif
