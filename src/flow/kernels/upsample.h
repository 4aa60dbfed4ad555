/* Bilinear upsampling of a field into the caller's image, by a power of two.
 *
 * Pixel x of the result lies at (x + 1/2) / 2^octaves - 1/2 of the field, clamped to it. */
#ifndef PXP_FLOW_KERNELS_UPSAMPLE_H
#define PXP_FLOW_KERNELS_UPSAMPLE_H

#include "flow/kernels/field.h"

/* Eight results draw on eight neighbouring columns of the field, which start at `first`. */
typedef struct upsample_columns {
    int first;
    vint left, right; /* counted from `first` */
    vfloat share;     /* of the right one */
} upsample_columns;

typedef struct upsample_row {
    vfloat u, v;
} upsample_row;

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

PXP_INLINE upsample_row upsample_across(const pxp_upsample_args *args, pxp_site site,
                                        const upsample_columns *columns, int y) {
    y = pxp_min(y, args->from.height - 1);
    const upsample_row row = {
        upsample_plane(args, columns, field_row(&args->from, site, FIELD_U, y)),
        upsample_plane(args, columns, field_row(&args->from, site, FIELD_V, y))};
    return row;
}

PXP_INLINE void upsample_flow(const pxp_upsample_args *args, pxp_site site) {
    const int x = site.column * PXP_LANES, first_y = site.row * PXP_UPSAMPLE_ROWS;
    const int bits = args->octaves + 1;
    const upsample_columns columns = upsample_find_columns(args, x);
    int top = upsample_position(first_y, args->octaves, args->from.height) >> bits;
    upsample_row above = upsample_across(args, site, &columns, top);
    upsample_row below = upsample_across(args, site, &columns, top + 1);
    for (int y = first_y; y < pxp_min(first_y + PXP_UPSAMPLE_ROWS, args->to.height); y++) {
        const int position = upsample_position(y, args->octaves, args->from.height);
        if (position >> bits > top) {
            above = below;
            below = upsample_across(args, site, &columns, ++top + 1);
        }
        const vfloat share =
            vf_set((float)(position - (top << bits)) * (1.0f / (float)(1 << bits)));
        flow_store(&args->to, site.item, x, y, vf_lerp(above.u, below.u, share),
                   vf_lerp(above.v, below.v, share));
    }
}

#endif
