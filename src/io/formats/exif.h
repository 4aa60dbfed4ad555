/* Turning a photograph upright, as its EXIF data asks. */
#ifndef PXP_IO_FORMATS_EXIF_H
#define PXP_IO_FORMATS_EXIF_H

#include "io/formats/formats.h"

/* The first number of a tag in the first directory of a TIFF file or of EXIF data, or 0. */
uint64_t pxp_tiff_number(pxp_bytes tiff, unsigned tag);

/* Removes all others from that directory. `tags` end with 0. */
void pxp_tiff_keep_tags(uint8_t *data, size_t size, const uint16_t *tags);

/* `exif` starts at its TIFF header. Data that is damaged or has no orientation changes nothing, as
 * in any viewer. */
pxp_status pxp_exif_turn_upright(pxp_bytes exif, pxp_image *image, pxp_error *error);

#endif
