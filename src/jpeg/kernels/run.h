/* A run is the 16 pixels of a row that one lane holds, as interleaved bytes without alpha. A grey
 * run fills only the first quad. */
#ifndef PXP_JPEG_KERNELS_RUN_H
#define PXP_JPEG_KERNELS_RUN_H

#include "jpeg/kernels.h"
#include "runtime/lanes/packed.h"

enum {
    RUN_WORDS = 3 * PXP_QUAD_WORDS
};

typedef struct pixel_run {
    vint words[RUN_WORDS];
} pixel_run;

PXP_INLINE vint pack_word(const vint samples[4]) {
    return vi_pack_bytes(samples[0], samples[1], samples[2], samples[3]);
}

/* Where byte i of a run lies among bytes with these strides. */
PXP_INLINE int run_byte(int i, int pixel_stride, int channel_stride) {
    return i / 3 * pixel_stride + i % 3 * channel_stride;
}

/* A run from three planes of a quad each, or from pixels of a word each. */
PXP_INLINE void interleave_run(const vint *words, int pixel_stride, int channel_stride,
                               pixel_run *run) {
    PXP_UNROLL
    for (int i = 0; i < RUN_WORDS; i++)
        run->words[i] = vi_collect_bytes(words, run_byte(4 * i, pixel_stride, channel_stride),
                                         run_byte(4 * i + 1, pixel_stride, channel_stride),
                                         run_byte(4 * i + 2, pixel_stride, channel_stride),
                                         run_byte(4 * i + 3, pixel_stride, channel_stride));
}

PXP_INLINE void extract_channel(const pixel_run *run, int channel, vint quad[PXP_QUAD_WORDS]) {
    PXP_UNROLL
    for (int i = 0; i < PXP_QUAD_WORDS; i++) {
        const int first = 4 * 3 * i + channel;
        quad[i] = vi_collect_bytes(run->words, first, first + 3, first + 6, first + 9);
    }
}

#endif
