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
static bool cpu_has(pxp_isa isa) {
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi");
    if (isa == PXP_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (isa == PXP_ISA_AVX2)
        return avx2;
#elif defined(__aarch64__)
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
    while (!cpu_has((pxp_isa)best))
        best--;
    *isa = (pxp_isa)best;
    return PXP_OK;
}
