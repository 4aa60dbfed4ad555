/* Random calls of warping, on every type and layout, with vectors of every kind. */
#include "checkasm/checkasm.h"
#include "geometry/warp/kernels.h"

#include <math.h>

static double random_sample(checkasm *check, pxp_type type) {
    if (type >= PXP_FLOAT32 && checkasm_random(check, 0, 300) == 0)
        return checkasm_random(check, 0, 1) ? -NAN : INFINITY;
    return checkasm_random(check, 0, type == PXP_UINT8 ? 2550 : 655350) / 10.0;
}

static double random_offset(checkasm *check, pxp_type type) {
    static const double RARE[] = {0, -1, 2, -1e-9, 300, -1e30, 3e38, NAN, INFINITY};
    (void)type;
    if (checkasm_random(check, 0, 40) == 0)
        return RARE[checkasm_random(check, 0, 8)];
    return checkasm_random(check, -3000, 3000) / 999.0;
}

static pxp_image random_image(checkasm *check, pxp_image shape,
                              double (*draw)(checkasm *, pxp_type)) {
    const pxp_image image = checkasm_image(check, shape);
    for (int item = 0; draw && item < image.count; item++)
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                for (int c = 0; c < pxp_format_channels(image.format); c++)
                    set_sample(&image, item, x, y, c, draw(check, image.type));
    return checkasm_share(check, &image);
}

static void trial(checkasm *check, pxp_context *context) {
    const pxp_warp_options options = {.border = (pxp_border)checkasm_random(check, 0, 1),
                                      .border_value = (float)checkasm_random(check, 0, 255),
                                      .vectors =
                                          (pxp_warp_vectors)(checkasm_random(check, 0, 6) % 5 % 3)};
    pxp_image shape = {.type = (pxp_type)checkasm_random(check, 0, 3),
                       .format = PXP_CHANNELS(checkasm_random(check, 1, 6)),
                       .width = checkasm_random(check, 1, checkasm_random(check, 0, 3) ? 150 : 4),
                       .height = checkasm_random(check, 1, 12),
                       .count = checkasm_random(check, 0, 3) ? 1 : 3};
    const pxp_image image = random_image(check, shape, random_sample);
    if (options.vectors == PXP_WARP_POSITIONS)
        shape.width = checkasm_random(check, 1, 40);
    const pxp_image warped = random_image(check, shape, NULL);
    shape.type = shape.type == PXP_FLOAT64 ? PXP_FLOAT64 : PXP_FLOAT32;
    shape.format = PXP_XY;
    const pxp_image flow = random_image(check, shape, random_offset);
    shape.type = PXP_UINT8;
    shape.format = PXP_GRAY;
    const pxp_image valid = random_image(check, shape, NULL);

    pxp_geometry *geometry = NULL;
    assert_ok(pxp_geometry_create(context, &geometry, &error));
    assert_ok(pxp_warp(geometry, &image, &flow, &options, &warped,
                       checkasm_random(check, 0, 1) ? &valid : NULL, &error));
    pxp_geometry_destroy(&geometry);
}

#define LIST(name, ...) &pxp_warp_##name##_kernel,

static const pxp_kernel *const KERNELS[] = {PXP_WARP_LAYOUTS(LIST) & pxp_warp_any_kernel,
                                            &pxp_warp_any64_kernel, NULL};

checkasm_operation checkasm_warp = {trial, 400, KERNELS};
