#include "support/samples.h"

#include <math.h>

void *sample_at(const pxp_image *image, int item, int x, int y, int channel) {
    return (char *)image->data + item * image->image_stride + y * image->row_stride +
           x * image->pixel_stride + channel * image->channel_stride;
}

void set_sample(const pxp_image *image, int item, int x, int y, int channel, double value) {
    void *sample = sample_at(image, item, x, y, channel);
    if (image->type == PXP_UINT8)
        *(uint8_t *)sample = (uint8_t)lrint(value);
    else if (image->type == PXP_UINT16)
        *(uint16_t *)sample = (uint16_t)lrint(value);
    else if (image->type == PXP_FLOAT32)
        *(float *)sample = (float)value;
    else
        *(double *)sample = value;
}

double get_sample(const pxp_image *image, int item, int x, int y, int channel) {
    const void *sample = sample_at(image, item, x, y, channel);
    if (image->type == PXP_UINT8)
        return *(const uint8_t *)sample;
    if (image->type == PXP_UINT16)
        return *(const uint16_t *)sample;
    return image->type == PXP_FLOAT32 ? *(const float *)sample : *(const double *)sample;
}

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

int random_below(uint64_t *state, int count) {
    *state += 0x2545f4914f6cdd1dU;
    return (int)(mix(*state) % (uint64_t)count);
}

static double lattice_value(int seed, double x, double y) {
    const uint64_t key = (uint64_t)(int64_t)x * 1000003U + (uint64_t)(int64_t)y;
    return (double)(mix(key * 4099U + (uint64_t)seed) >> 40) / (1 << 24);
}

static double smooth_noise(int seed, double x, double y) {
    const double left = floor(x), top = floor(y);
    const double across = (x - left) * (x - left) * (3 - 2 * (x - left));
    const double down = (y - top) * (y - top) * (3 - 2 * (y - top));
    double rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = lattice_value(seed, left, top + i) * (1 - across) +
                  lattice_value(seed, left + 1, top + i) * across;
    return rows[0] * (1 - down) + rows[1] * down;
}

double texture(int seed, double x, double y) {
    static const double SCALES[] = {3.7, 9.1, 23.3, 61.7};
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += smooth_noise(seed * 4 + i, x / SCALES[i], y / SCALES[i]);
    return sum / 4;
}
