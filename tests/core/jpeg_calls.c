/* test_jpeg_calls cpu|cuda: layouts, floats, batches, lists and bad calls of JPEG distortion, with
 * libjpeg-turbo as the truth, and chroma subsampling against its formulas. */
#include "support/libjpeg.h"

#include <math.h>
#include <string.h>

static bool on_gpu;
static pxp_context *context;
static pxp_jpeg *jpeg;
static uint64_t seed;

static int open_jpeg(void **state) {
    (void)state;
    context = on_gpu ? open_gpu() : open_cpu(2);
    assert_ok(pxp_jpeg_create(context, &jpeg, &error));
    return 0;
}

static int close_jpeg(void **state) {
    (void)state;
    pxp_jpeg_destroy(&jpeg);
    pxp_context_destroy(&context);
    return 0;
}

static pxp_image noise(pxp_format format, int width, int height, int count) {
    const pxp_image image = new_image(PXP_UINT8, format, width, height, count);
    for (ptrdiff_t i = 0; i < image.image_stride * count; i++)
        ((uint8_t *)image.data)[i] = (uint8_t)random_below(&seed, 256);
    return image;
}

static pxp_image blank_like(const pxp_image *image) {
    return new_image(image->type, image->format, image->width, image->height, image->count);
}

static pxp_image copy_to_device(const pxp_image *image) {
    pxp_image copy = *image;
    copy.memory = PXP_DEVICE;
    assert_ok(pxp_image_allocate(context, &copy, &error));
    assert_ok(pxp_image_copy(context, image, &copy, &error));
    return copy;
}

/* Both batches are packed uint8. */
static void assert_distorted(const pxp_image *input, const pxp_image *output, int item,
                             int quality) {
    pxp_jpeg_options options = pxp_jpeg_defaults();
    options.quality = quality;
    pxp_image image = *input;
    image.data = sample_at(input, item, 0, 0, 0);
    pxp_image expected = libjpeg_round_trip(&image, &options, false);
    assert_memory_equal(sample_at(output, item, 0, 0, 0), expected.data, expected.image_stride);
    pxp_image_free(&expected);
}

/* A sample of a packed grey or RGB image, in another format and type. Floats stand for 0...1. */
static double convert_sample(const pxp_image *rgb, const pxp_image *to, int x, int y, int c) {
    const bool reversed = to->format == PXP_BGR || to->format == PXP_BGRA;
    if (c == 3)
        return to->type == PXP_FLOAT32 ? x * 100.25 - y : (x * 7 + y) % 256;
    const double level = get_sample(rgb, 0, x, y, reversed ? 2 - c : c);
    return to->type == PXP_FLOAT32 ? (float)level / 255 : level;
}

static pxp_image convert(const pxp_image *rgb, pxp_type type, pxp_format format, bool planar) {
    pxp_image image = new_image(type, format, rgb->width, rgb->height, 1);
    if (planar)
        image = pxp_image_planar(image.data, type, format, rgb->width, rgb->height);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            for (int c = 0; c < pxp_format_channels(format); c++)
                set_sample(&image, 0, x, y, c, convert_sample(rgb, &image, x, y, c));
    return image;
}

static pxp_status apply(bool compress, const pxp_image *input, const pxp_image *output,
                        pxp_error *error) {
    return compress ? pxp_jpeg_distort(jpeg, NULL, NULL, input, output, error)
                    : pxp_chroma_subsample(jpeg, NULL, input, output, error);
}

/* `layouts`: bit 0 makes the input planar, bit 1 the output, and bit 2 works in place. */
static void check_layout(const pxp_image *rgb, const pxp_image *truth, bool compress, pxp_type type,
                         pxp_format format, int layouts) {
    pxp_image input = convert(rgb, type, format, layouts & 1);
    pxp_image expected = convert(truth, type, format, layouts & 2);
    pxp_image apart = convert(truth, type, format, layouts & 2);
    memset(apart.data, 0x55, (size_t)apart.image_stride);
    const pxp_image *output = layouts & 4 ? &input : &apart;
    assert_ok(apply(compress, &input, output, &error));
    assert_memory_equal(output->data, expected.data, expected.image_stride);
    pxp_image_free(&input);
    pxp_image_free(&expected);
    pxp_image_free(&apart);
}

static void every_format_type_and_layout_gives_the_same_colors(void **state) {
    (void)state;
    static const int LAYOUTS[] = {0, 1, 2, 3, 4, 7}, WIDTHS[] = {160, 171};
    const pxp_jpeg_options options = pxp_jpeg_defaults();
    for (pxp_format format = PXP_GRAY; format <= PXP_BGRA; format++) {
        for (int i = 0; i < 4; i++) {
            const bool compress = i / 2;
            pxp_image rgb = noise(format == PXP_GRAY ? PXP_GRAY : PXP_RGB, WIDTHS[i % 2], 19, 1);
            pxp_image truth = libjpeg_round_trip(&rgb, &options, false);
            if (!compress)
                assert_ok(apply(false, &rgb, &truth, &error));
            for (int k = 0; k < 2 * 6; k++)
                check_layout(&rgb, &truth, compress, k % 2 ? PXP_FLOAT32 : PXP_UINT8, format,
                             LAYOUTS[k / 2]);
            pxp_image_free(&rgb);
            pxp_image_free(&truth);
        }
    }
}

