#include "flow/nvof/plan.h"

#include "flow/field.h"
#include "image/source.h"

void pxp_plan_nvof_input(pxp_plan *plan, const pxp_nvof_buffers *buffers, const pxp_image frames[2],
                         pxp_range range, const pxp_hints *hints, int directions) {
    pxp_plan_grey_bytes(plan, frames, range, buffers->frames);
    for (int direction = 0; direction < directions && buffers->hints[0].data; direction++) {
        const pxp_pack_args args = {*hints, buffers->hints[direction], buffers->hint_octaves,
                                    direction};
        pxp_plan_add(plan, &pxp_pack_hints_kernel, &args, pxp_divide_up(args.to.width, PXP_LANES),
                     args.to.height);
    }
}

pxp_field pxp_plan_nvof_field(pxp_plan *plan, const pxp_nvof_buffers *buffers, int direction) {
    const pxp_image *flow = &buffers->flows[direction];
    const pxp_unpack_args args = {.from = *flow,
                                  .to = pxp_plan_field(plan, flow->width, flow->height, 2),
                                  .pixels_per_step =
                                      1.0f / (float)(PXP_NVOF_STEPS_PER_PIXEL << buffers->octaves)};
    pxp_plan_section(plan, "convert", buffers->octaves);
    pxp_plan_add(plan, &pxp_unpack_vectors_kernel, &args, 2 * args.to.half / PXP_LANES,
                 args.to.height);
    return args.to;
}
