/* Choosing the instruction set at run time. */
#ifndef PXP_RUNTIME_CPU_ISA_H
#define PXP_RUNTIME_CPU_ISA_H

#include "pixelpair/error.h"
#include "runtime/kernel.h"

const char *pxp_isa_name(pxp_isa isa);

/* The best set that this CPU has, up to the one that `cap` names. NULL leaves the cap to the
 * environment. */
pxp_status pxp_isa_choose(const char *cap, pxp_isa *isa, pxp_error *error);

#endif
