/* Planning the stages that read the caller's frames. */
#ifndef PXP_IMAGE_SOURCE_H
#define PXP_IMAGE_SOURCE_H

#include "image/kernels.h"
#include "runtime/plan.h"

/* The range that is known without looking at the frames, or two zeros if it depends on the pair. */
pxp_range pxp_range_for_type(pxp_type type, pxp_range range);

/* Settles the range of `count` frames, 1 or 2, and adds the stages that find it if it must be. */
pxp_source pxp_plan_source(pxp_plan *plan, const pxp_image *frames, int count, pxp_range range);

/* Whether the samples need no conversion: packed rows of grey bytes from 0 to 255. */
bool pxp_source_is_plain_bytes(const pxp_source *source);

/* Adds the stages that write a pair as grey bytes with packed rows. */
void pxp_plan_grey_bytes(pxp_plan *plan, const pxp_image frames[2], pxp_range range,
                         const pxp_image to[2]);

/* The layout in which pxp_plan_float_copy writes frames of this size: planar grey or RGB floats. */
pxp_image pxp_float_copy_layout(int width, int height, bool color);

void pxp_plan_float_copy(pxp_plan *plan, const pxp_image *from, const pxp_image *to);

#endif
