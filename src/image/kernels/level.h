/* Addressing and sampling the planes of a pyramid level. */
#ifndef PXP_IMAGE_KERNELS_LEVEL_H
#define PXP_IMAGE_KERNELS_LEVEL_H

#include "image/kernels.h"
#include "runtime/lanes.h"

/* Pixel (0, 0) of a frame's first channel. */
PXP_INLINE float *level_origin(const pxp_level *level, int frame, pxp_site site) {
    return (float *)pxp_locate(&level->frames[frame], site) +
           (ptrdiff_t)level->pad * (level->stride + 1);
}

/* The eight columns of some rows that a site writes, where a stage fills both frames with
 * their padding. */
typedef struct level_strip {
    int frame, x, y;
    float *pixels;
} level_strip;

PXP_INLINE level_strip level_strip_of(const pxp_level *level, pxp_site site, int rows) {
    const int strips = level->rows / rows;
    level_strip strip;
    strip.frame = site.row >= strips;
    strip.x = site.column * PXP_LANES - level->pad;
    strip.y = (site.row - strip.frame * strips) * rows - level->pad;
    strip.pixels =
        level_origin(level, strip.frame, site) + (ptrdiff_t)strip.y * level->stride + strip.x;
    return strip;
}

PXP_INLINE void level_strip_store(const pxp_level *level, const level_strip *strip, int channel,
                                  int row, vfloat values) {
    vf_store(strip->pixels + (channel * level->channel_stride + (ptrdiff_t)row * level->stride),
             values);
}

/* Whether positions lie within the pixel centres of a level, give or take `margin`. */
PXP_INLINE vmask level_contains(const pxp_level *level, vfloat x, vfloat y, float margin) {
    return vf_above(x, -margin) & vf_below(x, (float)(level->width - 1) + margin) &
           vf_above(y, -margin) & vf_below(y, (float)(level->height - 1) + margin);
}

/* Bilinear samples at each lane's own position, clamped to the plane. */
PXP_INLINE vfloat level_sample(const pxp_level *level, const float *plane, vfloat x, vfloat y) {
    x = vf_clamp(x, 0.0f, (float)(level->width - 1));
    y = vf_clamp(y, 0.0f, (float)(level->height - 1));
    const vfloat left = vf_floor(x), top = vf_floor(y);
    const vint index = vf_to_int(top) * level->stride + vf_to_int(left);
    vfloat a, b, c, d;
    vf_gather_adjacent(plane, index, &a, &b);
    vf_gather_adjacent(plane + level->stride, index, &c, &d);
    return vf_lerp(vf_lerp(a, b, x - left), vf_lerp(c, d, x - left), y - top);
}

#endif
