#include "image/source.h"

static const pxp_range BYTE_RANGE = {0, 255};

pxp_range pxp_range_for_type(pxp_type type, pxp_range range) {
    return type == PXP_UINT8 && range.low >= range.high ? BYTE_RANGE : range;
}

/* Returns where the range will be. */
static size_t plan_range(pxp_plan *plan, const pxp_image frames[2]) {
    pxp_range_args args = {.frames = {frames[0], frames[1]}};
    args.extremes = pxp_plan_reserve(plan, sizeof(float[PXP_RANGE_PARTS][2][PXP_RANGE_SUBSETS]));
    args.range = pxp_plan_reserve(plan, sizeof(pxp_range));
    pxp_plan_section(plan, "range", 0);
    pxp_plan_add(plan, &pxp_sample_extremes_kernel, &args, PXP_RANGE_PARTS, PXP_RANGE_SITES);
    pxp_plan_add(plan, &pxp_merge_extremes_kernel, &args, 2 * PXP_RANGE_SITES, 1);
    pxp_plan_add(plan, &pxp_choose_range_kernel, &args, 1, 1);
    return args.range;
}

pxp_source pxp_plan_source(pxp_plan *plan, const pxp_image *frames, int count, pxp_range range) {
    pxp_source source = {.frames = {frames[0], frames[count - 1]},
                         .range = pxp_range_for_type(frames->type, range)};
    if (source.range.low >= source.range.high)
        source.found_range = plan_range(plan, source.frames);
    return source;
}

static bool is_packed_grey_bytes(const pxp_image *frame) {
    return frame->type == PXP_UINT8 && frame->format == PXP_GRAY && frame->pixel_stride == 1;
}

bool pxp_source_is_plain_bytes(const pxp_source *source) {
    return source->range.low == BYTE_RANGE.low && source->range.high == BYTE_RANGE.high &&
           is_packed_grey_bytes(&source->frames[0]) && is_packed_grey_bytes(&source->frames[1]);
}

void pxp_plan_grey_bytes(pxp_plan *plan, const pxp_image frames[2], pxp_range range,
                         const pxp_image to[2]) {
    const pxp_grey_args args = {pxp_plan_source(plan, frames, 2, range), {to[0], to[1]}};
    pxp_plan_section(plan, "convert", 0);
    pxp_plan_add(plan, &pxp_import_grey_bytes_kernel, &args, pxp_divide_up(to->width, PXP_LANES),
                 2 * pxp_divide_up(to->height, PXP_STRIP_ROWS));
}

pxp_image pxp_float_copy_layout(int width, int height, bool color) {
    pxp_image layout = pxp_image_planar(NULL, PXP_FLOAT32, color ? PXP_RGB : PXP_GRAY,
                                        pxp_round_up(width, PXP_LANES), height);
    layout.width = width;
    return layout;
}

void pxp_plan_float_copy(pxp_plan *plan, const pxp_image *from, const pxp_image *to) {
    const pxp_copy_args args = {*from, *to};
    pxp_plan_section(plan, "copy", 0);
    pxp_plan_add(plan, &pxp_copy_to_floats_kernel, &args, pxp_divide_up(to->width, PXP_LANES),
                 pxp_divide_up(to->height, PXP_STRIP_ROWS));
}
