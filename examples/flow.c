/* Estimates the flow between two frames in memory: example_flow [cuda] */
#include <pixelpair/pixelpair.h>

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum {
    WIDTH = 320,
    HEIGHT = 240
};

static uint8_t frames[2][HEIGHT][WIDTH];
static float vectors[HEIGHT][WIDTH][2];

static void draw(uint8_t frame[HEIGHT][WIDTH], double shift_x, double shift_y) {
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++) {
            const double x = column - shift_x, y = row - shift_y;
            frame[row][column] = (uint8_t)(128 + 60 * sin(x / 5 + 2 * sin(y / 23)) +
                                           60 * sin(y / 6 + 2 * sin(x / 31)));
        }
}

static pxp_status estimate(pxp_context *context, pxp_error *error) {
    const pxp_image first = pxp_image_interleaved(frames[0], PXP_UINT8, PXP_GRAY, WIDTH, HEIGHT);
    const pxp_image second = pxp_image_interleaved(frames[1], PXP_UINT8, PXP_GRAY, WIDTH, HEIGHT);
    const pxp_image flow = pxp_image_interleaved(vectors, PXP_FLOAT32, PXP_XY, WIDTH, HEIGHT);
    pxp_flow_options options;
    pxp_flow *estimator = NULL; /* keep it for many pairs, to reuse its memory */
    pxp_status status = pxp_flow_preset("balanced", &options, error);
    if (status == PXP_OK)
        status = pxp_flow_create(context, &options, &estimator, error);
    if (status == PXP_OK)
        status = pxp_flow_compute(estimator, &first, &second, NULL, &flow, error);
    pxp_flow_destroy(&estimator);
    return status;
}

int main(int argc, char **argv) {
    draw(frames[0], 0, 0);
    draw(frames[1], 4, -2);
    pxp_context_options options = pxp_context_defaults();
    options.backend = argc > 1 ? PXP_BACKEND_CUDA : PXP_BACKEND_CPU;
    pxp_context *context = NULL;
    pxp_error error;
    const bool done = pxp_context_create(&options, &context, &error) == PXP_OK &&
                      estimate(context, &error) == PXP_OK;
    pxp_context_destroy(&context);
    if (!done) {
        (void)fprintf(stderr, "%s: %s\n", argv[0], error.message);
        return 1;
    }
    const float *centre = vectors[HEIGHT / 2][WIDTH / 2];
    printf("the centre moved by (%.1f, %.1f)\n", centre[0], centre[1]);
    return 0;
}
