/* Entry points for kernels. The build compiles each operation's kernels.c once per instruction
 * set, with PXP_KERNEL_ISA naming it, once with nvcc, and once plainly. The plain build is the
 * baseline, and also defines `pxp_NAME_kernel`, the descriptor that plans use.
 *
 *   PXP_KERNEL(name, args_type, site_nanoseconds)
 *   PXP_EARLY_KERNEL(name, args_type, site_nanoseconds)
 *
 * An early kernel may start while the previous stage still runs. Until it has called
 * pxp_await_previous_stage(), as every site must, it writes nothing and reads nothing that the
 * previous stage writes. */
#ifndef PXP_RUNTIME_ENTRY_H
#define PXP_RUNTIME_ENTRY_H

#include "runtime/kernel.h"
#include "runtime/lanes.h"

#define PXP_KERNEL(name, args_type, site_nanoseconds) \
    PXP_ENTRIES(name, args_type, site_nanoseconds, pxp_await_previous_stage())
#define PXP_EARLY_KERNEL(name, args_type, site_nanoseconds) \
    PXP_ENTRIES(name, args_type, site_nanoseconds, (void)0)

#ifdef __CUDACC__

#define PXP_ENTRIES(name, args_type, site_nanoseconds, prologue)                                \
    static __global__ void __launch_bounds__(PXP_WARP_THREADS *PXP_BLOCK_ROWS)                  \
        name##_entry(const __grid_constant__ args_type args, const pxp_span span) {             \
        const pxp_site site = {span.scratch + blockIdx.z * span.scratch_stride,                 \
                               (int)(blockIdx.x * PXP_BLOCK_COLUMNS + threadIdx.x / PXP_LANES), \
                               (int)(blockIdx.y * PXP_BLOCK_ROWS + threadIdx.y),                \
                               span.first_item + (int)blockIdx.z};                              \
        if (site.column >= span.columns || site.row >= span.end_row)                            \
            return;                                                                             \
        prologue;                                                                               \
        name(&args, site);                                                                      \
    }                                                                                           \
    extern "C" const void *const pxp_##name##_cuda = (const void *)name##_entry;

#else

/* The copy of the arguments tells the compiler that no store changes them. */
#define PXP_CPU_ENTRY(name, args_type, isa)                                            \
    void pxp_##name##_##isa(const void *shared_args, const pxp_span *span) {           \
        const args_type args = *(const args_type *)shared_args;                        \
        const pxp_span sites = *span;                                                  \
        for (int row = sites.first_row; row < sites.end_row; row++)                    \
            for (int column = 0; column < sites.columns; column++)                     \
                name(&args, (pxp_site){sites.scratch, column, row, sites.first_item}); \
    }

#ifdef PXP_KERNEL_ISA

#define PXP_EXPANDED_CPU_ENTRY(name, args_type, isa) PXP_CPU_ENTRY(name, args_type, isa)
#define PXP_ENTRIES(name, args_type, site_nanoseconds, prologue) \
    PXP_EXPANDED_CPU_ENTRY(name, args_type, PXP_KERNEL_ISA)

#else

#ifdef PXP_HAS_AVX2
#define PXP_AVX2_ENTRY(name) [PXP_ISA_AVX2] = pxp_##name##_avx2,
#else
#define PXP_AVX2_ENTRY(name)
#endif
#ifdef PXP_HAS_AVX512
#define PXP_AVX512_ENTRY(name) [PXP_ISA_AVX512] = pxp_##name##_avx512,
#else
#define PXP_AVX512_ENTRY(name)
#endif
#ifdef PXP_HAS_NEON
#define PXP_NEON_ENTRY(name) [PXP_ISA_NEON] = pxp_##name##_neon,
#else
#define PXP_NEON_ENTRY(name)
#endif
#define PXP_VECTOR_ENTRIES(name) PXP_AVX2_ENTRY(name) PXP_AVX512_ENTRY(name) PXP_NEON_ENTRY(name)

#if PXP_HAS_CUDA
#define PXP_CUDA_ENTRY(name) &pxp_##name##_cuda
#else
#define PXP_CUDA_ENTRY(name) NULL
#endif

#define PXP_ENTRIES(name, args_type, site_nanoseconds, prologue)                               \
    _Static_assert(sizeof(args_type) <= PXP_MAX_ARGS_SIZE, "a stage cannot hold " #args_type); \
    PXP_CPU_ENTRY(name, args_type, baseline)                                                   \
    extern pxp_cpu_entry pxp_##name##_avx2, pxp_##name##_avx512, pxp_##name##_neon;            \
    extern const void *const pxp_##name##_cuda;                                                \
    const pxp_kernel pxp_##name##_kernel = {                                                   \
        #name,                                                                                 \
        sizeof(args_type),                                                                     \
        site_nanoseconds,                                                                      \
        {[PXP_ISA_BASELINE] = pxp_##name##_baseline, PXP_VECTOR_ENTRIES(name)},                \
        PXP_CUDA_ENTRY(name)};

#endif
#endif
#endif
