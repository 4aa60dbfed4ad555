/* Reading the caller's images, of any type, format and strides. */
#ifndef PXP_IMAGE_KERNELS_PIXELS_H
#define PXP_IMAGE_KERNELS_PIXELS_H

#include "pixelpair/image.h"
#include "runtime/lanes.h"

PXP_INLINE char *pixels_row(const pxp_image *image, int item, int y) {
    return (char *)image->data + item * image->image_stride + y * image->row_stride;
}

/* Where red (0), green (1) or blue (2) lies in a pixel. Grey stands for all three. */
PXP_INLINE ptrdiff_t pixels_color_offset(const pxp_image *image, int color) {
    if (image->format == PXP_GRAY)
        return 0;
    const bool reversed = image->format == PXP_BGR || image->format == PXP_BGRA;
    return (reversed ? 2 - color : color) * image->channel_stride;
}

/* The samples at each lane's own column, of a row that starts at `row`. */
PXP_INLINE vfloat pixels_gather(const pxp_image *image, const char *row, vint x) {
    if (image->type == PXP_UINT8)
        return vf_load_strided_uint8(row, x, image->pixel_stride);
    if (image->type == PXP_UINT16)
        return vf_load_strided_uint16(row, x, image->pixel_stride);
    return vf_load_strided(row, x, image->pixel_stride);
}

/* The samples of eight columns from `x` on, which are clamped to the image. */
PXP_INLINE vfloat pixels_load(const pxp_image *image, const char *row, int x) {
    if (x >= 0 && x + PXP_LANES <= image->width) {
        if (image->type == PXP_UINT8 && image->pixel_stride == sizeof(uint8_t))
            return vf_load_uint8((const uint8_t *)row + x);
        if (image->type == PXP_UINT16 && image->pixel_stride == sizeof(uint16_t))
            return vf_load_uint16((const uint16_t *)row + x);
        if (image->type == PXP_FLOAT32 && image->pixel_stride == sizeof(float))
            return vf_load((const float *)row + x);
    }
    return pixels_gather(image, row, vi_clamp(vi_lanes() + x, 0, image->width - 1));
}

#endif
