/* A sum of octaves of value noise mixes a body's two colours. Each octave has cells of half the
 * size of the last, on a lattice turned against it, so that there is detail at every scale of a
 * pyramid and no direction stands out. Octaves fade as their cells near a pixel's size: what
 * aliased would not move with the surface. */
#include "render/texture.h"

enum {
    MAX_OCTAVES = 12
};

static const double COARSEST_CELL = 0.7;   /* metres */
static const double FADED_CELL = 1.25;     /* pixels; an octave is whole at twice this */
static const double FIRST_AMPLITUDE = 1.0; /* of the sum, before it is squeezed into -1...1 */
static const double PERSISTENCE = 0.88;    /* each octave's amplitude, relative to the last */

/* Twice a rotation, with a shift. */
static const rigid NEXT_OCTAVE = {
    {{4.0 / 3, -2.0 / 3, 4.0 / 3}, {4.0 / 3, 4.0 / 3, -2.0 / 3}, {-2.0 / 3, 4.0 / 3, 4.0 / 3}},
    {0.37, 0.71, 0.13}};

/* Splits a coordinate into its cell and the smoothed weight of the next cell. */
static uint32_t split(double coordinate, double *weight) {
    const double origin = 0x1p31; /* makes truncation round down */
    const double shifted = fabs(coordinate) < origin ? coordinate + origin : 0;
    const int64_t cell = (int64_t)shifted;
    const double t = shifted - (double)cell;
    *weight = t * t * (3 - 2 * t);
    return (uint32_t)cell;
}

static double mix(double a, double b, double weight) {
    return a + weight * (b - a);
}

/* From -1 to 1. */
static double noise(uint32_t seed, vec3 point) {
    const uint32_t x_step = 1, y_step = 1000003, z_step = 715827883; /* far apart */
    vec3 weight;
    const uint32_t corner = seed + split(point.x, &weight.x) * x_step +
                            split(point.y, &weight.y) * y_step + split(point.z, &weight.z) * z_step;
    double edges[4];
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t start = corner + (i & 1) * y_step + (i >> 1) * z_step;
        edges[i] = mix(scramble(start), scramble(start + x_step), weight.x);
    }
    const double value =
        mix(mix(edges[0], edges[1], weight.y), mix(edges[2], edges[3], weight.y), weight.z);
    return value * 0x1p-31 - 1;
}

vec3 pxp_texture_colour(const texture *paint, vec3 point, double footprint) {
    double sum = 0, amplitude = FIRST_AMPLITUDE;
    double sharpness = COARSEST_CELL / (FADED_CELL * footprint);
    point = vec3_scale(point, 0.5 / COARSEST_CELL);
    for (uint32_t octave = 0; octave < MAX_OCTAVES && sharpness > 1; octave++) {
        point = rigid_apply(&NEXT_OCTAVE, point);
        const double fade = sharpness < 2 ? sharpness - 1 : 1;
        sum += fade * amplitude * noise(scramble(paint->seed + octave), point);
        amplitude *= PERSISTENCE;
        sharpness /= 2;
    }
    const double lightness = 0.5 + 0.5 * sum / sqrt(1 + sum * sum);
    return vec3_add(vec3_scale(paint->dark, 1 - lightness), vec3_scale(paint->light, lightness));
}
