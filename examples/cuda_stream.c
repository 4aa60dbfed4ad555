/* Follows a video on the program's own CUDA stream and memory. The upload, the flow and the
 * download of every frame are queued, and the host waits once, at the end. It needs no nvcc. */
#include <pixelpair/pixelpair.h>

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 640,
    HEIGHT = 480,
    FRAMES = 5,
    EXIT_NO_GPU = 77 /* which test runners read as "skipped" */
};

typedef uint8_t frame[HEIGHT][WIDTH];
typedef float field[HEIGHT][WIDTH][2];

static pxp_error error;

static void check(pxp_status status) {
    if (status == PXP_OK)
        return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(status == PXP_ERROR_UNAVAILABLE ? EXIT_NO_GPU : EXIT_FAILURE);
}

static void check_cuda(cudaError_t result) {
    if (result == cudaSuccess)
        return;
    (void)fprintf(stderr, "%s\n", cudaGetErrorString(result));
    exit(EXIT_FAILURE);
}

/* The pattern speeds up: it moves 1 pixel to the right, then 2, and so on. */
static void draw(frame pixels, int number) {
    const double shift = number * (number + 1) / 2.0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x] = (uint8_t)(128 + 60 * sin((x - shift) / 5 + 2 * sin(y / 23.0)) +
                                     60 * sin(y / 6.0 + 2 * sin((x - shift) / 31)));
}

/* One buffer for frames and one for flow are enough, since the stream keeps the steps in order. */
static void queue_video(pxp_flow *estimator, cudaStream_t stream, frame *video, field *flows) {
    pxp_image image = pxp_image_interleaved(NULL, PXP_UINT8, PXP_GRAY, WIDTH, HEIGHT);
    pxp_image flow = pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_XY, WIDTH, HEIGHT);
    image.memory = flow.memory = PXP_DEVICE;
    check_cuda(cudaMallocAsync(&image.data, sizeof(frame), stream));
    check_cuda(cudaMallocAsync(&flow.data, sizeof(field), stream));
    const pxp_flow_results results = {.forward.flow = &flow};
    for (int i = 0; i < FRAMES; i++) {
        check_cuda(
            cudaMemcpyAsync(image.data, video[i], sizeof(frame), cudaMemcpyHostToDevice, stream));
        check(pxp_flow_push(estimator, &image, NULL, i > 0 ? &results : NULL, &error));
        if (i > 0)
            check_cuda(cudaMemcpyAsync(flows[i - 1], flow.data, sizeof(field),
                                       cudaMemcpyDeviceToHost, stream));
    }
    check_cuda(cudaFreeAsync(image.data, stream));
    check_cuda(cudaFreeAsync(flow.data, stream));
}

static bool report(field *flows) {
    bool right = true;
    for (int i = 0; i < FRAMES - 1; i++) {
        const float *centre = flows[i][HEIGHT / 2][WIDTH / 2];
        printf("from frame %d, the centre moved by (%.1f, %.1f)\n", i, centre[0], centre[1]);
        right = right && hypotf(centre[0] - (float)(i + 1), centre[1]) < 0.25F;
    }
    return right;
}

int main(void) {
    pxp_context_options options = pxp_context_defaults();
    options.backend = PXP_BACKEND_CUDA;
    pxp_context *context = NULL;
    pxp_flow *estimator = NULL;
    cudaStream_t stream = NULL;
    check(pxp_context_create(&options, &context, &error));
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    pxp_context_set_stream(context, stream);
    check(pxp_flow_create(context, NULL, &estimator, &error));

    /* Only copies from and to pinned memory let the host run ahead. */
    frame *video = NULL;
    field *flows = NULL;
    check_cuda(cudaMallocHost((void **)&video, FRAMES * sizeof(frame)));
    check_cuda(cudaMallocHost((void **)&flows, (FRAMES - 1) * sizeof(field)));
    for (int i = 0; i < FRAMES; i++)
        draw(video[i], i);

    queue_video(estimator, stream, video, flows);
    check_cuda(cudaStreamSynchronize(stream));
    const bool right = report(flows);

    pxp_flow_destroy(&estimator);
    pxp_context_destroy(&context);
    check_cuda(cudaStreamDestroy(stream));
    check_cuda(cudaFreeHost(video));
    check_cuda(cudaFreeHost(flows));
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