/* Grey has no chroma to subsample, which leaves the rounding. */
static void floats_are_rounded_and_clamped_within_their_range(void **state) {
    (void)state;
    float values[] = {-100, 0, 0.49f, 0.5f, 1.5f, 127.4f, 254.5f, 380};
    const pxp_image image = pxp_image_interleaved(values, PXP_FLOAT32, PXP_GRAY, 8, 1);
    pxp_jpeg_options options = pxp_jpeg_defaults();
    options.value_range = (pxp_range){0, 255};
    assert_ok(pxp_chroma_subsample(jpeg, &options, &image, &image, &error));
    assert_memory_equal(values, ((float[]){0, 0, 0, 1, 2, 127, 255, 255}), sizeof values);

    float signed_values[] = {-1.5f, -1, -0.999f, -0.6f, 0.2f, 0.999f, 1, 1.9f};
    const float expected[] = {-1, -1, -1, -0.6f, 0.2f, 1, 1, 1};
    const pxp_image other = pxp_image_interleaved(signed_values, PXP_FLOAT32, PXP_GRAY, 8, 1);
    options.value_range = (pxp_range){-1, 1};
    assert_ok(pxp_chroma_subsample(jpeg, &options, &other, &other, &error));
    for (int i = 0; i < 8; i++)
        assert_true(fabsf(signed_values[i] - expected[i]) < 1e-6f);
}

enum {
    SPOILT_SIDE = 40,
    SPOILT_SAMPLES = SPOILT_SIDE * SPOILT_SIDE * 3
};

static const float OUTLIERS[] = {255, 1.6f, -1, NAN, INFINITY};

/* Three images, with one bad sample in the second. */
static pxp_image spoilt_batch(float values[3][SPOILT_SAMPLES], float outlier) {
    for (int i = 0; i < 3 * SPOILT_SAMPLES; i++)
        values[i % 3][i / 3] = (float)random_below(&seed, 1000) / 1000;
    values[1][random_below(&seed, SPOILT_SAMPLES)] = outlier;
    pxp_image batch = pxp_image_interleaved(values, PXP_FLOAT32, PXP_RGB, SPOILT_SIDE, SPOILT_SIDE);
    batch.count = 3;
    return batch;
}

static void floats_far_out_of_range_are_refused_and_kept(void **state) {
    (void)state;
    static float values[3][SPOILT_SAMPLES], before[3][SPOILT_SAMPLES];
    for (int i = 0; i < 2 * 5; i++) {
        const pxp_image batch = spoilt_batch(values, OUTLIERS[i / 2]);
        pxp_image output = blank_like(&batch);
        memcpy(before, values, sizeof values);
        assert_refused(apply(i % 2, &batch, &output, &error), PXP_ERROR_ARGUMENT, "image 1 has");
        assert_refused(apply(i % 2, &batch, &batch, &error), PXP_ERROR_ARGUMENT, "value_range");
        assert_memory_equal(values, before, sizeof values);
        pxp_image_free(&output);
    }
}

static void on_the_device_they_make_their_image_nan(void **state) {
    (void)state;
    if (!on_gpu)
        skip();
    static float values[3][SPOILT_SAMPLES];
    for (int i = 0; i < 2 * 5; i++) {
        const pxp_image batch = spoilt_batch(values, OUTLIERS[i / 2]);
        pxp_image device = copy_to_device(&batch);
        assert_ok(apply(i % 2, &device, &device, &error));
        assert_ok(pxp_image_copy(context, &device, &batch, &error));
        for (int k = 0; k < 3 * SPOILT_SAMPLES; k++)
            assert_int_equal(isnan(values[k % 3][k / 3]) != 0, k % 3 == 1);
        pxp_image_free(&device);
    }
}

static void images_and_sequences_take_their_own_qualities(void **state) {
    (void)state;
    const int32_t values[] = {5, 100, 0, 73, 20, 50};
    pxp_image input = noise(PXP_RGB, 45, 30, 6), output = blank_like(&input);
    for (int length = 1; length <= 3; length++) {
        const pxp_qualities qualities = {
            .values = values, .count = 6 / length, .sequence_length = length};
        assert_ok(pxp_jpeg_distort(jpeg, NULL, &qualities, &input, &output, &error));
        for (int item = 0; item < 6; item++)
            assert_distorted(&input, &output, item, values[item / length]);
    }
    pxp_image_free(&input);
    pxp_image_free(&output);
}

