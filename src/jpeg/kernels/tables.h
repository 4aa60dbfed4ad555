/* Quantisation steps for a quality q, as libjpeg scales them:
 *
 *   percent = q < 50 ? 5000 / q : 200 - 2 q
 *   step    = clamp((base * percent + 50) / 100, 1, 255)
 *
 * A site is one row of one table, and a row of sites is one picture. */
#ifndef PXP_JPEG_KERNELS_TABLES_H
#define PXP_JPEG_KERNELS_TABLES_H

#include "jpeg/kernels/dct.h"

PXP_INLINE int find_quality(const pxp_scale_tables_args *args, pxp_site site) {
    int64_t quality = args->list ? args->list[site.row].quality : args->quality;
    if (args->qualities) {
        const int i = (args->list ? args->list[site.row].entry : site.item) / args->sequence_length;
        quality = args->is_int64 ? ((const int64_t *)args->qualities)[i]
                                 : ((const int32_t *)args->qualities)[i];
    }
    return quality > 100 ? 100 : (int)(quality < 1 ? 1 : quality);
}

PXP_INLINE void scale_tables(const pxp_scale_tables_args *args, pxp_site site) {
    pxp_jpeg_header *header =
        (pxp_jpeg_header *)(site.scratch + (args->list ? args->list[site.row].scratch : 0));
    const int table = site.column / BLOCK_SIDE, first = site.column % BLOCK_SIDE * BLOCK_SIDE;
    const int quality = find_quality(args, site);
    const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    const vint base = vf_to_int(vf_load_uint8(&args->tables[table][first]));
    const vint step = vi_clamp((base * percent + 50) / 100, 1, 255);
    vf_store(&header->steps[table][first], vf_from_bits(step));
    vf_store(&header->reciprocals[table][first], step_reciprocal(step));
    if (site.column == 0 && lanes_leader())
        header->in_range = 1;
}

#endif
