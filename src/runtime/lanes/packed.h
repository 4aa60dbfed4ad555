/* More primitives for lanes.h, for kernels whose lanes each hold many pixels packed into words.
 * cpu_packed.h documents them. */
#ifndef PXP_RUNTIME_LANES_PACKED_H
#define PXP_RUNTIME_LANES_PACKED_H

#include "runtime/lanes.h"

enum {
    PXP_QUAD_WORDS = 4,
    PXP_QUAD_BYTES = 16,
    PXP_SPREAD = 4 * PXP_LANES,
    PXP_ZERO_BYTE = 8 /* as an index for vi_pick_bytes */
};

#ifdef __CUDACC__
#include "runtime/lanes/cuda_packed.h"
#else
#include "runtime/lanes/cpu_packed.h"
#endif

/* Byte `index` of an array of words, for a constant index. */
PXP_INLINE vint vi_byte(const vint *words, int index) {
    const vint word = words[index / 4];
    return vi_pick_bytes(word, word, index % 4, PXP_ZERO_BYTE, PXP_ZERO_BYTE, PXP_ZERO_BYTE);
}

/* A word of four bytes of the array, lowest first, for constant indices. */
PXP_INLINE vint vi_collect_bytes(const vint *words, int a, int b, int c, int d) {
    const int first = pxp_min(pxp_min(a, b), pxp_min(c, d)) / 4;
    const int last = pxp_max(pxp_max(a, b), pxp_max(c, d)) / 4;
    if (last - first <= 1)
        return vi_pick_bytes(words[first], words[last], a - 4 * first, b - 4 * first, c - 4 * first,
                             d - 4 * first);
    const vint low = vi_pick_bytes(words[a / 4], words[b / 4], a % 4, 4 + b % 4, 0, 0);
    const vint high = vi_pick_bytes(words[c / 4], words[d / 4], 0, 0, c % 4, 4 + d % 4);
    return vi_join_halves(low, high);
}

#endif
