#define PXP_LOCKSTEP

#include "flow/dis/kernels/densify.h"
#include "flow/dis/kernels/fill.h"
#include "flow/dis/kernels/refine.h"
#include "flow/dis/kernels/reject.h"
#include "flow/dis/kernels/search.h"
#include "runtime/entry.h"

PXP_KERNEL(clear_landings, pxp_clear_args, 2)
PXP_EARLY_KERNEL(start_patches, pxp_start_args, 250)
PXP_EARLY_KERNEL(start_any_patches, pxp_start_args, 1000)
PXP_EARLY_KERNEL(propagate_patches, pxp_propagate_args, 200)
PXP_EARLY_KERNEL(propagate_any_patches, pxp_propagate_args, 1000)
PXP_KERNEL(reject_patches, pxp_reject_args, 30)
PXP_KERNEL(fill_patches, pxp_fill_args, 60)
PXP_KERNEL(densify, pxp_dense_args, 200)
PXP_KERNEL(sample_patches, pxp_dense_args, 5)
PXP_KERNEL(refine_warp, pxp_refine_args, 25)
PXP_KERNEL(refine_linearize, pxp_refine_args, 25)
PXP_KERNEL(refine_relax, pxp_relax_args, 5)
