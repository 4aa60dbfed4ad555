/* Both C and C++. It uses both libraries: consumer FIRST SECOND FLOW */
#include <pixelpair/io.h>
#include <pixelpair/pixelpair.h>

#include <stdio.h>

static pxp_image first, second, flow;
static pxp_context *context;
static pxp_flow *estimator;
static pxp_error error;

static pxp_status allocate_flow(void) {
    flow = pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_XY, first.width, first.height);
    return pxp_image_allocate(NULL, &flow, &error);
}

int main(int argc, char **argv) {
    if (argc != 4 || pxp_read(argv[1], PXP_CONTENT_IMAGE, &first, &error) ||
        pxp_read(argv[2], PXP_CONTENT_IMAGE, &second, &error) || allocate_flow() ||
        pxp_context_create(NULL, &context, &error) ||
        pxp_flow_create(context, NULL, &estimator, &error) ||
        pxp_flow_compute(estimator, &first, &second, NULL, &flow, &error) ||
        pxp_write(argv[3], &flow, NULL, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
