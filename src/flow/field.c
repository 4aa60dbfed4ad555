#include "flow/field.h"

enum {
    ZERO_COLUMNS = 2
};

pxp_field pxp_plan_field(pxp_plan *plan, int width, int height, int planes) {
    pxp_field field = {.width = width,
                       .height = height,
                       .half = pxp_round_up(width + ZERO_COLUMNS, 2 * PXP_LANES) / 2};
    field.plane_stride = 2 * field.half * height;
    field.offset =
        pxp_plan_reserve(plan, (size_t)planes * (size_t)field.plane_stride * sizeof(float));
    return field;
}

void pxp_plan_flow_output(pxp_plan *plan, const pxp_field *field, int level,
                          const pxp_image *flow) {
    const pxp_upsample_args args = {
        .from = *field, .to = *flow, .octaves = level, .gain = (float)(1 << level)};
    pxp_plan_section(plan, "upsample", 0);
    pxp_plan_add(plan, &pxp_upsample_flow_kernel, &args, pxp_divide_up(flow->width, PXP_LANES),
                 pxp_divide_up(flow->height, PXP_UPSAMPLE_ROWS));
}
