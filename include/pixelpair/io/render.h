/* Seeded, textured 3D scenes with exact flow, disparity, depth, pose and occlusion.
 *
 * Cameras look along +z, with x to the right and y down. Lengths are in metres. */
#ifndef PIXELPAIR_IO_RENDER_H
#define PIXELPAIR_IO_RENDER_H

#include "pixelpair/image.h"

#include <stdint.h>

typedef enum pxp_render_layout {
    PXP_RENDER_ROOM, /* boxes and balls, from about 3 m away, in a room 12 m deep */
    PXP_RENDER_PLANE /* one endless plane, and nothing else */
} pxp_render_layout;

enum {
    PXP_RENDER_MAX_OBJECTS = 32, /* of each kind */
    PXP_RENDER_MAX_FRAME = 10000
};

typedef struct pxp_render_options {
    int width, height;
    uint32_t seed;            /* of the textures and the objects */
    pxp_render_layout layout; /* default: the room */
    /* The first view's place in a sequence: the second view of frame n is the first of frame n + 1.
     * Everything keeps its course, so slow it down for more than about 20 frames. Default: 0. */
    int frame;

    double focal_length; /* in pixels; default: 0.9 times the longer side */
    double baseline;     /* to the right camera; default: 0.2; 0 renders no right view */
    /* The pose from each frame to the next, as an angle-axis vector and a translation. Default:
     * about half a degree and 0.15 m, in directions drawn from the seed. */
    double rotation[3], translation[3];

    int still_objects;   /* default: 6 */
    int moving_objects;  /* default: 3, which cover about a fifth of a 16:9 picture */
    double object_speed; /* a frame, roughly; default: 0.1 */

    double plane_depth;     /* on the optical axis of frame 0; default: 5 */
    double plane_normal[3]; /* of any length; default: (0.4, 0.25, -1) */
} pxp_render_options;

/* All images are packed. The truth is that of the first view, at the pixels' centres, and is NaN
 * where a ray meets nothing. Masks are PXP_GRAY uint8, and 255 where they hold. */
typedef struct pxp_rendering {
    pxp_image first, second; /* PXP_RGB uint8 */
    pxp_image flow;          /* from first to second, at occluded pixels too */
    pxp_image depth;         /* along z */
    pxp_image occluded;      /* the point is hidden in the second view, or outside it */
    pxp_image moving;        /* the point moves by itself */

    /* These three have no data if the baseline is 0. */
    pxp_image right; /* at the time of `first` */
    pxp_image disparity;
    pxp_image occluded_right;

    double intrinsics[4];               /* fx, fy, cx, cy */
    double rotation[9], translation[3]; /* X2 = R X1 + t, row-major */
} pxp_rendering;

PXP_API pxp_render_options pxp_render_defaults(int width, int height, uint32_t seed);

/* After a failure there is nothing to free. */
PXP_API pxp_status pxp_render(const pxp_render_options *options, pxp_rendering *rendering,
                              pxp_error *error);

PXP_API void pxp_rendering_free(pxp_rendering *rendering);

#endif
