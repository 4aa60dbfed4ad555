/* The primitives of lanes.h that touch memory, on a CPU. Part of lanes/cpu.h. */
#ifndef PXP_RUNTIME_LANES_CPU_MEMORY_H
#define PXP_RUNTIME_LANES_CPU_MEMORY_H

typedef float lanes_unaligned __attribute__((vector_size(PXP_LANES * 4), aligned(4)));
typedef float lanes_half __attribute__((vector_size(PXP_LANES * 2), aligned(4)));

/* Lane i reads from[i]. */
PXP_INLINE vfloat vf_load(const float *from) {
    return *(const lanes_unaligned *)from;
}

PXP_INLINE void vf_store(float *to, vfloat value) {
    *(lanes_unaligned *)to = value;
}

/* Lane i reads from[2i] and from[2i + 1]. */
PXP_INLINE void vf_load_pairs(const float *from, vfloat *even, vfloat *odd) {
    vf_unzip(vf_load(from), vf_load(from + PXP_LANES), even, odd);
}

/* The reverse. `to` must be aligned to a pair. */
PXP_INLINE void vf_store_pairs(float *to, vfloat even, vfloat odd) {
    vf_store(to, __builtin_shufflevector(even, odd, 0, 8, 1, 9, 2, 10, 3, 11));
    vf_store(to + PXP_LANES, __builtin_shufflevector(even, odd, 4, 12, 5, 13, 6, 14, 7, 15));
}

/* Even lanes read four floats from `even`, and odd lanes four from `odd`. */
PXP_INLINE vfloat vf_load_zipped(const float *even, const float *odd) {
    const lanes_half a = *(const lanes_half *)even, b = *(const lanes_half *)odd;
#if LANES_AVX2
    return vf_permute(_mm256_set_m128(b, a), (vint){0, 4, 1, 5, 2, 6, 3, 7});
#else
    return __builtin_shufflevector(a, b, 0, 4, 1, 5, 2, 6, 3, 7);
#endif
}

PXP_INLINE void vf_store_unzipped(float *even, float *odd, vfloat value) {
    const vfloat sorted = __builtin_shufflevector(value, value, 0, 2, 4, 6, 1, 3, 5, 7);
    *(lanes_half *)even = __builtin_shufflevector(sorted, sorted, 0, 1, 2, 3);
    *(lanes_half *)odd = __builtin_shufflevector(sorted, sorted, 4, 5, 6, 7);
}

/* Lane i reads the four bytes at from + i * step as a little-endian word, for a constant step of
 * 2, 3 or 4. */
PXP_INLINE vint vi_load_byte_quads(const uint8_t *from, int step) {
#if LANES_AVX2
    /* The upper four lanes load the 16 bytes that end with the last byte wanted. */
    const int upper_start = 7 * step + 4 - 16;
    const vint first_byte = vi_lanes() * step - (vint){0, 0, 0, 0, 1, 1, 1, 1} * upper_start;
    const __m256i bytes = _mm256_set_m128i(_mm_loadu_si128((const __m128i *)(from + upper_start)),
                                           _mm_loadu_si128((const __m128i *)from));
    return (vint)_mm256_shuffle_epi8(bytes, (__m256i)(first_byte * 0x01010101 + 0x03020100));
#else
    vint words = vi_set(0);
    EACH_LANE(lane) {
        int32_t word;
        memcpy(&word, from + lane * step, sizeof word);
        words[lane] = word;
    }
    return words;
#endif
}

/* The same from a row of `size` bytes, where each byte of each lane has its own offset. The
 * offsets rise from lane to lane, and no lane's first is more than 2 beyond the one before. */
PXP_INLINE vint vi_gather_byte_quads(const uint8_t *row, int size, const vint offsets[4]) {
#if LANES_AVX2
    if (size >= 16) {
        const int low = offsets[0][0] < size - 16 ? offsets[0][0] : size - 16;
        const int high = offsets[0][4] < size - 16 ? offsets[0][4] : size - 16;
        const vint start = {low, low, low, low, high, high, high, high};
        const vint order = (offsets[0] - start) | (offsets[1] - start) << 8 |
                           (offsets[2] - start) << 16 | (offsets[3] - start) << 24;
        return (vint)_mm256_shuffle_epi8(
            _mm256_loadu2_m128i((const __m128i *)(row + high), (const __m128i *)(row + low)),
            (__m256i)order);
    }
#endif
    (void)size;
    lanes_unsigned words = {0};
    for (int byte = 0; byte < 4; byte++)
        EACH_LANE(lane) words[lane] |= (uint32_t)row[offsets[byte][lane]] << 8 * byte;
    return (vint)words;
}

