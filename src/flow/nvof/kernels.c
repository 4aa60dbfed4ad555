#define PXP_LOCKSTEP

#include "flow/nvof/kernels/vectors.h"
#include "runtime/entry.h"

PXP_KERNEL(pack_hints, pxp_pack_args, 20)
PXP_KERNEL(unpack_vectors, pxp_unpack_args, 10)
