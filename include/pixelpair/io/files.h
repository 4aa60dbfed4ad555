/* Reading and writing images, flow, and maps of one float a pixel such as disparity and depth.
 *
 * A non-finite value in flow or a map means "unknown", and is read back as NaN. */
#ifndef PIXELPAIR_IO_FILES_H
#define PIXELPAIR_IO_FILES_H

#include "pixelpair/image.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum pxp_file_format {
    PXP_FILE_PNG, /* flow and maps are in KITTI's 16-bit encodings */
    PXP_FILE_JPEG,
    PXP_FILE_FLO,
    PXP_FILE_PFM,
    PXP_FILE_NPY
} pxp_file_format;

typedef enum pxp_content {
    PXP_CONTENT_IMAGE, /* PXP_GRAY, PXP_RGB or PXP_RGBA, upright, in the file's sample type */
    PXP_CONTENT_FLOW,  /* PXP_XY float32 */
    PXP_CONTENT_MAP,   /* PXP_GRAY float32 */
    PXP_CONTENT_ANY    /* flow or a map if the file looks like one, and otherwise an image */
} pxp_content;

/* What an image is written as: PXP_XY is flow, and PXP_GRAY float32 is a map. */
PXP_API pxp_content pxp_content_of(const pxp_image *image);

/* Reads a file, whose first bytes tell its format, into a new packed image. Free that with
 * pxp_image_free; after a failure there is nothing to free. */
PXP_API pxp_status pxp_read(const char *path, pxp_content content, pxp_image *image,
                            pxp_error *error);

/* The same for a file in memory. */
PXP_API pxp_status pxp_decode(const void *bytes, size_t size, pxp_content content, pxp_image *image,
                              pxp_error *error);

typedef struct pxp_write_options {
    int jpeg_quality; /* 1 to 100; default: 95 */
    bool float16;     /* halve the size of floats, which only .npy can; default: false */
} pxp_write_options;

PXP_API pxp_write_options pxp_write_defaults(void);

/* Writes a file in the format of its extension. It appears whole or not at all, and a value that
 * the format cannot hold is an error. NULL options mean the defaults. */
PXP_API pxp_status pxp_write(const char *path, const pxp_image *image,
                             const pxp_write_options *options, pxp_error *error);

typedef struct pxp_named_image {
    const char *path; /* NULL leaves the entry out */
    const pxp_image *image;
} pxp_named_image;

/* The same for several files, none of which appears unless all could be written. */
PXP_API pxp_status pxp_write_all(const pxp_named_image *files, int count,
                                 const pxp_write_options *options, pxp_error *error);

/* Writes a file's bytes to a stream. After a failure, some may have been written. */
PXP_API pxp_status pxp_encode(FILE *stream, pxp_file_format format, const pxp_image *image,
                              const pxp_write_options *options, pxp_error *error);

/* The format that the extension of `path` names, in either case. Fails unless it can hold
 * `content`, so that a program can refuse a name before it starts to work. */
PXP_API pxp_status pxp_file_format_for(const char *path, pxp_content content,
                                       pxp_file_format *format, pxp_error *error);

#endif
