/* Solid textures: a colour for every point of a body, the same from every side. */
#ifndef PXP_RENDER_TEXTURE_H
#define PXP_RENDER_TEXTURE_H

#include "render/space.h"

#include <stdint.h>

typedef struct texture {
    uint32_t seed;
    vec3 dark, light; /* red, green and blue, from 0 to 1 */
} texture;

/* A hash: multiplying by 2^32 over the golden ratio carries bits up, and shifts carry them down. */
static inline uint32_t scramble(uint32_t bits) {
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 15) * 0x9e3779b1U;
    return bits ^ bits >> 16;
}

/* The colour at `point`, without the detail that a pixel `footprint` wide cannot resolve. */
vec3 pxp_texture_colour(const texture *paint, vec3 point, double footprint);

#endif
