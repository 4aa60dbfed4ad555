/* Lanes that hold words: loading them in runs, and comparing their bytes and bits. */
#ifndef PXP_RUNTIME_LANES_WORDS_H
#define PXP_RUNTIME_LANES_WORDS_H

#include "runtime/lanes.h"

#ifdef __CUDACC__
#include "runtime/lanes/cuda_words.h"
#else
#include "runtime/lanes/cpu_words.h"
#endif

PXP_INLINE vint vi_load_words(const int32_t *from) {
    return vf_bits(vf_load((const float *)from));
}

PXP_INLINE void vi_store_words(int32_t *to, vint words) {
    vf_store((float *)to, vf_from_bits(words));
}

PXP_INLINE vint vi_permute_words(vint words, vint from) {
    return vf_bits(vf_permute(vf_from_bits(words), from));
}

PXP_INLINE vint vi_exchange_words(vint words, int distance) {
    return vf_bits(vf_exchange(vf_from_bits(words), distance));
}

#endif
