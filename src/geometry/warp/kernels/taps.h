/* The four pixels around a position, which bilinear sampling blends.
 *
 * A vector is split into whole pixels and a fraction before the pixel's own position is added, so
 * the fraction is exact however large the image is. */
#ifndef PXP_GEOMETRY_WARP_KERNELS_TAPS_H
#define PXP_GEOMETRY_WARP_KERNELS_TAPS_H

#include "geometry/kernels/rows.h"
#include "geometry/warp/kernels.h"

enum {
    FAR_OUTSIDE = 2 * PXP_MAX_SIDE /* from any pixel, a longer vector gives the same sample */
};

typedef struct footprint {
    vint x, y; /* of the upper left tap */
    vreal across, down;
    vmask known; /* the vector is finite */
    vmask edge;  /* a tap lies outside the image, as with any vector that is not known */
} footprint;

/* Pixels to a unit of the vectors, along a side of this length. */
PXP_INLINE real vector_unit(const pxp_sampling *from, int length) {
    return from->options.vectors == PXP_WARP_NORMALIZED_FLOW ? (real)length : 1;
}

PXP_INLINE vint split_offset(vreal offset, vreal *fraction) {
    const vreal bounded = vr_min(vr_max(offset, vr_set(-FAR_OUTSIDE)), vr_set(FAR_OUTSIDE));
    const vreal whole = vr_floor(bounded);
    *fraction = bounded - whole;
    return vr_to_int(whole);
}

/* Outside 0 to count - 1, by one comparison as if of unsigned numbers. */
PXP_INLINE vmask beyond(vint index, int count) {
    return vm_not(vi_less(index ^ INT32_MIN, vi_set(count ^ INT32_MIN)));
}

PXP_INLINE footprint find_footprint(const pxp_sampling *from, const vreal vector[2], int x, int y) {
    const pxp_image *image = &from->image;
    const int relative = from->options.vectors == PXP_WARP_POSITIONS ? 0 : -1;
    footprint at;
    at.x = split_offset(vector[0] * vector_unit(from, image->width), &at.across) +
           ((vi_lanes() + x) & relative);
    at.y = split_offset(vector[1] * vector_unit(from, image->height), &at.down) + (y & relative);
    at.known = vr_is_finite(vector[0]) & vr_is_finite(vector[1]);
    at.edge = beyond(at.x, image->width - 1) | beyond(at.y, image->height - 1);
    return at;
}

PXP_INLINE vmask within_centers(vint first_tap, vreal fraction, int length) {
    return vi_within(first_tap, length - 1) |
           (vi_equal(first_tap, vi_set(length - 1)) & vm_not(vr_is_positive(fraction)));
}

PXP_INLINE vmask footprint_is_valid(const pxp_image *image, const footprint *at) {
    return within_centers(at->x, at->across, image->width) &
           within_centers(at->y, at->down, image->height);
}

PXP_INLINE vmask tap_is_inside(const pxp_image *image, const footprint *at, int row, int column) {
    return vi_within(at->x + column, image->width) & vi_within(at->y + row, image->height);
}

/* How a kernel reads the image. Where the fields are constants, the other cases compile away. */
typedef struct image_access {
    sample_layout layout;
    bool packed; /* pixels have no gaps, a row has two or more, and offsets fit 32 bits */
    bool whole;  /* the layout takes all channels at once */
} image_access;

PXP_INLINE int sample_size(pxp_type type) {
    if (type == PXP_UINT8 || type == PXP_UINT16)
        return type == PXP_UINT8 ? 1 : 2;
    return sizeof(real);
}

PXP_INLINE image_access packed_access(const pxp_image *image, pxp_type type, int channels,
                                      bool interleaved) {
    const int size = sample_size(type);
    const image_access access = {{size, channels, interleaved ? channels * size : size,
                                  interleaved ? size : image->channel_stride, false},
                                 true,
                                 channels > 1 || interleaved};
    return access;
}

PXP_INLINE image_access any_access(const pxp_image *image, pxp_type type) {
    const image_access access = {layout_of(image, sample_size(type), 1), false, false};
    return access;
}

typedef struct tap_row {
    vreal left[MOST_PIXEL_CHANNELS], right[MOST_PIXEL_CHANNELS];
} tap_row;

PXP_INLINE vint packed_offset(const pxp_image *image, image_access access, vint x, vint y) {
    return y * (int)image->row_stride + x * access.layout.pixel_stride;
}

PXP_INLINE void gather_tap_row(const pxp_image *image, const char *pixels, image_access access,
                               const footprint *at, int row, tap_row *taps) {
    const vint y = vi_clamp(at->y + row, 0, image->height - 1);
    if (access.packed) {
        const vint offset = packed_offset(image, access, vi_clamp(at->x, 0, image->width - 2), y);
        vr_gather_neighbors(pixels, access.layout, offset, taps->left, taps->right);
        return;
    }
    vr_gather_pixels(pixels, access.layout, image->row_stride, vi_clamp(at->x, 0, image->width - 1),
                     y, taps->left);
    vr_gather_pixels(pixels, access.layout, image->row_stride,
                     vi_clamp(at->x + 1, 0, image->width - 1), y, taps->right);
}

/* Packed access reads two distinct columns, even where both taps clamp to one. */
PXP_INLINE void apply_border(const pxp_sampling *from, sample_layout layout, const footprint *at,
                             int row, tap_row *taps) {
    const pxp_image *image = &from->image;
    const vmask before = vi_less(at->x, vi_set(0)),
                after = vi_less(vi_set(image->width - 2), at->x);
    const vreal value = vr_set(from->options.border_value);
    EACH_CHANNEL(c, layout) {
        vreal left = vr_select(after, taps->right[c], taps->left[c]);
        vreal right = vr_select(before, taps->left[c], taps->right[c]);
        if (from->options.border == PXP_BORDER_CONSTANT) {
            left = vr_select(tap_is_inside(image, at, row, 0), left, value);
            right = vr_select(tap_is_inside(image, at, row, 1), right, value);
        }
        taps->left[c] = left;
        taps->right[c] = right;
    }
}

/* Reads as many channels as the access takes at once. */
PXP_INLINE void gather_taps(const pxp_sampling *from, const char *pixels, image_access access,
                            const footprint *at, tap_row *upper, tap_row *lower) {
    gather_tap_row(&from->image, pixels, access, at, 0, upper);
    gather_tap_row(&from->image, pixels, access, at, 1, lower);
    if (vm_possible(at->edge)) {
        apply_border(from, access.layout, at, 0, upper);
        apply_border(from, access.layout, at, 1, lower);
    }
}

PXP_INLINE vreal plain_blend(vreal from, vreal to, vreal share) {
    return vr_fma(share, to - from, from);
}

/* A share of zero must not let a NaN in, which integer samples cannot hold. */
PXP_INLINE vreal blend(vreal from, vreal to, vreal share, sample_layout layout) {
    const vreal blended = plain_blend(from, to, share);
    return layout.size == sizeof(real) ? vr_select(vr_is_positive(share), blended, from) : blended;
}

#endif
