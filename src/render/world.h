/* The bodies of a scene, and where they and the camera are in each frame. The world's axes are
 * those of the camera in frame 0. */
#ifndef PXP_RENDER_WORLD_H
#define PXP_RENDER_WORLD_H

#include "pixelpair/io/render.h"
#include "render/space.h"
#include "render/texture.h"

typedef enum body_shape {
    SHAPE_PLANE,
    SHAPE_BALL,
    SHAPE_BOX
} body_shape;

/* A shape about the origin of its own axes. */
typedef struct body {
    body_shape shape;
    vec3 normal;    /* of a plane */
    vec3 half_size; /* of a box */
    double radius;  /* of a ball, or of the ball around a box */
    vec3 centre, attitude;
    vec3 velocity, spin; /* a frame; attitude and spin are angle-axis vectors */
    texture paint;
} body;

enum {
    ROOM_WALLS = 6,
    MAX_BODIES = ROOM_WALLS + 2 * PXP_RENDER_MAX_OBJECTS
};

typedef struct world {
    body bodies[MAX_BODIES];
    int count;
} world;

void pxp_world_build(const pxp_render_options *options, world *scene);

/* From the body's axes to the world's. */
rigid pxp_body_pose(const body *thing, int frame);

/* From the world's axes to the camera's. */
rigid pxp_camera_pose(const pxp_render_options *options, int frame);

#endif
