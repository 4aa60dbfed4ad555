/* Resampling a field by a power of two: up into the caller's image, or down to another field.
 *
 * Pixel x of the result lies at (x + 1/2) / 2^octaves - 1/2 of the field, clamped to it, where
 * the field is sampled bilinearly. */
#ifndef PXP_FLOW_KERNELS_UPSAMPLE_H
#define PXP_FLOW_KERNELS_UPSAMPLE_H

#include "flow/kernels/field.h"
#include "runtime/lanes/samples.h"

/* Eight results draw on eight neighbouring columns of the field, which start at `first`. */
typedef struct upsample_columns {
    int first;
    vint left, right; /* counted from `first` */
    vfloat share;     /* of the right one */
} upsample_columns;

/* A position in the field, in steps of 2^-(octaves + 1). */
PXP_INLINE int upsample_position(int x, int octaves, int side) {
    return pxp_clamp(2 * x + 1 - (1 << octaves), 0, (side - 1) << (octaves + 1));
}

PXP_INLINE upsample_columns upsample_find_columns(const pxp_upsample_args *args, int x) {
    const int bits = args->octaves + 1, width = args->from.width;
    const vint position =
        vi_clamp((vi_lanes() + x) * 2 + (1 - (1 << args->octaves)), 0, (width - 1) << bits);
    upsample_columns columns;
    columns.first = pxp_min(upsample_position(x, args->octaves, width) >> bits & ~1,
                            2 * args->from.half - PXP_LANES);
    columns.left = (position >> bits) - columns.first;
    columns.right = vi_min(columns.left + 1, vi_set(PXP_LANES - 1));
    columns.share = vi_to_float(position & ((1 << bits) - 1)) * (1.0f / (float)(1 << bits));
    return columns;
}

PXP_INLINE vfloat upsample_plane(const pxp_upsample_args *args, const upsample_columns *columns,
                                 const float *row) {
    const vfloat values = field_load(&args->from, row, columns->first) * args->gain;
    return vf_lerp(vf_permute(values, columns->left), vf_permute(values, columns->right),
                   columns->share);
}

/* Of a map, only u is used. */
PXP_INLINE vector upsample_across(const pxp_upsample_args *args, pxp_site site,
                                  const upsample_columns *columns, int y, bool is_flow) {
    y = pxp_min(y, args->from.height - 1);
    return vector_of(upsample_plane(args, columns, field_row(&args->from, site, FIELD_U, y)),
                     is_flow
                         ? upsample_plane(args, columns, field_row(&args->from, site, FIELD_V, y))
                         : vf_zero());
}

/* A map from 0 to 1 becomes a mask when it is rounded to bytes. */
PXP_INLINE void upsample_store_map(const pxp_image *map, int item, int x, int y, vfloat values) {
    char *row = pixels_row(map, item, y);
    values = vf_clamp(values, 0.0f, 1.0f);
    const sample_layout bytes = {1, 1, 1, 1, false};
    const sample_layout floats = {sizeof(float), 1, sizeof(float), sizeof(float), false};
    const int size = map->type == PXP_UINT8 ? bytes.size : floats.size;
    if (map->pixel_stride != size) {
        OWN_LANES(lane) {
            if (x + lane < map->width)
                sample_write(row + (x + lane) * map->pixel_stride, size, LANE(values, lane));
        }
    } else if (map->type == PXP_UINT8) {
        vr_store_pixels(row, bytes, x, map->width, &values);
    } else {
        vr_store_pixels(row, floats, x, map->width, &values);
    }
}

PXP_INLINE void upsample(const pxp_upsample_args *args, pxp_site site, bool is_flow) {
    const int x = site.column * PXP_LANES, first_y = site.row * PXP_UPSAMPLE_ROWS;
    const int bits = args->octaves + 1;
    const upsample_columns columns = upsample_find_columns(args, x);
    int top = upsample_position(first_y, args->octaves, args->from.height) >> bits;
    vector above = upsample_across(args, site, &columns, top, is_flow);
    vector below = upsample_across(args, site, &columns, top + 1, is_flow);
    for (int y = first_y; y < pxp_min(first_y + PXP_UPSAMPLE_ROWS, args->to.height); y++) {
        const int position = upsample_position(y, args->octaves, args->from.height);
        if (position >> bits > top) {
            above = below;
            below = upsample_across(args, site, &columns, ++top + 1, is_flow);
        }
        const vfloat share =
            vf_set((float)(position - (top << bits)) * (1.0f / (float)(1 << bits)));
        const vfloat u = vf_lerp(above.u, below.u, share);
        if (is_flow)
            flow_store(&args->to, site.item, x, y, u, vf_lerp(above.v, below.v, share));
        else
            upsample_store_map(&args->to, site.item, x, y, u);
    }
}

PXP_INLINE void upsample_flow(const pxp_upsample_args *args, pxp_site site) {
    upsample(args, site, true);
}

PXP_INLINE void upsample_map(const pxp_upsample_args *args, pxp_site site) {
    upsample(args, site, false);
}

/* The centre of a coarser pixel lies between four of the field's. */
PXP_INLINE void decimate(const pxp_decimate_args *args, pxp_site site) {
    const int x = site.column * PXP_LANES, before_centre = (1 << args->octaves) / 2 - 1;
    const vint left = ((vi_lanes() + x) << args->octaves) + before_centre;
    const vint top = vi_set((site.row << args->octaves) + before_centre);
    for (int plane = 0; plane < args->planes; plane++) {
        vfloat sum = vf_zero();
        PXP_UNROLL
        for (int corner = 0; corner < 4; corner++)
            sum += field_gather(&args->from, site, plane,
                                field_index(&args->from, left + corner % 2, top + corner / 2));
        field_store(&args->to, field_row(&args->to, site, plane, site.row), x, sum * 0.25f);
    }
}

#endif
