#define PXP_LOCKSTEP

#include "image/kernels/copy.h"
#include "image/kernels/halve.h"
#include "image/kernels/import.h"
#include "image/kernels/range.h"
#include "runtime/entry.h"

PXP_KERNEL(sample_extremes, pxp_range_args, 250)
PXP_KERNEL(merge_extremes, pxp_range_args, 5)
PXP_KERNEL(choose_range, pxp_range_args, 2000)
PXP_KERNEL(import_pixels, pxp_import_args, 14)
PXP_KERNEL(halve_bytes, pxp_import_args, 20)
PXP_KERNEL(halve_level, pxp_halve_args, 8)
PXP_KERNEL(import_grey_bytes, pxp_grey_args, 14)
PXP_KERNEL(copy_to_floats, pxp_copy_args, 14)
