/* Casting rays from a pinhole camera into a world. */
#ifndef PXP_RENDER_TRACE_H
#define PXP_RENDER_TRACE_H

#include "render/world.h"

/* One camera at one time. */
typedef struct view {
    const world *scene;
    int width, height;
    double focal_length, centre_x, centre_y;
    rigid to_camera[MAX_BODIES]; /* from each body's axes */
    vec3 eye[MAX_BODIES];        /* the camera, in each body's axes */
} view;

typedef struct hit {
    int body;           /* -1 if the ray meets nothing */
    double depth;       /* along z; infinite if the ray meets nothing */
    vec3 point, normal; /* in the body's axes */
} hit;

/* The camera of `frame`, moved to its right by `offset`. */
void pxp_view_set_up(view *camera, const world *scene, const pxp_render_options *options, int frame,
                     double offset);

/* The nearest surface at a place in the picture. */
hit pxp_view_trace(const view *camera, double x, double y);

/* Fills a packed RGB image of the view's size. */
void pxp_view_paint(const view *camera, uint8_t *rgb);

#endif
