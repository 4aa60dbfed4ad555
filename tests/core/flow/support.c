#include "core/flow/support.h"

#include <math.h>

enum {
    MOST_KEPT = 4096
};

pxp_context *context;
bool on_gpu;

static pxp_flow *estimators[MOST_KEPT];
static int estimator_count;

int free_kept(void **state) {
    while (estimator_count > 0)
        pxp_flow_destroy(&estimators[--estimator_count]);
    return free_kept_images(state);
}

pxp_flow *kept_estimator(const pxp_flow_options *options) {
    assert_true(estimator_count < MOST_KEPT);
    assert_ok(pxp_flow_create(context, options, &estimators[estimator_count], &error));
    return estimators[estimator_count++];
}

pxp_flow_options preset(const char *name) {
    pxp_flow_options options;
    assert_ok(pxp_flow_preset(name, &options, &error));
    return options;
}

void paint(const pxp_image *frames, int item, int seed, double dx, double dy) {
    EACH_PIXEL(*frames) {
        const double value = round(255 * texture(seed, x - dx, y - dy));
        for (int c = 0; c < pxp_format_channels(frames->format); c++)
            set_sample(frames, item, x, y, c, value);
    }
}

pxp_image moving_frames(int width, int height, int count, double dx, double dy) {
    const pxp_image frames = kept_image(PXP_UINT8, PXP_GRAY, width, height, count);
    for (int i = 0; i < count; i++)
        paint(&frames, i, 1, i * dx, i * dy);
    return frames;
}

pxp_image constant_flow(int width, int height, double u, double v) {
    const pxp_image flow = kept_image(PXP_FLOAT32, PXP_XY, width, height, 1);
    EACH_PIXEL(flow) {
        set_sample(&flow, 0, x, y, 0, u);
        set_sample(&flow, 0, x, y, 1, v);
    }
    return flow;
}

pxp_image flow_between(const pxp_flow_options *options, const pxp_image *first,
                       const pxp_image *second, const pxp_image *hint) {
    const pxp_image flow =
        kept_image(PXP_FLOAT32, PXP_XY, pxp_grid_side(first->width, options->grid),
                   pxp_grid_side(first->height, options->grid), first->count);
    pxp_flow *estimator = NULL;
    assert_ok(pxp_flow_create(context, options, &estimator, &error));
    assert_ok(pxp_flow_compute(estimator, first, second, hint, &flow, &error));
    pxp_flow_destroy(&estimator);
    return flow;
}

pxp_image flow_along(const pxp_flow_options *options, const pxp_image *frames,
                     const pxp_image *hint) {
    const int pairs = frames->count - options->step;
    const pxp_image first = part_of(frames, 0, pairs),
                    second = part_of(frames, options->step, pairs);
    return flow_between(options, &first, &second, hint);
}

double share_near(const pxp_image *flow, double u, double v, double tolerance) {
    int near = 0;
    EACH_PIXEL(*flow) {
        near +=
            hypot(get_sample(flow, 0, x, y, 0) - u, get_sample(flow, 0, x, y, 1) - v) <= tolerance;
    }
    return (double)near / (flow->width * flow->height);
}
