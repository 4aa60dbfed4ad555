/* The engine's vectors: x in the low half of a word and y in the high, signed, in 1/32 pixels. */
#ifndef PXP_FLOW_NVOF_KERNELS_VECTORS_H
#define PXP_FLOW_NVOF_KERNELS_VECTORS_H

#include "flow/kernels/hints.h"
#include "flow/nvof/kernels.h"

enum {
    HALF_WORD = 1 << 16,
    HALF_WORD_SIGN = 1 << 15
};

PXP_INLINE vint pack_steps(vfloat pixels) {
    return vf_to_int(
        vf_floor(vf_clamp(pixels * (float)PXP_NVOF_STEPS_PER_PIXEL + 0.5f, INT16_MIN, INT16_MAX)));
}

PXP_INLINE vector known_or(vector hint, vector otherwise) {
    return vector_select(hint_is_known(hint), hint, otherwise);
}

/* The engine takes one hint: the caller's, or else the prior, or else zero. */
PXP_INLINE void pack_hints(const pxp_pack_args *args, pxp_site site) {
    const pxp_hints *hints = &args->hints;
    const int left = site.column * PXP_LANES, centre = (1 << args->octaves) / 2;
    const vint x = ((vi_lanes() + left) << args->octaves) + centre;
    const int y = (site.row << args->octaves) + centre;
    vector hint = vector_of(vf_zero(), vf_zero());
    if (hints->prior.data)
        hint = known_or(hint_prior(hints, args->direction, x, y), hint);
    if (hints->given.data)
        hint = known_or(hint_given(hints, site, args->direction, x, y), hint);
    const vint words = pack_steps(hint.v) * (int)HALF_WORD | (pack_steps(hint.u) & (HALF_WORD - 1));
    vf_store_strided(pixels_row(&args->to, site.item, site.row) + left * sizeof(float),
                     sizeof(float), args->to.width - left, vf_from_bits(words));
}

PXP_INLINE void unpack_vectors(const pxp_unpack_args *args, pxp_site site) {
    const pxp_field *field = &args->to;
    const int left = site.column * PXP_LANES;
    const vint x = vi_lanes() + left;
    const vint words = vi_gather((const int32_t *)pixels_row(&args->from, site.item, site.row),
                                 vi_min(x, vi_set(field->width - 1)));
    const vint steps[2] = {((words & (HALF_WORD - 1)) ^ (int)HALF_WORD_SIGN) - (int)HALF_WORD_SIGN,
                           words >> 16};
    PXP_UNROLL
    for (int plane = FIELD_U; plane <= FIELD_V; plane++)
        field_store(field, field_row(field, site, plane, site.row), left,
                    vf_or_zero(vi_less(x, vi_set(field->width)),
                               vi_to_float(steps[plane]) * args->pixels_per_step));
}

#endif
