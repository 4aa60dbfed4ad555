/* The vocabulary of kernels: a group of 8 lanes that run in step.
 *
 * On a CPU a group is one vector; on CUDA it is 8 neighbouring threads. A `vfloat`, `vint` or
 * `vmask` holds a value per lane. A plain `int`, `float` or pointer holds one value for the whole
 * group, and only such values may steer a branch or a loop.
 *
 * C's arithmetic and bitwise operators work on lanes, and mix with plain values of the same type.
 * Everything else goes through the functions here, which give the same bits on every back end.
 * Comparisons and casts in particular do not mean the same on vectors as on scalars.
 *
 * lanes/cpu.h documents the primitives, lanes/cuda.h repeats them for threads, and this file
 * builds the rest on top. Kernels must be valid as both C11 and CUDA C++. */
#ifndef PXP_RUNTIME_LANES_H
#define PXP_RUNTIME_LANES_H

#include "runtime/kernel.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#include "runtime/lanes/cuda.h"
#else
#include "runtime/lanes/cpu.h"
#endif

enum {
    PXP_ALL_LANES = (1 << PXP_LANES) - 1
};

PXP_INLINE float *pxp_scratch_floats(pxp_site site, size_t offset) {
    return (float *)(site.scratch + offset);
}

PXP_INLINE char *pxp_locate(const pxp_place *place, pxp_site site) {
    return (place->store ? place->store + site.item * place->item_stride : site.scratch) +
           place->offset;
}

PXP_INLINE int pxp_min(int a, int b) {
    return a < b ? a : b;
}

PXP_INLINE int pxp_max(int a, int b) {
    return a > b ? a : b;
}

PXP_INLINE int pxp_clamp(int value, int low, int high) {
    return pxp_min(pxp_max(value, low), high);
}

PXP_INLINE vfloat vf_zero(void) {
    return vf_set(0.0f);
}

/* NaN becomes `low`. */
PXP_INLINE vfloat vf_clamp(vfloat value, float low, float high) {
    return vf_min(vf_max(value, vf_set(low)), vf_set(high));
}

PXP_INLINE vint vi_clamp(vint value, int low, int high) {
    return vi_min(vi_max(value, vi_set(low)), vi_set(high));
}

PXP_INLINE vmask vf_below(vfloat value, float limit) {
    return vf_less(value, vf_set(limit));
}

PXP_INLINE vmask vf_above(vfloat value, float limit) {
    return vf_less(vf_set(limit), value);
}

PXP_INLINE vmask vf_is_finite(vfloat value) {
    return vi_less(vf_bits(vf_abs(value)), vi_set(0x7f800000));
}

/* 0 <= index < count */
PXP_INLINE vmask vi_within(vint index, int count) {
    return vi_less(vi_set(-1), index) & vi_less(index, vi_set(count));
}

PXP_INLINE vfloat vf_or_zero(vmask keep, vfloat value) {
    return vf_select(keep, value, vf_zero());
}

PXP_INLINE vfloat vf_lerp(vfloat from, vfloat to, vfloat share) {
    return vf_fma(share, to - from, from);
}

PXP_INLINE vfloat vf_square_sum(vfloat x, vfloat y) {
    return vf_fma(x, x, y * y);
}

/* 1/x and 1/sqrt(x) within 13% and 4%, for weights, of a positive, normal x. They treat the bits
 * of a float as its logarithm, so unlike a processor's own estimates they are the same on all. */
PXP_INLINE vfloat vf_rough_reciprocal(vfloat x) {
    return vf_from_bits(0x7f000000 - vf_bits(x));
}

PXP_INLINE vfloat vf_rough_inverse_root(vfloat x) {
    return vf_from_bits(0x5f376420 - (vf_bits(x) >> 1));
}

PXP_INLINE vmask vm_lane(int lane) {
    return vi_equal(vi_lanes(), vi_set(lane));
}

/* The lanes whose bit is set in `bits`: the inverse of vm_bits. */
PXP_INLINE vmask vm_from_bits(unsigned bits) {
    return vi_equal((vi_set((int)bits) >> vi_lanes()) & 1, vi_set(1));
}

PXP_INLINE bool vm_any(vmask mask) {
    return vm_bits(mask) != 0;
}

/* Eight constants from -8 to 7, one for each lane, packed into the nibbles of a word. */
#define VI_TABLE(a, b, c, d, e, f, g, h)                                                      \
    vi_unpack_nibbles(VI_NIBBLE(a, 0) | VI_NIBBLE(b, 1) | VI_NIBBLE(c, 2) | VI_NIBBLE(d, 3) | \
                      VI_NIBBLE(e, 4) | VI_NIBBLE(f, 5) | VI_NIBBLE(g, 6) | VI_NIBBLE(h, 7))
#define VI_NIBBLE(value, lane) ((unsigned)((value)&15) << 4 * (lane))

PXP_INLINE vint vi_unpack_nibbles(unsigned nibbles) {
    return (((vi_set((int)nibbles) >> (vi_lanes() * 4)) & 15) ^ 8) - 8;
}

/* One lane's value, in every lane. */
PXP_INLINE vfloat vf_broadcast(vfloat value, int lane) {
    return vf_permute(value, vi_set(lane));
}

/* The sum of all lanes, in every lane, over a butterfly whose order never changes. */
PXP_INLINE vfloat vf_sum(vfloat value) {
    value += vf_exchange(value, 1);
    value += vf_exchange(value, 2);
    return value + vf_exchange(value, 4);
}

/* The first lane that holds the least value. No lane may be NaN. */
PXP_INLINE int vf_least_lane(vfloat value) {
    vfloat least = vf_min(value, vf_exchange(value, 1));
    least = vf_min(least, vf_exchange(least, 2));
    least = vf_min(least, vf_exchange(least, 4));
    return pxp_first_bit(vm_bits(vm_not(vf_less(least, value))) | 1U << (PXP_LANES - 1));
}

/* Mixes the bits of a key, so that random numbers depend on nothing but their place. */
PXP_INLINE vint vi_hash(vint key) {
    key = vi_wrapping_multiply(key ^ vi_shift_right(key, 16), 0x7feb352dU);
    key = vi_wrapping_multiply(key ^ vi_shift_right(key, 15), 0x846ca68bU);
    return key ^ vi_shift_right(key, 16);
}

#endif
