/* What the geometric operations share. */
#ifndef PIXELPAIR_GEOMETRY_H
#define PIXELPAIR_GEOMETRY_H

#include "pixelpair/context.h"
#include "pixelpair/image.h"

/* Keeps working memory between geometric calls of any kind, but nothing that changes a result.
 *
 * On a CUDA context each image may be in host or device memory. With all of them on the device, a
 * call queues its work on the context's stream and returns at once; otherwise it waits. No output
 * may share memory with an input. A mask is one channel of uint8, and 255 where it holds. */
typedef struct pxp_geometry pxp_geometry;

/* The context must outlive it. */
PXP_API pxp_status pxp_geometry_create(pxp_context *context, pxp_geometry **geometry,
                                       pxp_error *error);

/* Clears the pointer, which may hold NULL. */
PXP_API void pxp_geometry_destroy(pxp_geometry **geometry);

#endif
