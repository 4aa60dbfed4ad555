/* The real codec, as the truth for JPEG distortion. */
#ifndef PXP_TESTS_SUPPORT_LIBJPEG_H
#define PXP_TESTS_SUPPORT_LIBJPEG_H

#include "support/test.h"

/* Encodes a packed uint8 grey or RGB image with libjpeg-turbo, and decodes it into a new one. With
 * `own_tables` it quantises by the options' tables, and otherwise by its own. */
pxp_image libjpeg_round_trip(const pxp_image *image, const pxp_jpeg_options *options,
                             bool own_tables);

#endif
