/* Random calls of optical flow: every preset, with some settings changed, on every kind of image.
 */
#include "checkasm/checkasm.h"
#include "flow/dis/kernels.h"

#include <math.h>

static bool one_in(checkasm *check, int count) {
    return checkasm_random(check, 1, count) == 1;
}

static pxp_flow_options random_options(checkasm *check) {
    pxp_flow_options options;
    assert_ok(
        pxp_flow_preset(pxp_flow_preset_names()[checkasm_random(check, 0, 5)], &options, &error));
    pxp_dis_options *dis = &options.dis;
    dis->color = one_in(check, 4);
    if (one_in(check, 4))
        dis->patch_size = 4 * checkasm_random(check, 2, 4);
    if (one_in(check, 3))
        dis->stride = checkasm_random(check, 3, dis->patch_size);
    if (one_in(check, 3))
        dis->normalization = (pxp_normalization)checkasm_random(check, 0, 2);
    if (one_in(check, 3))
        dis->refinement = (pxp_refinement)checkasm_random(check, 0, 2);
    if (one_in(check, 8))
        options.value_range = (pxp_range){10, 200};
    return options;
}

/* Two regions that move apart, so that patches are rejected and filled. */
static pxp_image random_frame(checkasm *check, pxp_image shape, int motion) {
    const pxp_image frame = checkasm_image(check, shape);
    for (int item = 0; item < frame.count; item++)
        for (int y = 0; y < frame.height; y++)
            for (int x = 0; x < frame.width; x++)
                for (int c = 0; c < pxp_format_channels(frame.format); c++) {
                    const double shift = x + y > frame.width / 2 ? motion : -0.3 * motion;
                    const bool spoilt = frame.type == PXP_FLOAT32 && one_in(check, 500);
                    set_sample(&frame, item, x, y, c,
                               spoilt ? NAN : 255 * texture(item + c, x - shift, y + shift / 2));
                }
    return checkasm_share(check, &frame);
}

static pxp_image random_hint(checkasm *check, pxp_image shape) {
    static const float VALUES[] = {0, 3.5f, -7, 20, 1e4f, -1e30f, NAN, INFINITY};
    const pxp_image hint = checkasm_image(check, shape);
    for (int item = 0; item < hint.count; item++)
        for (int y = 0; y < hint.height; y++)
            for (int x = 0; x < 2 * hint.width; x++)
                set_sample(&hint, item, x / 2, y, x % 2, VALUES[checkasm_random(check, 0, 7)]);
    return checkasm_share(check, &hint);
}

static void trial(checkasm *check, pxp_context *context) {
    const pxp_flow_options options = random_options(check);
    const bool common = one_in(check, 3);
    pxp_image shape = {.type = common ? PXP_UINT8 : (pxp_type)checkasm_random(check, 0, 2),
                       .format = common ? PXP_GRAY : (pxp_format)checkasm_random(check, 0, 4),
                       .width = checkasm_random(check, 1, one_in(check, 5) ? 10 : 200),
                       .height = checkasm_random(check, 1, one_in(check, 5) ? 10 : 70),
                       .count = one_in(check, 6) ? checkasm_random(check, 2, 4) : 1};
    const pxp_image first = random_frame(check, shape, 0);
    const pxp_image second = random_frame(check, shape, checkasm_random(check, -12, 12));
    shape.type = PXP_FLOAT32;
    shape.format = PXP_XY;
    const pxp_image hint = one_in(check, 4) ? random_hint(check, shape) : (pxp_image){0};
    const pxp_image output = checkasm_image(check, shape), flow = checkasm_share(check, &output);

    pxp_flow *estimator = NULL;
    assert_ok(pxp_flow_create(context, &options, &estimator, &error));
    assert_ok(
        pxp_flow_compute(estimator, &first, &second, hint.data ? &hint : NULL, &flow, &error));
    pxp_flow_destroy(&estimator);
}

static const pxp_kernel *const KERNELS[] = {&pxp_sample_extremes_kernel,
                                            &pxp_choose_range_kernel,
                                            &pxp_import_pixels_kernel,
                                            &pxp_halve_bytes_kernel,
                                            &pxp_halve_level_kernel,
                                            &pxp_clear_landings_kernel,
                                            &pxp_start_patches_kernel,
                                            &pxp_start_any_patches_kernel,
                                            &pxp_propagate_patches_kernel,
                                            &pxp_propagate_any_patches_kernel,
                                            &pxp_reject_patches_kernel,
                                            &pxp_fill_patches_kernel,
                                            &pxp_densify_kernel,
                                            &pxp_sample_patches_kernel,
                                            &pxp_refine_warp_kernel,
                                            &pxp_refine_linearize_kernel,
                                            &pxp_refine_relax_kernel,
                                            &pxp_upsample_flow_kernel,
                                            NULL};

checkasm_operation checkasm_flow = {trial, 120, KERNELS};
