/* Videos through ffmpeg, stacks, resizing and bounded flow, as a C program calls them. */
#include "support.h"

#include <math.h>
#include <unistd.h>

enum {
    WIDTH = 34,
    HEIGHT = 18,
    FRAMES = 5,
    SHADE_STEP = 50
};

static const double RATE = 12.5;

/* Frame i is a flat grey of i * SHADE_STEP. */
static void write_video(const char *path) {
    static uint8_t pixels[HEIGHT][WIDTH][3];
    const pxp_image picture = pxp_image_interleaved(pixels, PXP_UINT8, PXP_RGB, WIDTH, HEIGHT);
    pxp_image narrow = picture;
    narrow.width--;
    pxp_output *output;
    pxp_video_writer *writer;
    assert_ok(pxp_output_open(path, &output, &error));
    assert_ok(pxp_video_writer_open(output, WIDTH, HEIGHT, RATE, &writer, &error));
    assert_fails(pxp_video_write(writer, &narrow, &error), PXP_ERROR_ARGUMENT, "video's size");
    for (int i = 0; i < FRAMES; i++) {
        memset(pixels, i * SHADE_STEP, sizeof pixels);
        assert_ok(pxp_video_write(writer, &picture, &error));
    }
    assert_ok(pxp_video_writer_finish(writer, &error));
    assert_fails(pxp_video_write(writer, &picture, &error), PXP_ERROR_ARGUMENT, "ended already");
    assert_ok(pxp_output_commit(&output, 1, &error));
    pxp_video_writer_close(&writer);
    pxp_output_destroy(&output);
}

TEST(a_written_video_is_read_back) {
    const char path[] = "io-test-video.mp4";
    write_video(path);
    pxp_video_info info;
    assert_ok(pxp_video_probe(path, &info, &error));
    assert_true(info.width == WIDTH && info.height == HEIGHT);
    assert_true(info.frames == FRAMES && info.rate == RATE);

    const pxp_video_options options = {.first_frame = 1, .size.short_side = HEIGHT / 2};
    pxp_video_reader *reader;
    pxp_video_frame frame = {0};
    bool ended;
    assert_ok(pxp_video_open(path, &options, &reader, &error));
    unlink(path);
    for (int i = 1; i < FRAMES; i++) {
        assert_ok(pxp_video_read(reader, &frame, &ended, &error));
        assert_true(!ended && frame.image.width == WIDTH / 2 && frame.image.height == HEIGHT / 2);
        assert_in_range(*(uint8_t *)frame.image.data, i * SHADE_STEP - 3, i * SHADE_STEP + 3);
        assert_true(fabs(frame.seconds - i / RATE) < 1e-6);
    }
    for (int again = 0; again < 2; again++) {
        assert_ok(pxp_video_read(reader, &frame, &ended, &error));
        assert_true(ended);
    }
    pxp_image_free(&frame.image);
    pxp_video_close(&reader);
    assert_fails(pxp_video_open(path, NULL, &reader, &error), PXP_ERROR_FILE, "No such file");
    assert_null(reader);
}

TEST(a_stack_takes_one_shape) {
    float samples[4] = {1, 2, 3, 4};
    const pxp_image wide = pxp_image_interleaved(samples, PXP_FLOAT32, PXP_XY, 2, 1);
    const pxp_image tall = pxp_image_interleaved(samples, PXP_FLOAT32, PXP_XY, 1, 2);
    pxp_stack stack = {.stream = tmpfile()};
    assert_ok(pxp_stack_append(&stack, &wide, &error));
    assert_fails(pxp_stack_append(&stack, &tall, &error), PXP_ERROR_ARGUMENT, "one size");
    assert_ok(pxp_stack_append(&stack, &wide, &error));
    char file[256] = "";
    rewind(stack.stream);
    assert_int_equal(fread(file, 1, sizeof file, stack.stream), 128 + 2 * sizeof samples);
    assert_non_null(strstr(file + 10, "'shape': (2, 1, 2, 2)"));
    fclose(stack.stream);
}

/* A cubic reproduces a ramp exactly, away from the edges. */
TEST(resizing_keeps_pixel_centres) {
    for (int width = WIDTH / 2; width <= 2 * WIDTH; width *= 4) {
        pxp_image ramp = pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_GRAY, WIDTH, HEIGHT);
        assert_ok(pxp_image_allocate(NULL, &ramp, &error));
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            ((float *)ramp.data)[i] = (float)(i % WIDTH);
        assert_ok(pxp_resize(&ramp, (pxp_size){.width = width}, &error));
        assert_int_equal(ramp.height, HEIGHT * width / WIDTH);
        for (int x = 4; x < width - 4; x++)
            assert_true(fabs(((float *)ramp.data)[x] - ((x + 0.5) * WIDTH / width - 0.5)) < 1e-4);
        pxp_image_free(&ramp);
    }
}

TEST(bounded_flow_counts_what_it_clips) {
    float vectors[] = {-20, 20, 0, 10, 20.5F, -99, NAN, NAN};
    const pxp_image flow = pxp_image_interleaved(vectors, PXP_FLOAT32, PXP_XY, 4, 1);
    pxp_image planes[2];
    size_t clipped;
    assert_ok(pxp_flow_bounded(&flow, 20, planes, &clipped, &error));
    assert_memory_equal(planes[0].data, ((uint8_t[]){0, 128, 255, 128}), 4);
    assert_memory_equal(planes[1].data, ((uint8_t[]){255, 191, 0, 128}), 4);
    assert_int_equal(clipped, 1);
    pxp_image_free(&planes[0]);
    pxp_image_free(&planes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_written_video_is_read_back),
                                       cmocka_unit_test(a_stack_takes_one_shape),
                                       cmocka_unit_test(resizing_keeps_pixel_centres),
                                       cmocka_unit_test(bounded_flow_counts_what_it_clips)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
