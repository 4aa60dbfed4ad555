/* Planning the pyramids of a pair of frames. Level l + 1 has half the sides of level l, rounded
 * up, and its pixel x lies at 2x + 1/2 of level l. */
#ifndef PXP_IMAGE_PYRAMID_H
#define PXP_IMAGE_PYRAMID_H

#include "image/source.h"

enum {
    PXP_MAX_LEVELS = 16
};

typedef struct pxp_pyramid_shape {
    int width, height;
    int channels; /* 1 for grey, or 3 for red, green and blue */
    int pad;      /* a multiple of 8 */
    int finest, coarsest;
} pxp_pyramid_shape;

/* Only the levels from `finest` to `coarsest` are kept. */
typedef struct pxp_pyramid {
    pxp_pyramid_shape shape;
    pxp_level levels[PXP_MAX_LEVELS];
    size_t frame_bytes; /* of those levels, for one frame */
} pxp_pyramid;

static inline int pxp_level_side(int side, int level) {
    return pxp_divide_up(side, 1 << level);
}

/* Sizes the levels. They have no place yet. */
void pxp_pyramid_init(pxp_pyramid *pyramid, pxp_pyramid_shape shape);

/* Puts the levels of frame 0 or 1 into the `frame_bytes` at `place`. */
void pxp_pyramid_place(pxp_pyramid *pyramid, int frame, pxp_place place);

/* Adds the stages that fill the pyramids of the first `count` frames, 1 or 2. Returns how they
 * read the frames, for later stages that do so too. */
pxp_import_args pxp_plan_pyramid(pxp_plan *plan, const pxp_pyramid *pyramid,
                                 const pxp_image *frames, int count, pxp_range range);

#endif
