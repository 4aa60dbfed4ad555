#include "jpeg/kernels/code.h"
#include "jpeg/kernels/paint.h"
#include "jpeg/kernels/subsample.h"
#include "jpeg/kernels/tables.h"
#include "runtime/entry.h"

/* A kernel for one shape of the chroma, which then is a constant in its body. */
#define VARIANT(entry, name, body, args_type, shape, site_nanoseconds) \
    PXP_INLINE void name(const args_type *args, pxp_site site) {       \
        body(args, site, shape);                                       \
    }                                                                  \
    entry(name, args_type, site_nanoseconds)
#define CODE(name, shape, site_nanoseconds) \
    VARIANT(PXP_EARLY_KERNEL, name, code_tile, pxp_code_tiles_args, shape, site_nanoseconds)
#define PAINT(name, shape, site_nanoseconds) \
    VARIANT(PXP_KERNEL, name, paint_strip, pxp_strips_args, shape, site_nanoseconds)
#define SUBSAMPLE(name, shape) \
    VARIANT(PXP_KERNEL, name, subsample_strip, pxp_strips_args, shape, 200)

PXP_KERNEL(scale_tables, pxp_scale_tables_args, 10)

CODE(code_gray_tiles, NO_CHROMA, 200)
CODE(code_444_tiles, PXP_SUBSAMPLING_444, 600)
CODE(code_422_tiles, PXP_SUBSAMPLING_422, 450)
CODE(code_440_tiles, PXP_SUBSAMPLING_440, 450)
CODE(code_420_tiles, PXP_SUBSAMPLING_420, 350)

PAINT(paint_gray_strips, NO_CHROMA, 30)
PAINT(paint_full_strips, PXP_SUBSAMPLING_444, 150)
PAINT(paint_halved_strips, PXP_HALVE_WIDTH, 150)

SUBSAMPLE(subsample_444_strips, PXP_SUBSAMPLING_444)
SUBSAMPLE(subsample_422_strips, PXP_SUBSAMPLING_422)
SUBSAMPLE(subsample_440_strips, PXP_SUBSAMPLING_440)
SUBSAMPLE(subsample_420_strips, PXP_SUBSAMPLING_420)
