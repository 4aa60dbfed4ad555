#include "support/images.h"

#include <string.h>

enum {
    MOST_KEPT = 4096
};

static pxp_image images[MOST_KEPT];
static int image_count;

int free_kept_images(void **state) {
    (void)state;
    while (image_count > 0)
        pxp_image_free(&images[--image_count]);
    return 0;
}

pxp_image kept_image(pxp_type type, pxp_format format, int width, int height, int count) {
    assert_true(image_count < MOST_KEPT);
    const pxp_image image = images[image_count++] = new_image(type, format, width, height, count);
    if (count > 0) /* NaN, so that a sample left unwritten shows */
        memset(image.data, 0xff, (size_t)(image.image_stride * count));
    return image;
}

pxp_image part_of(const pxp_image *image, int first, int count) {
    pxp_image part = *image;
    part.data = sample_at(image, first, 0, 0, 0);
    part.count = count;
    return part;
}

double mean_sample(const pxp_image *image, int channel) {
    double sum = 0;
    EACH_PIXEL(*image) {
        sum += get_sample(image, 0, x, y, channel);
    }
    return sum / (image->width * image->height);
}

bool same_samples(const pxp_image *a, const pxp_image *b) {
    bool same = a->width == b->width && a->height == b->height && a->count == b->count;
    for (int item = 0; item < a->count && same; item++)
        EACH_PIXEL(*a) {
            for (int c = 0; c < pxp_format_channels(a->format); c++)
                same &= get_sample(a, item, x, y, c) == get_sample(b, item, x, y, c);
        }
    return same;
}
