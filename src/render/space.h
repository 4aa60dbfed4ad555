/* Points and rigid motions in 3D, in double precision so that the truth is exact in float32. */
#ifndef PXP_RENDER_SPACE_H
#define PXP_RENDER_SPACE_H

#include <math.h>

typedef struct vec3 {
    double x, y, z;
} vec3;

static inline vec3 vec3_from(const double v[3]) {
    return (vec3){v[0], v[1], v[2]};
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_scale(vec3 a, double factor) {
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vec3_length(vec3 a) {
    return sqrt(vec3_dot(a, a));
}

static inline vec3 vec3_unit(vec3 a) {
    return vec3_scale(a, 1 / vec3_length(a));
}

/* Maps X to R X + shift. */
typedef struct rigid {
    vec3 rows[3], shift;
} rigid;

static inline vec3 rigid_turn(const rigid *motion, vec3 v) {
    const vec3 *rows = motion->rows;
    return (vec3){vec3_dot(rows[0], v), vec3_dot(rows[1], v), vec3_dot(rows[2], v)};
}

static inline vec3 rigid_turn_back(const rigid *motion, vec3 v) {
    const vec3 *rows = motion->rows;
    return vec3_add(vec3_add(vec3_scale(rows[0], v.x), vec3_scale(rows[1], v.y)),
                    vec3_scale(rows[2], v.z));
}

static inline vec3 rigid_apply(const rigid *motion, vec3 point) {
    return vec3_add(rigid_turn(motion, point), motion->shift);
}

/* `first`, and then `second`. */
static inline rigid rigid_then(rigid first, rigid second) {
    return (rigid){{rigid_turn_back(&first, second.rows[0]),
                    rigid_turn_back(&first, second.rows[1]),
                    rigid_turn_back(&first, second.rows[2])},
                   rigid_apply(&second, first.shift)};
}

/* Rodrigues' formula: R = cos(a) I + sin(a) [n]x + (1 - cos(a)) n n'. */
static inline rigid rigid_from(vec3 angle_axis, vec3 shift) {
    const double angle = vec3_length(angle_axis), c = cos(angle);
    const vec3 n = angle > 0 ? vec3_unit(angle_axis) : angle_axis;
    const vec3 s = vec3_scale(n, sin(angle)), k = vec3_scale(n, 1 - c);
    return (rigid){{vec3_add(vec3_scale(k, n.x), (vec3){c, -s.z, s.y}),
                    vec3_add(vec3_scale(k, n.y), (vec3){s.z, c, -s.x}),
                    vec3_add(vec3_scale(k, n.z), (vec3){-s.y, s.x, c})},
                   shift};
}

#endif
