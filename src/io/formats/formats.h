/* The file formats. Each has a file with its codec, which knows nothing of what samples mean. */
#ifndef PXP_IO_FORMATS_FORMATS_H
#define PXP_IO_FORMATS_FORMATS_H

#include "io/rows.h"

typedef struct pxp_bytes {
    const uint8_t *data;
    size_t size;
} pxp_bytes;

typedef struct pxp_codec {
    const char *name;
    const char *signatures[2]; /* how a file starts; the second may be NULL */
    const char *extensions[2]; /* the same */
    /* Makes a packed image of the samples of a file that starts with a signature. The caller frees
     * it even after a failure. */
    pxp_status (*decode)(pxp_bytes file, pxp_image *image, pxp_error *error);
    pxp_status (*encode)(FILE *stream, pxp_rows *rows, pxp_error *error);
} pxp_codec;

extern const pxp_codec pxp_png_codec, pxp_jpeg_codec, pxp_flo_codec, pxp_pfm_codec, pxp_npy_codec;

/* For `count` images like that of `rows`, or with 0 for that image alone. Its length is fixed. */
pxp_status pxp_npy_write_header(FILE *stream, const pxp_rows *rows, int64_t count,
                                pxp_error *error);

/* NULL for an unknown format. */
const pxp_codec *pxp_codec_of(pxp_file_format format);

pxp_status pxp_recognise_format(pxp_bytes file, pxp_file_format *format, pxp_error *error);

/* Fails unless a header's size is within the limits and its pixels fill `payload` exactly. */
pxp_status pxp_check_payload(int64_t width, int64_t height, size_t pixel_bytes, size_t payload,
                             pxp_error *error);

/* Fails unless a header's size is within the limits and the file has the `least_bytes` into which
 * its format could compress that, so that a few bytes cannot claim gigabytes. */
pxp_status pxp_check_compressed(int64_t width, int64_t height, uint64_t least_bytes, pxp_bytes file,
                                pxp_error *error);

#endif
