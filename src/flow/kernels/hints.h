/* Reading hints at positions in pixels of the input. */
#ifndef PXP_FLOW_KERNELS_HINTS_H
#define PXP_FLOW_KERNELS_HINTS_H

#include "flow/kernels/field.h"

PXP_INLINE vector hint_read(const pxp_image *hint, int item, int octaves, vint x, int y) {
    const char *row = pixels_row(hint, item, pxp_min(y >> octaves, hint->height - 1));
    x = vi_min(x >> octaves, vi_set(hint->width - 1));
    return vector_of(vf_load_strided(row, x, hint->pixel_stride),
                     vf_load_strided(row + hint->channel_stride, x, hint->pixel_stride));
}

/* The other direction tries its reverse, which is right wherever the motion is even. */
PXP_INLINE vector hint_given(const pxp_hints *hints, pxp_site site, int direction, vint x, int y) {
    const vector hint = hint_read(&hints->given, site.item, hints->given_octaves, x, y);
    return direction ? vector_of(-hint.u, -hint.v) : hint;
}

PXP_INLINE vector hint_prior(const pxp_hints *hints, int direction, vint x, int y) {
    return hint_read(&hints->prior, direction, hints->prior_octaves, x, y);
}

PXP_INLINE vmask hint_is_known(vector hint) {
    return vf_below(vector_length(hint), LONGEST_VECTOR);
}

#endif
