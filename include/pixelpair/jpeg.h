/* The pixels that libjpeg-turbo gives when it saves an image as JPEG and loads it again, bit for
 * bit, and chroma subsampling alone. */
#ifndef PIXELPAIR_JPEG_H
#define PIXELPAIR_JPEG_H

#include "pixelpair/context.h"
#include "pixelpair/image.h"
#include "pixelpair/settings.h"

#include <stdint.h>

/* Bit 0 halves the width of the chroma, and bit 1 its height. */
typedef enum pxp_subsampling {
    PXP_SUBSAMPLING_444,
    PXP_SUBSAMPLING_422,
    PXP_SUBSAMPLING_440,
    PXP_SUBSAMPLING_420
} pxp_subsampling;

enum {
    PXP_JPEG_TABLES = 2, /* for luma, then for chroma */
    PXP_JPEG_TABLE_SIZE = 64
};

typedef struct pxp_jpeg_options {
    int quality;                 /* 1 to 100, where 0 counts as 1; default: 50 */
    pxp_subsampling subsampling; /* default: 4:2:0; grey images have no chroma */
    pxp_range value_range;       /* black and white of float32 images; default: 0 and 1 */
    /* Quantisation steps from 1 to 255, row by row and not in zigzag order. The quality scales
     * them, and 50 leaves them as they are. Default: the examples of the JPEG standard. */
    uint8_t tables[PXP_JPEG_TABLES][PXP_JPEG_TABLE_SIZE];
} pxp_jpeg_options;

PXP_API pxp_jpeg_options pxp_jpeg_defaults(void);

/* Describes every field of pxp_jpeg_options but the tables. */
PXP_API const pxp_setting *pxp_jpeg_settings(void);

/* Qualities that take the place of the one in the options. In host memory they are checked, and
 * copied before the call returns. On the device they are clamped, and read when the work runs. */
typedef struct pxp_qualities {
    const void *values; /* packed int32_t, or int64_t */
    bool is_int64;
    pxp_memory memory;
    int count;
    int sequence_length; /* how many images in a row share a value; 0 means 1 */
} pxp_qualities;

/* Keeps working memory between calls, but nothing that changes a result. */
typedef struct pxp_jpeg pxp_jpeg;

/* The context must outlive the object. */
PXP_API pxp_status pxp_jpeg_create(pxp_context *context, pxp_jpeg **jpeg, pxp_error *error);

/* Clears the pointer, which may hold NULL. */
PXP_API void pxp_jpeg_destroy(pxp_jpeg **jpeg);

/* Distorts each image of a batch. NULL options mean the defaults, and `qualities` may be NULL.
 *
 * The images are uint8 or float32, and grey, RGB, BGR, RGBA or BGRA. Alpha is copied. The output
 * differs from the input at most in strides and memory, and is either the input itself or apart
 * from it.
 *
 * Floats are clamped to the value range and rounded to 8 bits. One that is not finite, or more
 * than half the range outside it, is an error in host memory that leaves the input as it was. On
 * the device it turns the colours of its whole image into NaN.
 *
 * On a CUDA context each image may be in host or device memory. With all of them on the device,
 * the call queues its work on the context's stream and returns at once; otherwise it waits. A
 * CUDA graph can capture the call unless images or `qualities` are in host memory. */
PXP_API pxp_status pxp_jpeg_distort(pxp_jpeg *jpeg, const pxp_jpeg_options *options,
                                    const pxp_qualities *qualities, const pxp_image *input,
                                    const pxp_image *output, pxp_error *error);

/* The same for a list of inputs of any sizes, and as many outputs, in one launch. The inputs have
 * one type, format and kind of memory, and no output overlaps another entry. The qualities count
 * entries, whose images all share one. A CUDA graph cannot capture a list of several. */
PXP_API pxp_status pxp_jpeg_distort_list(pxp_jpeg *jpeg, const pxp_jpeg_options *options,
                                         const pxp_qualities *qualities, const pxp_image *inputs,
                                         const pxp_image *outputs, int length, pxp_error *error);

/* Converts to JPEG's YCbCr, repeats the mean chroma of each cell over the cell, and converts
 * back. Images are as for pxp_jpeg_distort. The quality and the tables have no effect. */
PXP_API pxp_status pxp_chroma_subsample(pxp_jpeg *jpeg, const pxp_jpeg_options *options,
                                        const pxp_image *input, const pxp_image *output,
                                        pxp_error *error);

PXP_API pxp_status pxp_chroma_subsample_list(pxp_jpeg *jpeg, const pxp_jpeg_options *options,
                                             const pxp_image *inputs, const pxp_image *outputs,
                                             int length, pxp_error *error);

#endif
