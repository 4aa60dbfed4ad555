#define PXP_LOCKSTEP

#include "flow/kernels/assess.h"
#include "flow/kernels/match.h"
#include "flow/kernels/upsample.h"
#include "runtime/entry.h"

PXP_KERNEL(upsample_flow, pxp_upsample_args, 20)
PXP_KERNEL(upsample_map, pxp_upsample_args, 15)
PXP_KERNEL(decimate, pxp_decimate_args, 30)
PXP_KERNEL(assess, pxp_assess_args, 50)
PXP_KERNEL(probe_match, pxp_match_args, 200)
PXP_KERNEL(count_matches, pxp_match_args, 50)
PXP_KERNEL(forget_prior, pxp_forget_args, 2)
