#include "render/world.h"

/* Each draw is a statement of its own, since C leaves the order of arguments open. */
typedef struct dice {
    uint32_t seed, draws;
} dice;

static uint32_t roll(dice *random) {
    return scramble(scramble(random->seed) + random->draws++);
}

static double uniform(dice *random, double low, double high) {
    return low + (high - low) * roll(random) / (double)UINT32_MAX;
}

static vec3 in_cube(dice *random, double low, double high) {
    vec3 v;
    v.x = uniform(random, low, high);
    v.y = uniform(random, low, high);
    v.z = uniform(random, low, high);
    return v;
}

static vec3 of_length(dice *random, double length) {
    return vec3_scale(vec3_unit(in_cube(random, -1, 1)), length);
}

pxp_render_options pxp_render_defaults(int width, int height, uint32_t seed) {
    dice random = {~seed, 0};
    const vec3 turn = of_length(&random, 0.5 * M_PI / 180);
    const vec3 step = of_length(&random, 0.15);
    return (pxp_render_options){.width = width,
                                .height = height,
                                .seed = seed,
                                .focal_length = 0.9 * (width > height ? width : height),
                                .baseline = 0.2,
                                .rotation = {turn.x, turn.y, turn.z},
                                .translation = {step.x, step.y, step.z},
                                .still_objects = 6,
                                .moving_objects = 3,
                                .object_speed = 0.1,
                                .plane_depth = 5,
                                .plane_normal = {0.4, 0.25, -1}};
}

static body *add_body(world *scene, dice *random, body_shape shape, vec3 centre) {
    body *added = &scene->bodies[scene->count++];
    *added = (body){.shape = shape, .centre = centre};
    added->paint.seed = roll(random);
    added->paint.dark = in_cube(random, 0.03, 0.35);
    added->paint.light = in_cube(random, 0.6, 1);
    return added;
}

static void add_plane(world *scene, dice *random, vec3 point, vec3 normal) {
    add_body(scene, random, SHAPE_PLANE, point)->normal = vec3_unit(normal);
}

static void add_room(world *scene, dice *random) {
    static const struct {
        vec3 point, normal;
    } WALLS[ROOM_WALLS] = {{{0, 0, 12}, {0.15, 0, -1}}, {{0, 0, -12}, {0, 0, 1}},
                           {{0, 2, 0}, {0, -1, 0}},     {{0, -4.5, 0}, {0, 1, 0}},
                           {{-5, 0, 0}, {1, 0, 0}},     {{5.5, 0, 0}, {-1, 0, 0}}};
    for (int i = 0; i < ROOM_WALLS; i++)
        add_plane(scene, random, WALLS[i].point, WALLS[i].normal);
}

typedef struct object_kind {
    double near, far, least_radius, greatest_radius;
} object_kind;

static const object_kind STILL = {6, 9.5, 0.5, 0.9}, MOVING = {3.8, 5, 0.5, 0.62};

/* Object `index` of `count` has its own column of the picture, so that few hide each other. */
static body *add_object(world *scene, dice *random, const pxp_render_options *options,
                        const object_kind *kind, int index, int count) {
    const double depth = uniform(random, kind->near, kind->far);
    const double column = (index + uniform(random, 0.3, 0.7)) / count - 0.5;
    const double row = uniform(random, -0.3, 0.25);
    const double metres_a_pixel = depth / options->focal_length;
    const vec3 centre = {0.85 * column * options->width * metres_a_pixel,
                         row * options->height * metres_a_pixel, depth};
    body *object = add_body(scene, random, index % 2 ? SHAPE_BALL : SHAPE_BOX, centre);
    object->radius = uniform(random, kind->least_radius, kind->greatest_radius);
    object->attitude = in_cube(random, -1, 1);
    if (object->shape == SHAPE_BOX) {
        object->half_size = vec3_scale(in_cube(random, 0.6, 0.9), object->radius);
        object->radius = vec3_length(object->half_size);
    }
    return object;
}

static void set_moving(body *object, dice *random, double speed) {
    const double heading = uniform(random, 0, 2 * M_PI);
    const vec3 course = {cos(heading), sin(heading), uniform(random, -0.5, 0.5)};
    object->velocity = vec3_scale(course, speed * uniform(random, 0.8, 1.2));
    object->spin = of_length(random, 0.3 * speed / object->radius);
}

void pxp_world_build(const pxp_render_options *options, world *scene) {
    dice random = {options->seed, 0};
    scene->count = 0;
    if (options->layout == PXP_RENDER_PLANE) {
        add_plane(scene, &random, (vec3){0, 0, options->plane_depth},
                  vec3_from(options->plane_normal));
        return;
    }
    add_room(scene, &random);
    for (int i = 0; i < options->still_objects; i++)
        add_object(scene, &random, options, &STILL, i, options->still_objects);
    for (int i = 0; i < options->moving_objects; i++) {
        body *object = add_object(scene, &random, options, &MOVING, i, options->moving_objects);
        set_moving(object, &random, options->object_speed);
    }
}

rigid pxp_body_pose(const body *thing, int frame) {
    const vec3 centre = vec3_add(thing->centre, vec3_scale(thing->velocity, frame));
    return rigid_then(rigid_from(thing->attitude, (vec3){0}),
                      rigid_from(vec3_scale(thing->spin, frame), centre));
}

rigid pxp_camera_pose(const pxp_render_options *options, int frame) {
    const rigid step = rigid_from(vec3_from(options->rotation), vec3_from(options->translation));
    rigid pose = rigid_from((vec3){0}, (vec3){0});
    for (int i = 0; i < frame; i++)
        pose = rigid_then(pose, step);
    return pose;
}
