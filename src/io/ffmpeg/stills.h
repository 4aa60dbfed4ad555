/* The image formats that ffmpeg decodes for us: BMP, Netpbm, TIFF and WebP. */
#ifndef PXP_IO_FFMPEG_STILLS_H
#define PXP_IO_FFMPEG_STILLS_H

#include "io/formats/formats.h"

/* Judges a file's first bytes. */
bool pxp_is_ffmpeg_still(pxp_bytes file);

/* Like a codec's `decode`. */
pxp_status pxp_decode_ffmpeg_still(pxp_bytes file, pxp_image *image, pxp_error *error);

#endif
