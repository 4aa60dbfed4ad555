/* What the tests of optical flow share. Their images are in host memory, and last until the test
 * ends. */
#ifndef PXP_TESTS_CORE_FLOW_SUPPORT_H
#define PXP_TESTS_CORE_FLOW_SUPPORT_H

#include "support/images.h"

/* The back end under test. */
extern pxp_context *context;
extern bool on_gpu;

enum {
    PRESETS = 4 /* the first names, before the classic ones */
};

#define FLOW_TEST(name) cmocka_unit_test_teardown(name, free_kept)

int free_kept(void **state);

/* It is freed when the test ends. */
pxp_flow *kept_estimator(const pxp_flow_options *options);

pxp_flow_options preset(const char *name);

/* Paints a texture from 0 to 255 in whole numbers, moved by (dx, dy). */
void paint(const pxp_image *frames, int item, int seed, double dx, double dy);

/* Grey bytes, of which frame i has moved by i times (dx, dy). */
pxp_image moving_frames(int width, int height, int count, double dx, double dy);

pxp_image constant_flow(int width, int height, double u, double v);

/* Of each frame to the next, as separate pairs. */
pxp_image flow_along(const pxp_flow_options *options, const pxp_image *frames,
                     const pxp_image *hint);
pxp_image flow_between(const pxp_flow_options *options, const pxp_image *first,
                       const pxp_image *second, const pxp_image *hint);

/* The share of the first image's vectors that lie within `tolerance` of (u, v). */
double share_near(const pxp_image *flow, double u, double v, double tolerance);

/* Each file's tests. They return the number of failures. */
int run_motion_tests(void);
int run_input_tests(void);
int run_map_tests(void);
int run_sequence_tests(void);
int run_nvof_tests(void);

#endif
