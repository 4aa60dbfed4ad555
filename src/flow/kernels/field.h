/* Addressing the planes of a pxp_field, and writing vectors to the caller's image. */
#ifndef PXP_FLOW_KERNELS_FIELD_H
#define PXP_FLOW_KERNELS_FIELD_H

#include "flow/kernels.h"
#include "flow/kernels/vector.h"
#include "image/kernels/pixels.h"

enum {
    FIELD_U,
    FIELD_V
};

PXP_INLINE float *field_row(const pxp_field *field, pxp_site site, int plane, int y) {
    return pxp_scratch_floats(site, field->offset) + (ptrdiff_t)plane * field->plane_stride +
           (ptrdiff_t)y * 2 * field->half;
}

/* Where column x lies in a row. */
PXP_INLINE int field_column(const pxp_field *field, int x) {
    return (x & 1) * field->half + (x >> 1);
}

/* Eight neighbouring columns, from an even `x` on. */
PXP_INLINE vfloat field_load(const pxp_field *field, const float *row, int x) {
    return vf_load_zipped(row + x / 2, row + field->half + x / 2);
}

PXP_INLINE void field_store(const pxp_field *field, float *row, int x, vfloat values) {
    vf_store_unzipped(row + x / 2, row + field->half + x / 2, values);
}

/* Each lane's own pixel of a plane, or the nearest one of the field. */
PXP_INLINE vint field_index(const pxp_field *field, vint x, vint y) {
    x = vi_clamp(x, 0, field->width - 1);
    return (vi_clamp(y, 0, field->height - 1) * 2 + (x & 1)) * field->half + (x >> 1);
}

PXP_INLINE vfloat field_gather(const pxp_field *field, pxp_site site, int plane, vint index) {
    return vf_load_strided((const char *)field_row(field, site, plane, 0), index, sizeof(float));
}

PXP_INLINE vector field_gather_flow(const pxp_field *field, pxp_site site, vint x, vint y) {
    const vint index = field_index(field, x, y);
    return vector_of(field_gather(field, site, FIELD_U, index),
                     field_gather(field, site, FIELD_V, index));
}

/* Writes those of eight vectors, from column `x` on, that lie in the image. */
PXP_INLINE void flow_store(const pxp_image *flow, int item, int x, int y, vfloat u, vfloat v) {
    char *pixels = pixels_row(flow, item, y) + x * flow->pixel_stride;
    const int count = flow->width - x;
    const ptrdiff_t pair = 2 * sizeof(float);
    if (count >= PXP_LANES && flow->pixel_stride == pair && flow->channel_stride == sizeof(float) &&
        (uintptr_t)pixels % pair == 0) {
        vf_store_pairs((float *)pixels, u, v);
    } else if (count >= PXP_LANES && flow->pixel_stride == sizeof(float)) {
        vf_store((float *)pixels, u);
        vf_store((float *)(pixels + flow->channel_stride), v);
    } else {
        vf_store_strided(pixels, flow->pixel_stride, count, u);
        vf_store_strided(pixels + flow->channel_stride, flow->pixel_stride, count, v);
    }
}

#endif