/* Lane i reads the sample at from + index[i] * stride, with the stride in bytes. */
#define LANES_DEFINE_STRIDED_LOAD(name, type)                                        \
    PXP_INLINE vfloat name(const char *from, vint index, ptrdiff_t stride) {         \
        vfloat values = vf_set(0.0f);                                                \
        PXP_UNROLL                                                                   \
        EACH_LANE(lane) values[lane] = *(const type *)(from + index[lane] * stride); \
        return values;                                                               \
    }
LANES_DEFINE_STRIDED_LOAD(vf_load_strided_uint8, uint8_t)
LANES_DEFINE_STRIDED_LOAD(vf_load_strided_uint16, uint16_t)
LANES_DEFINE_STRIDED_LOAD(vf_load_strided, float)

/* Lane i reads from[i]. */
PXP_INLINE vfloat vf_load_uint8(const uint8_t *from) {
#if LANES_AVX2
    return vi_to_float((vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
#else
    return vf_load_strided_uint8((const char *)from, vi_lanes(), sizeof *from);
#endif
}

PXP_INLINE vfloat vf_load_uint16(const uint16_t *from) {
#if LANES_AVX2
    return vi_to_float((vint)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from)));
#else
    return vf_load_strided_uint16((const char *)from, vi_lanes(), sizeof *from);
#endif
}

/* The first `count` lanes write to to + i * stride, with the stride in bytes. */
PXP_INLINE void vf_store_strided(char *to, ptrdiff_t stride, int count, vfloat value) {
    for (int lane = 0; lane < count && lane < PXP_LANES; lane++)
        *(float *)(to + lane * stride) = value[lane];
}

PXP_INLINE vint vi_gather(const int32_t *table, vint index) {
    vint values = index;
    PXP_UNROLL
    EACH_LANE(lane) values[lane] = table[index[lane]];
    return values;
}

/* Each lane reads table[index] and table[index + 1]. */
PXP_INLINE void vf_gather_adjacent(const float *table, vint index, vfloat *left, vfloat *right) {
#if LANES_AVX2
    __m128 pairs[4];
    PXP_UNROLL
    for (int i = 0; i < 4; i++) {
        const __m128 low = (__m128)_mm_loadl_epi64((const __m128i *)(table + index[2 * i]));
        pairs[i] = _mm_loadh_pi(low, (const __m64 *)(table + index[2 * i + 1]));
    }
    const __m256 a = _mm256_set_m128(pairs[2], pairs[0]), b = _mm256_set_m128(pairs[3], pairs[1]);
    *left = _mm256_shuffle_ps(a, b, 0x88);
    *right = _mm256_shuffle_ps(a, b, 0xdd);
#else
    *left = vf_load_strided((const char *)table, index, sizeof *table);
    *right = vf_load_strided((const char *)(table + 1), index, sizeof *table);
#endif
}

/* Each lane reads the four floats of record `index`, in a table aligned to 16 bytes. */
PXP_INLINE void vf_gather_records(const float *table, vint index, vfloat field[4]) {
#if LANES_AVX2
    __m256 rows[4];
    PXP_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_set_m128(_mm_load_ps(table + (ptrdiff_t)index[i + 4] * 4),
                                  _mm_load_ps(table + (ptrdiff_t)index[i] * 4));
    const __m256 a = _mm256_unpacklo_ps(rows[0], rows[1]), b = _mm256_unpacklo_ps(rows[2], rows[3]);
    const __m256 c = _mm256_unpackhi_ps(rows[0], rows[1]), d = _mm256_unpackhi_ps(rows[2], rows[3]);
    field[0] = _mm256_shuffle_ps(a, b, 0x44);
    field[1] = _mm256_shuffle_ps(a, b, 0xee);
    field[2] = _mm256_shuffle_ps(c, d, 0x44);
    field[3] = _mm256_shuffle_ps(c, d, 0xee);
#else
    for (int i = 0; i < 4; i++)
        field[i] = vf_load_strided((const char *)(table + i), index, 4 * sizeof *table);
#endif
}

/* Lowers *target to `value` while other groups may do the same. */
PXP_INLINE void pxp_atomic_min(int32_t *target, int32_t value) {
    int32_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (value < seen && !__atomic_compare_exchange_n(target, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

/* See PXP_EARLY_KERNEL. On a CPU, stages never overlap. */
#define PXP_STAGES_OVERLAP 0
PXP_INLINE void pxp_await_previous_stage(void) {}

#endif
