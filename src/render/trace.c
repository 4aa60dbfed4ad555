/* A ray is eye + t * direction in a body's axes. Its direction has z = 1 in the camera's axes, so
 * that t is the depth. */
#include "render/trace.h"

#include <stdbool.h>

enum {
    EDGE_SAMPLES = 4 /* a side, in a pixel that shows more than one body */
};

/* The light is fixed to each body, so that a point keeps its colour as the body turns. */
static const vec3 LIGHT = {-0.36, -0.8, -0.48};
static const double SHADING = 0.15;

void pxp_view_set_up(view *camera, const world *scene, const pxp_render_options *options, int frame,
                     double offset) {
    *camera = (view){.scene = scene,
                     .width = options->width,
                     .height = options->height,
                     .focal_length = options->focal_length,
                     .centre_x = (options->width - 1) / 2.0,
                     .centre_y = (options->height - 1) / 2.0};
    rigid pose = pxp_camera_pose(options, frame);
    pose.shift.x -= offset;
    for (int i = 0; i < scene->count; i++) {
        const rigid to_camera = rigid_then(pxp_body_pose(&scene->bodies[i], frame), pose);
        camera->to_camera[i] = to_camera;
        camera->eye[i] = rigid_turn_back(&to_camera, vec3_scale(to_camera.shift, -1));
    }
}

/* Narrows the range of t to that within one pair of a box's faces. */
static void clip(double eye, double direction, double half_size, double *enter, double *leave) {
    const double near = (-copysign(half_size, direction) - eye) / direction;
    const double far = (copysign(half_size, direction) - eye) / direction;
    *enter = near > *enter ? near : *enter;
    *leave = far < *leave ? far : *leave;
}

static double enter_box(vec3 half_size, vec3 eye, vec3 direction) {
    double enter = -INFINITY, leave = INFINITY;
    clip(eye.x, direction.x, half_size.x, &enter, &leave);
    clip(eye.y, direction.y, half_size.y, &enter, &leave);
    clip(eye.z, direction.z, half_size.z, &enter, &leave);
    return enter <= leave ? enter : NAN;
}

/* The depth at which a ray, in the camera's axes, enters a body. Not above 0 if it never does. */
static double enter_body(const view *camera, int index, vec3 ray) {
    const body *thing = &camera->scene->bodies[index];
    const rigid *to_camera = &camera->to_camera[index];
    const vec3 eye = camera->eye[index];
    if (thing->shape == SHAPE_PLANE)
        return -vec3_dot(thing->normal, eye) /
               vec3_dot(thing->normal, rigid_turn_back(to_camera, ray));
    const double a = vec3_dot(ray, ray), b = vec3_dot(ray, to_camera->shift);
    const double discriminant = b * b - a * (vec3_dot(eye, eye) - thing->radius * thing->radius);
    if (discriminant < 0)
        return NAN;
    if (thing->shape == SHAPE_BALL)
        return (b - sqrt(discriminant)) / a;
    return enter_box(thing->half_size, eye, rigid_turn_back(to_camera, ray));
}

static vec3 normal_at(const body *thing, vec3 point) {
    if (thing->shape == SHAPE_PLANE)
        return thing->normal;
    if (thing->shape == SHAPE_BALL)
        return vec3_scale(point, 1 / thing->radius);
    const vec3 half = thing->half_size;
    const vec3 reach = {fabs(point.x) / half.x, fabs(point.y) / half.y, fabs(point.z) / half.z};
    if (reach.x >= reach.y && reach.x >= reach.z)
        return (vec3){copysign(1, point.x), 0, 0};
    return reach.y >= reach.z ? (vec3){0, copysign(1, point.y), 0}
                              : (vec3){0, 0, copysign(1, point.z)};
}

hit pxp_view_trace(const view *camera, double x, double y) {
    const vec3 ray = {(x - camera->centre_x) / camera->focal_length,
                      (y - camera->centre_y) / camera->focal_length, 1};
    hit nearest = {.body = -1, .depth = INFINITY};
    for (int i = 0; i < camera->scene->count; i++) {
        const double depth = enter_body(camera, i, ray);
        if (depth > 0 && depth < nearest.depth) {
            nearest.body = i;
            nearest.depth = depth;
        }
    }
    if (nearest.body < 0)
        return nearest;
    const vec3 direction = rigid_turn_back(&camera->to_camera[nearest.body], ray);
    nearest.point = vec3_add(camera->eye[nearest.body], vec3_scale(direction, nearest.depth));
    nearest.normal = normal_at(&camera->scene->bodies[nearest.body], nearest.point);
    return nearest;
}

static vec3 shade(const view *camera, hit surface) {
    if (surface.body < 0)
        return (vec3){0};
    const vec3 sight = vec3_add(camera->eye[surface.body], vec3_scale(surface.point, -1));
    const double facing = fabs(vec3_dot(vec3_unit(sight), surface.normal));
    /* A pixel on a slope is 1 / facing times as long as wide. Take a size between the two. */
    const double footprint = surface.depth / (camera->focal_length * sqrt(facing * sqrt(facing)));
    const vec3 colour =
        pxp_texture_colour(&camera->scene->bodies[surface.body].paint, surface.point, footprint);
    return vec3_scale(colour, 1 - SHADING + SHADING * vec3_dot(surface.normal, LIGHT));
}

static vec3 average_over_pixel(const view *camera, int x, int y) {
    vec3 sum = {0};
    for (int row = 0; row < EDGE_SAMPLES; row++)
        for (int column = 0; column < EDGE_SAMPLES; column++) {
            const hit surface = pxp_view_trace(camera, x - 0.5 + (column + 0.5) / EDGE_SAMPLES,
                                               y - 0.5 + (row + 0.5) / EDGE_SAMPLES);
            sum = vec3_add(sum, shade(camera, surface));
        }
    return vec3_scale(sum, 1.0 / (EDGE_SAMPLES * EDGE_SAMPLES));
}

/* Whether a body fills the left or right side of a pixel, judging by its two corners. */
static int body_along(const view *camera, double x, int y) {
    const int upper = pxp_view_trace(camera, x, y - 0.5).body;
    return upper == pxp_view_trace(camera, x, y + 0.5).body ? upper : MAX_BODIES;
}

void pxp_view_paint(const view *camera, uint8_t *rgb) {
    for (int y = 0; y < camera->height; y++) {
        int left = body_along(camera, -0.5, y);
        for (int x = 0; x < camera->width; x++) {
            const int right = body_along(camera, x + 0.5, y);
            const hit centre = pxp_view_trace(camera, x, y);
            const bool is_edge = centre.body != left || centre.body != right;
            const vec3 colour = is_edge ? average_over_pixel(camera, x, y) : shade(camera, centre);
            *rgb++ = (uint8_t)lrint(UINT8_MAX * colour.x);
            *rgb++ = (uint8_t)lrint(UINT8_MAX * colour.y);
            *rgb++ = (uint8_t)lrint(UINT8_MAX * colour.z);
            left = right;
        }
    }
}
