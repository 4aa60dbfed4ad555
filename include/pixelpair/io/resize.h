/* Giving an image another size. */
#ifndef PIXELPAIR_IO_RESIZE_H
#define PIXELPAIR_IO_RESIZE_H

#include "pixelpair/image.h"

/* Set `short_side`, or `width` and `height`, of which one may be 0 to keep the proportions. Three
 * zeros keep the size. */
typedef struct pxp_size {
    int width, height, short_side;
} pxp_size;

/* Replaces `width` and `height` by what `size` makes of them. */
PXP_API void pxp_size_apply(pxp_size size, int *width, int *height);

/* Replaces an image that pxp_image_allocate gave by a bicubic, antialiased one of `size`. After a
 * failure it is as it was. */
PXP_API pxp_status pxp_resize(pxp_image *image, pxp_size size, pxp_error *error);

#endif
