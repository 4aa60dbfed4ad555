/* Random calls of JPEG distortion and chroma subsampling, on batches and on lists. */
#include "checkasm/checkasm.h"
#include "jpeg/kernels.h"

enum {
    LONGEST_LIST = 4
};

static pxp_jpeg_options random_options(checkasm *check) {
    pxp_jpeg_options options = pxp_jpeg_defaults();
    options.quality = checkasm_random(check, 0, 100);
    options.subsampling = (pxp_subsampling)checkasm_random(check, 0, 3);
    options.value_range = one_in(check, 3) ? (pxp_range){-3, 7} : (pxp_range){0, 1};
    if (one_in(check, 4))
        for (int i = 0; i < PXP_JPEG_TABLES * PXP_JPEG_TABLE_SIZE; i++)
            options.tables[i % 2][i / 2] = (uint8_t)checkasm_random(check, 1, 255);
    return options;
}

/* Noise, with floats that reach a little past the range. Widths are often whole tiles, since only
 * those rows are aligned. */
static pxp_image random_input(checkasm *check, pxp_image shape, pxp_range range) {
    shape.width = one_in(check, 3) ? 16 * checkasm_random(check, 1, 18)
                                   : checkasm_random(check, 1, one_in(check, 4) ? 10 : 300);
    shape.height = checkasm_random(check, 1, 40);
    shape.count = one_in(check, 4) ? checkasm_random(check, 2, 3) : 1;
    const pxp_image image = checkasm_image(check, shape);
    for (int item = 0; item < image.count; item++)
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                for (int c = 0; c < pxp_format_channels(image.format); c++)
                    set_sample(&image, item, x, y, c,
                               image.type == PXP_UINT8
                                   ? checkasm_random(check, 0, 255)
                                   : range.low + (double)(range.high - range.low) *
                                                     checkasm_random(check, -500, 10500) / 1e4);
    return image;
}

static pxp_qualities random_qualities(checkasm *check, pxp_memory memory, int count) {
    pxp_qualities qualities = {.is_int64 = one_in(check, 2), .count = count};
    void *values = checkasm_bytes(check, (size_t)count * sizeof(int64_t));
    for (int i = 0; i < count; i++)
        if (qualities.is_int64)
            ((int64_t *)values)[i] = checkasm_random(check, 0, 100);
        else
            ((int32_t *)values)[i] = checkasm_random(check, 0, 100);
    const bool shared = one_in(check, 2);
    qualities.values = shared ? checkasm_share_bytes(check, values) : values;
    qualities.memory = shared ? memory : PXP_HOST;
    return qualities;
}

static void trial(checkasm *check, pxp_context *context) {
    const pxp_jpeg_options options = random_options(check);
    const pxp_image kind = {.type = one_in(check, 3) ? PXP_FLOAT32 : PXP_UINT8,
                            .format = (pxp_format)checkasm_random(check, PXP_GRAY, PXP_BGRA)};
    const int length = one_in(check, 4) ? checkasm_random(check, 2, LONGEST_LIST) : 1;
    pxp_image inputs[LONGEST_LIST] = {0}, outputs[LONGEST_LIST] = {0};
    for (int i = 0; i < length; i++) {
        const pxp_image input = random_input(check, kind, options.value_range);
        /* Floats in place take extra stages on the host, which has to check them first. */
        const bool in_place = one_in(check, 4) && kind.type == PXP_UINT8;
        const pxp_image output = in_place ? input : checkasm_image(check, input);
        inputs[i] = checkasm_share(check, &input);
        outputs[i] = checkasm_share(check, &output);
    }
    const pxp_qualities each =
        random_qualities(check, inputs->memory, length > 1 ? length : inputs->count);
    const pxp_qualities *qualities = one_in(check, 2) ? &each : NULL;

    pxp_jpeg *jpeg = NULL;
    assert_ok(pxp_jpeg_create(context, &jpeg, &error));
    if (one_in(check, 3))
        assert_ok(pxp_chroma_subsample_list(jpeg, &options, inputs, outputs, length, &error));
    else if (length > 1)
        assert_ok(
            pxp_jpeg_distort_list(jpeg, &options, qualities, inputs, outputs, length, &error));
    else
        assert_ok(pxp_jpeg_distort(jpeg, &options, qualities, inputs, outputs, &error));
    pxp_jpeg_destroy(&jpeg);
}

static const pxp_kernel *const KERNELS[] = {
    &pxp_scale_tables_kernel,         &pxp_code_gray_tiles_kernel,
    &pxp_code_444_tiles_kernel,       &pxp_code_422_tiles_kernel,
    &pxp_code_440_tiles_kernel,       &pxp_code_420_tiles_kernel,
    &pxp_paint_gray_strips_kernel,    &pxp_paint_full_strips_kernel,
    &pxp_paint_halved_strips_kernel,  &pxp_subsample_444_strips_kernel,
    &pxp_subsample_422_strips_kernel, &pxp_subsample_440_strips_kernel,
    &pxp_subsample_420_strips_kernel, NULL};

checkasm_operation checkasm_jpeg = {trial, 600, KERNELS};
