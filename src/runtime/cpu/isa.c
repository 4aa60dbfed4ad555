#include "runtime/cpu/isa.h"

#include "runtime/error.h"
#include "runtime/settings.h"

#include <stdbool.h>
#include <stdlib.h>

static const char *const NAMES[] = {[PXP_ISA_BASELINE] = "baseline",
                                    [PXP_ISA_AVX2] = "avx2",
                                    [PXP_ISA_AVX512] = "avx512",
                                    [PXP_ISA_NEON] = "neon",
                                    [PXP_ISA_COUNT] = NULL};

const char *pxp_isa_name(pxp_isa isa) {
    return NAMES[isa];
}

/* Mirrors the flags in cmake/Kernels.cmake. */
#define CPU_HAS __builtin_cpu_supports
#define CPU_HAS_AVX2 (CPU_HAS("avx2") && CPU_HAS("fma") && CPU_HAS("bmi"))

/* Whether the build has the instruction set, and the processor too. */
static bool can_run(pxp_isa isa) {
#ifdef PXP_HAS_AVX512
    if (isa == PXP_ISA_AVX512)
        return CPU_HAS_AVX2 && CPU_HAS("avx512f") && CPU_HAS("avx512vl") && CPU_HAS("avx512bw") &&
               CPU_HAS("avx512dq");
#endif
#ifdef PXP_HAS_AVX2
    if (isa == PXP_ISA_AVX2)
        return CPU_HAS_AVX2;
#endif
#ifdef PXP_HAS_NEON
    if (isa == PXP_ISA_NEON)
        return true;
#endif
    return isa == PXP_ISA_BASELINE;
}

pxp_status pxp_isa_choose(const char *cap, pxp_isa *isa, pxp_error *error) {
    const char *source = cap ? "max_isa" : "PIXELPAIR_ISA";
    if (!cap)
        cap = getenv(source);
    int best = PXP_ISA_COUNT - 1;
    if (cap && *cap)
        PXP_TRY(pxp_find_choice(source, NAMES, cap, &best, error));
    while (!can_run((pxp_isa)best))
        best--;
    *isa = (pxp_isa)best;
    return PXP_OK;
}
