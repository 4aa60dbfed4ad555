/* The wide moves of lanes/samples.h on CUDA. Each returns false if the layout does not suit it. */
#ifndef PXP_RUNTIME_LANES_SAMPLES_CUDA_H
#define PXP_RUNTIME_LANES_SAMPLES_CUDA_H

/* The cache serves a warp's narrow loads well enough. */
#define wide_load(...) false
#define wide_gather(...) false

typedef struct __align__(2 * sizeof(real)) real_pair {
    real first, second;
}
real_pair;

/* Two narrow stores would each fill half of every sector that they touch. */
PXP_INLINE bool wide_store(char *row, sample_layout layout, int x, int width,
                           const vreal *channels) {
    if (layout.channels != 2 || layout.size != sizeof(real) || !layout_is_interleaved(layout) ||
        !(layout.aligned || (uintptr_t)row % sizeof(real_pair) == 0))
        return false;
    if (x + vi_lanes() < width)
        ((real_pair *)row)[x + vi_lanes()] = real_pair{channels[0], channels[1]};
    return true;
}

#endif
