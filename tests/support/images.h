/* Images that last until their test ends, and measures of them. */
#ifndef PXP_TESTS_SUPPORT_IMAGES_H
#define PXP_TESTS_SUPPORT_IMAGES_H

#include "support/test.h"

#define EACH_PIXEL(image)                    \
    for (int y = 0; y < (image).height; y++) \
        for (int x = 0; x < (image).width; x++)

#define assert_between(value, low, high)                                            \
    do {                                                                            \
        const double measured = (value);                                            \
        if (!(measured >= (low) && measured <= (high)))                             \
            fail_msg("%s is %g, outside %g to %g", #value, measured, (double)(low), \
                     (double)(high));                                               \
    } while (0)

/* In host memory, with every byte 0xff. */
pxp_image kept_image(pxp_type type, pxp_format format, int width, int height, int count);

/* A cmocka teardown. */
int free_kept_images(void **state);

pxp_image part_of(const pxp_image *image, int first, int count);

/* Over the first image of a batch. */
double mean_sample(const pxp_image *image, int channel);

bool same_samples(const pxp_image *a, const pxp_image *b);

#endif