static void qualities_on_the_device_are_clamped(void **state) {
    (void)state;
    if (!on_gpu)
        skip();
    int64_t values[] = {-7, 35, 101, ((int64_t)1 << 32) + 9};
    const int clamped[] = {1, 35, 100, 100};
    const pxp_image bytes = pxp_image_interleaved(values, PXP_UINT8, PXP_GRAY, sizeof values, 1);
    pxp_image device = copy_to_device(&bytes);
    pxp_image input = noise(PXP_RGB, 45, 30, 4), output = blank_like(&input);
    const pxp_qualities qualities = {device.data, true, PXP_DEVICE, 4, 1};
    assert_ok(pxp_jpeg_distort(jpeg, NULL, &qualities, &input, &output, &error));
    for (int item = 0; item < 4; item++)
        assert_distorted(&input, &output, item, clamped[item]);
    pxp_image_free(&device);
    pxp_image_free(&input);
    pxp_image_free(&output);
}

/* The last entry has more images than one launch takes. */
static void a_list_mixes_sizes_sequences_and_empty_entries(void **state) {
    (void)state;
    enum {
        LENGTH = 24
    };
    pxp_image inputs[LENGTH], outputs[LENGTH];
    int64_t values[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        inputs[i] = i == LENGTH - 1 ? noise(PXP_RGB, 2, 1, 17000)
                                    : noise(PXP_RGB, 1 + random_below(&seed, 200),
                                            1 + random_below(&seed, 50), i % 4);
        outputs[i] = blank_like(&inputs[i]);
        values[i] = random_below(&seed, 101);
    }
    for (int length = 1; length <= LENGTH - 1; length += LENGTH - 2) {
        const pxp_qualities qualities = {&values[LENGTH - length], true, PXP_HOST, length, 0};
        assert_ok(pxp_jpeg_distort_list(jpeg, NULL, &qualities, inputs + LENGTH - length,
                                        outputs + LENGTH - length, length, &error));
        for (int i = LENGTH - length; i < LENGTH; i++)
            for (int item = 0; item < inputs[i].count; item++)
                assert_distorted(&inputs[i], &outputs[i], item, (int)values[i]);
        memset(outputs[LENGTH - 1].data, 0, 17000 * 2 * 3);
    }
    for (int i = 0; i < LENGTH; i++) {
        pxp_image_free(&inputs[i]);
        pxp_image_free(&outputs[i]);
    }
}

/* JFIF's conversion, with the chroma of a pixel's cell in place of its own. */
static void subsample_pixel(const pxp_image *image, int x, int y, int subsampling, double rgb[3]) {
    const int width = 1 + (subsampling & 1), height = 1 + (subsampling >> 1);
    double luma = 0, blue = 0, red = 0;
    for (int i = 0; i < width * height; i++) {
        const int u = (int)fmin(x - x % width + i % width, image->width - 1);
        const int row = i / width;
        const int v = (int)fmin(y - y % height + row, image->height - 1);
        const double r = get_sample(image, 0, u, v, 0), b = get_sample(image, 0, u, v, 2);
        const double own = 0.299 * r + 0.587 * get_sample(image, 0, u, v, 1) + 0.114 * b;
        luma = u == x && v == y ? own : luma;
        blue += (b - own) / (width * height);
        red += (r - own) / (width * height);
    }
    rgb[0] = luma + red;
    rgb[1] = luma - (0.299 * red + 0.114 * blue) / 0.587;
    rgb[2] = luma + blue;
}

/* Y, the chroma, its mean and the result are each rounded, and blue takes 1.772 times its chroma.
 */
static void chroma_subsampling_follows_its_formulas(void **state) {
    (void)state;
    const double most_error = 0.5 + 1.772 * (0.5 + 0.5) + 0.5;
    double sum = 0, samples = 0;
    for (int trial = 0; trial < 4 * 36; trial++) {
        pxp_jpeg_options options = pxp_jpeg_defaults();
        options.subsampling = (pxp_subsampling)(trial % 4);
        pxp_image input = noise(PXP_RGB, 1 + trial / 4 * 5, 1 + trial / 4 % 5, 1);
        pxp_image output = blank_like(&input);
        assert_ok(pxp_chroma_subsample(jpeg, &options, &input, &output, &error));
        for (int i = 0; i < input.width * input.height * 3; i++) {
            double rgb[3];
            subsample_pixel(&input, i / 3 % input.width, i / 3 / input.width, trial % 4, rgb);
            const double difference = ((uint8_t *)output.data)[i] - fmin(fmax(rgb[i % 3], 0), 255);
            assert_true(fabs(difference) <= most_error);
            sum += difference;
            samples++;
        }
        pxp_image_free(&input);
        pxp_image_free(&output);
    }
    assert_true(fabs(sum / samples) < 0.1);
}

