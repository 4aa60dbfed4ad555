#define PXP_LOCKSTEP

#include "flow/kernels/upsample.h"
#include "runtime/entry.h"

PXP_KERNEL(upsample_flow, pxp_upsample_args, 20)
