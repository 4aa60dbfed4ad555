#include "flow/field.h"

enum {
    ZERO_COLUMNS = 2,
    SPREAD_REACH = 8 /* in pixels of the input */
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

/* A site for each eight floats of a plane. */
static void add_field_stage(pxp_plan *plan, const pxp_kernel *kernel, const void *args,
                            const pxp_field *field) {
    pxp_plan_add(plan, kernel, args, 2 * field->half / PXP_LANES, field->height);
}

void pxp_plan_output(pxp_plan *plan, pxp_field field, int level, const pxp_image *to,
                     int grid_level) {
    if (!to->data)
        return;
    const bool is_flow = to->format == PXP_XY;
    pxp_upsample_args args = {.from = field,
                              .to = *to,
                              .octaves = level - grid_level,
                              .gain = is_flow ? (float)(1 << level) : 1.0f};
    pxp_plan_section(plan, "output", grid_level);
    if (args.octaves < 0) {
        const int planes = is_flow ? 2 : 1;
        const pxp_decimate_args coarser = {
            field, pxp_plan_field(plan, to->width, to->height, planes), -args.octaves, planes};
        add_field_stage(plan, &pxp_decimate_kernel, &coarser, &coarser.to);
        args.from = coarser.to;
        args.octaves = 0;
    }
    pxp_plan_add(plan, is_flow ? &pxp_upsample_flow_kernel : &pxp_upsample_map_kernel, &args,
                 pxp_divide_up(to->width, PXP_LANES), pxp_divide_up(to->height, PXP_UPSAMPLE_ROWS));
}

pxp_assessment pxp_plan_assessment(pxp_plan *plan, const pxp_field *flow, const pxp_field *opposite,
                                   int level) {
    const pxp_assess_args args = {.flow = *flow,
                                  .opposite = *opposite,
                                  .to = pxp_plan_field(plan, flow->width, flow->height, 2),
                                  .pixel = (float)(1 << level),
                                  .reach = pxp_divide_up(SPREAD_REACH, 1 << level)};
    pxp_plan_section(plan, "assess", level);
    add_field_stage(plan, &pxp_assess_kernel, &args, &args.to);
    pxp_assessment assessment = {args.to, args.to};
    assessment.occlusion.offset += (size_t)args.to.plane_stride * sizeof(float);
    return assessment;
}

void pxp_plan_match(pxp_plan *plan, const pxp_level *level, const pxp_field *flow,
                    const pxp_image *share, const pxp_image *prior) {
    const pxp_match_args args = {*level, *flow,
                                 pxp_plan_reserve(plan, sizeof(float[PXP_PROBES + 1])), *share};
    pxp_plan_section(plan, "match", 0);
    pxp_plan_add(plan, &pxp_probe_match_kernel, &args, PXP_PROBES_ACROSS, PXP_PROBES_ACROSS);
    pxp_plan_add(plan, &pxp_count_matches_kernel, &args, 1, 1);
    if (prior->data) {
        const pxp_forget_args forget = {*prior, args.verdicts + sizeof(float[PXP_PROBES])};
        pxp_plan_add(plan, &pxp_forget_prior_kernel, &forget,
                     pxp_divide_up(prior->width, PXP_LANES), prior->height);
    }
}