#define assert_bad(call, cause) assert_refused(call, PXP_ERROR_ARGUMENT, cause)

static void bad_options_and_qualities_are_refused(void **state) {
    (void)state;
    uint8_t pixels[4] = {0};
    pxp_image image = pxp_image_interleaved(pixels, PXP_UINT8, PXP_GRAY, 2, 1);
    image.count = 2;
    pxp_jpeg_options options = pxp_jpeg_defaults();
    for (options.quality = -1; options.quality <= 101; options.quality += 102)
        assert_bad(pxp_jpeg_distort(jpeg, &options, NULL, &image, &image, &error), "quality");
    options = pxp_jpeg_defaults();
    options.tables[1][63] = 0;
    assert_bad(pxp_jpeg_distort(jpeg, &options, NULL, &image, &image, &error), "table");
    options = pxp_jpeg_defaults();
    options.value_range.high = 1e-40f;
    assert_bad(pxp_jpeg_distort(jpeg, &options, NULL, &image, &image, &error), "too narrow");

    pxp_qualities each = {.values = (int32_t[]){50, 101, 7}, .count = 3};
    assert_bad(pxp_jpeg_distort(jpeg, NULL, &each, &image, &image, &error), "3 qualities for 2");
    assert_bad(pxp_jpeg_distort_list(jpeg, NULL, &each, &image, &image, 1, &error), "1 entries");
    each.count = 2;
    assert_bad(pxp_jpeg_distort(jpeg, NULL, &each, &image, &image, &error), "not 101");
    each.memory = PXP_DEVICE;
    assert_bad(pxp_jpeg_distort(jpeg, NULL, &each, &image, &image, &error), "device memory");
    each.sequence_length = 2;
    assert_bad(pxp_jpeg_distort(jpeg, NULL, &each, &image, &image, &error), "sequences of 2");
}

static void bad_images_are_refused(void **state) {
    (void)state;
    uint16_t memory[16] = {0};
    const pxp_image rgb = pxp_image_interleaved(memory, PXP_UINT8, PXP_RGB, 2, 2);
    const pxp_image shifted = pxp_image_interleaved(memory + 1, PXP_UINT8, PXP_RGB, 2, 2);
    const pxp_image planar = pxp_image_planar(memory, PXP_UINT8, PXP_RGB, 2, 2);
    const pxp_image bgr = pxp_image_interleaved(memory + 6, PXP_UINT8, PXP_BGR, 2, 2);
    const pxp_image small = pxp_image_interleaved(memory + 6, PXP_UINT8, PXP_RGB, 2, 1);
    const pxp_image deep = pxp_image_interleaved(memory, PXP_UINT16, PXP_RGB, 2, 2);
    const pxp_image flow = pxp_image_interleaved(memory, PXP_UINT8, PXP_XY, 2, 2);
    assert_bad(apply(true, &rgb, &shifted, &error), "the input itself");
    assert_bad(apply(true, &rgb, &planar, &error), "the input itself");
    assert_bad(apply(true, &rgb, &bgr, &error), "format");
    assert_bad(apply(true, &rgb, &small, &error), "sizes differ");
    assert_bad(apply(true, &deep, &deep, &error), "uint16");
    assert_bad(apply(false, &flow, &flow, &error), "two channels");
    assert_bad(apply(false, NULL, &rgb, &error), "NULL");
    const pxp_image mixed[] = {rgb, bgr}, wrong[] = {rgb, deep};
    assert_bad(pxp_chroma_subsample_list(jpeg, NULL, mixed, mixed, 2, &error), "entry 1");
    assert_bad(pxp_chroma_subsample_list(jpeg, NULL, wrong, wrong, 2, &error), "entry 1 of");
    assert_ok(pxp_chroma_subsample_list(jpeg, NULL, NULL, NULL, 0, &error));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_type_and_layout_gives_the_same_colors),
        cmocka_unit_test(floats_are_rounded_and_clamped_within_their_range),
        cmocka_unit_test(floats_far_out_of_range_are_refused_and_kept),
        cmocka_unit_test(on_the_device_they_make_their_image_nan),
        cmocka_unit_test(images_and_sequences_take_their_own_qualities),
        cmocka_unit_test(qualities_on_the_device_are_clamped),
        cmocka_unit_test(a_list_mixes_sizes_sequences_and_empty_entries),
        cmocka_unit_test(chroma_subsampling_follows_its_formulas),
        cmocka_unit_test(bad_options_and_qualities_are_refused),
        cmocka_unit_test(bad_images_are_refused),
    };
    on_gpu = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (on_gpu && !have_gpu())
        return EXIT_SKIPPED;
    return cmocka_run_group_tests(tests, open_jpeg, close_jpeg);
}
