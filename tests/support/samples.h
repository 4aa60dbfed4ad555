/* Samples of images, and seeded values for them. This needs no cmocka. */
#ifndef PXP_TESTS_SUPPORT_SAMPLES_H
#define PXP_TESTS_SUPPORT_SAMPLES_H

#include "pixelpair/image.h"

#include <stdint.h>

void *sample_at(const pxp_image *image, int item, int x, int y, int channel);

/* Integer types are rounded. */
void set_sample(const pxp_image *image, int item, int x, int y, int channel, double value);

double get_sample(const pxp_image *image, int item, int x, int y, int channel);

/* The next number from 0 to count - 1 of the sequence that `state` stands for. */
int random_below(uint64_t *state, int count);

/* A smooth pattern from 0 to 1 with detail at every scale, defined for any position. */
double texture(int seed, double x, double y);

#endif
