/* What a kernel is to the runtime.
 *
 * A kernel is an inline function `void name(const name_args *args, pxp_site site)`, written
 * against lanes.h. A stage calls it once for each site of a grid of columns and rows, and for each
 * item of a batch, in any order. runtime/entry.h turns it into an entry point per back end. */
#ifndef PXP_RUNTIME_KERNEL_H
#define PXP_RUNTIME_KERNEL_H

#include <stddef.h>

enum {
    PXP_LANES = 8,
    PXP_MAX_ARGS_SIZE = 640,
    PXP_WARP_THREADS = 32,
    PXP_BLOCK_COLUMNS = PXP_WARP_THREADS / PXP_LANES, /* sites of one CUDA block */
    PXP_BLOCK_ROWS = 4
};

/* The CUDA back end finds changed arguments by comparing bytes, so these must hold no padding.
 * Declare them between the two macros. */
#ifdef __CUDACC__
#define PXP_BEGIN_ARGS
#define PXP_END_ARGS
#else
#define PXP_BEGIN_ARGS _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define PXP_END_ARGS _Pragma("GCC diagnostic pop")
#endif

typedef struct pxp_site {
    char *scratch; /* this item's working memory; arguments name buffers by their offset in it */
    int column, row, item;
} pxp_site;

/* Where each item has a buffer: in its scratch, or in memory that outlives the run. */
typedef struct pxp_place {
    char *store; /* NULL for the scratch */
    ptrdiff_t item_stride;
    size_t offset;
} pxp_place;

/* The sites that one call of an entry point covers. A CPU entry takes one item. */
typedef struct pxp_span {
    char *scratch;
    size_t scratch_stride; /* between items */
    int columns, first_row, end_row, first_item;
} pxp_span;

typedef enum pxp_isa {
    PXP_ISA_BASELINE,
    PXP_ISA_AVX2,
    PXP_ISA_AVX512,
    PXP_ISA_NEON,
    PXP_ISA_COUNT
} pxp_isa;

typedef void pxp_cpu_entry(const void *args, const pxp_span *span);

typedef struct pxp_kernel {
    const char *name;
    size_t args_size;
    int site_nanoseconds; /* roughly, on one core; decides how finely threads share a stage */
    pxp_cpu_entry *cpu[PXP_ISA_COUNT];
    const void *const *cuda; /* where to find the __global__ function */
} pxp_kernel;

#endif
