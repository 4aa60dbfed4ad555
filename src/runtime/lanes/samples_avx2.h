/* The wide moves of lanes/samples.h for float32 lanes on AVX2. Each returns false if the layout
 * does not suit it, and none touches a byte outside its pixels. */
#ifndef PXP_RUNTIME_LANES_SAMPLES_AVX2_H
#define PXP_RUNTIME_LANES_SAMPLES_AVX2_H

/* Transposes the 4x4 block in each half. */
PXP_INLINE void transpose_halves(const vfloat in[4], vfloat out[4]) {
    const __m256 a = _mm256_unpacklo_ps(in[0], in[1]), b = _mm256_unpacklo_ps(in[2], in[3]);
    const __m256 c = _mm256_unpackhi_ps(in[0], in[1]), d = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(a, b, 0x44);
    out[1] = _mm256_shuffle_ps(a, b, 0xee);
    out[2] = _mm256_shuffle_ps(c, d, 0x44);
    out[3] = _mm256_shuffle_ps(c, d, 0xee);
}

/* Each lane reads the four floats at its offset. */
PXP_INLINE void gather_quads(const char *from, const int32_t *offsets, vfloat out[4]) {
    vfloat rows[4];
    PXP_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128((const float *)(from + offsets[i + 4]),
                                     (const float *)(from + offsets[i]));
    transpose_halves(rows, out);
}

/* Each lane reads the two or four bytes at its offset, into its low bytes. */
PXP_INLINE vint gather_words(const char *from, const int32_t *offsets, int bytes) {
    vint words = vi_set(0);
    PXP_UNROLL
    EACH_LANE(lane) {
        int32_t word = 0;
        memcpy(&word, from + offsets[lane], (size_t)bytes);
        words[lane] = word;
    }
    return words;
}

/* Each lane reads the two words at its offset. Broadcasts and blends spare the shuffle unit. */
PXP_INLINE void gather_couples(const char *from, const int32_t *offsets, vfloat *first,
                               vfloat *second) {
    __m256d each[PXP_LANES];
    PXP_UNROLL
    EACH_LANE(lane) {
        double couple;
        memcpy(&couple, from + offsets[lane], sizeof couple);
        each[lane] = _mm256_set1_pd(couple);
    }
    const __m256d a = _mm256_blend_pd(_mm256_blend_pd(each[0], each[1], 2),
                                      _mm256_blend_pd(each[4], each[5], 8), 12);
    const __m256d b = _mm256_blend_pd(_mm256_blend_pd(each[2], each[3], 2),
                                      _mm256_blend_pd(each[6], each[7], 8), 12);
    *first = _mm256_shuffle_ps((__m256)a, (__m256)b, 0x88);
    *second = _mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd);
}

PXP_INLINE vfloat byte_of(vint words, int index) {
    return vi_to_float(vi_shift_right(words, 8 * index) & 255);
}

PXP_INLINE void gather_from_plane(const char *plane, int size, const int32_t *offsets, vfloat *left,
                                  vfloat *right) {
    if (size == sizeof(float)) {
        gather_couples(plane, offsets, left, right);
        return;
    }
    const vint words = gather_words(plane, offsets, 2 * size);
    *left = vi_to_float(words & ((1 << 8 * size) - 1));
    *right = vi_to_float(vi_shift_right(words, 8 * size));
}

/* Two pixels are the first four and the last four of their samples, which may overlap. */
PXP_INLINE void gather_interleaved(const char *image, sample_layout layout, const int32_t *offsets,
                                   vfloat *left, vfloat *right) {
    const int count = layout.channels;
    const char *last_four = image + (2 * count - 4) * layout.size;
    vfloat first[4], last[4];
    if (layout.size == sizeof(float)) {
        gather_quads(image, offsets, first);
        gather_quads(last_four, offsets, last);
    } else {
        const vint first_words = gather_words(image, offsets, 4);
        const vint last_words = gather_words(last_four, offsets, 4);
        PXP_UNROLL
        for (int i = 0; i < 4; i++) {
            first[i] = byte_of(first_words, i);
            last[i] = byte_of(last_words, i);
        }
    }
    PXP_UNROLL
    for (int c = 0; c < count; c++) {
        left[c] = first[c];
        right[c] = last[4 - count + c];
    }
}

PXP_INLINE bool wide_gather(const char *image, sample_layout layout, vint offset, vfloat *left,
                            vfloat *right) {
    /* Reloading the offsets is faster than extracting them, which the compiler would do. */
    __asm__("" : "+m"(offset));
    const int32_t *offsets = (const int32_t *)&offset;
    if (layout.pixel_stride == layout.size) {
        PXP_UNROLL
        for (int c = 0; c < layout.channels; c++)
            gather_from_plane(image + c * layout.channel_stride, layout.size, offsets, &left[c],
                              &right[c]);
        return true;
    }
    if (layout.size == 2 || !layout_is_interleaved(layout))
        return false;
    gather_interleaved(image, layout, offsets, left, right);
    return true;
}

PXP_INLINE bool wide_load(const char *row, sample_layout layout, int x, int width,
                          vfloat *channels) {
    if (x + PXP_LANES > width || layout.size != sizeof(float))
        return false;
    if (layout.pixel_stride == sizeof(float)) {
        PXP_UNROLL
        for (int c = 0; c < layout.channels; c++)
            channels[c] = vf_load((const float *)(row + c * layout.channel_stride) + x);
        return true;
    }
    if (layout.channels != 2 || !layout_is_interleaved(layout))
        return false;
    vf_load_pairs((const float *)row + 2 * x, &channels[0], &channels[1]);
    return true;
}

/* Lane i of channel c goes to sample 3i + c, whose place in its vector no other lane of c has. */
PXP_INLINE void store_float_triples(float *to, const vfloat channels[3]) {
    const __m256 a = vf_permute(channels[0], (vint){0, 3, 6, 1, 4, 7, 2, 5});
    const __m256 b = vf_permute(channels[1], (vint){5, 0, 3, 6, 1, 4, 7, 2});
    const __m256 c = vf_permute(channels[2], (vint){2, 5, 0, 3, 6, 1, 4, 7});
    vf_store(to, _mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24));
    vf_store(to + PXP_LANES, _mm256_blend_ps(_mm256_blend_ps(a, b, 0x24), c, 0x49));
    vf_store(to + 2 * PXP_LANES, _mm256_blend_ps(_mm256_blend_ps(a, b, 0x49), c, 0x92));
}

PXP_INLINE void store_floats(float *to, int count, const vfloat *channels) {
    if (count == 1) {
        vf_store(to, channels[0]);
    } else if (count == 2) {
        vf_store_pairs(to, channels[0], channels[1]);
    } else if (count == 3) {
        store_float_triples(to, channels);
    } else {
        vfloat pixels[4];
        transpose_halves(channels, pixels);
        PXP_UNROLL
        for (int i = 0; i < 4; i++)
            _mm256_storeu2_m128(to + 4 * (i + 4), to + 4 * i, pixels[i]);
    }
}

/* Builds each pixel in its lane, then closes the gaps within each half and between the halves. */
PXP_INLINE void store_bytes(char *to, int count, const vfloat *channels) {
    vint pixels = vi_set(0);
    PXP_UNROLL
    for (int c = 0; c < count; c++)
        pixels |= (vint)((lanes_unsigned)vf_to_int(channels[c] + 0.5f) << 8 * c);
    int8_t order[sizeof(vint)];
    PXP_UNROLL
    for (int i = 0; i < 16; i++)
        order[i] = order[i + 16] = (int8_t)((i / count * 4 + i % count) % 16);
    const __m256i halves =
        _mm256_shuffle_epi8((__m256i)pixels, _mm256_loadu_si256((const __m256i *)order));
    const vint from = vi_lanes() + (vi_less(vi_set(count - 1), vi_lanes()) & (4 - count));
    const vfloat packed = vf_permute((vfloat)halves, from);
    memcpy(to, &packed, (size_t)count * PXP_LANES);
}

PXP_INLINE void store_interleaved(char *to, int size, int count, const vfloat *channels) {
    if (size == 1)
        store_bytes(to, count, channels);
    else
        store_floats((float *)to, count, channels);
}

PXP_INLINE bool wide_store(char *row, sample_layout layout, int x, int width,
                           const vfloat *channels) {
    if (x + PXP_LANES > width || layout.size == 2)
        return false;
    if (layout.pixel_stride == layout.size) {
        PXP_UNROLL
        for (int c = 0; c < layout.channels; c++)
            store_interleaved(row + c * layout.channel_stride + x * layout.size, layout.size, 1,
                              &channels[c]);
        return true;
    }
    if (!layout_is_interleaved(layout))
        return false;
    store_interleaved(row + x * layout.pixel_stride, layout.size, layout.channels, channels);
    return true;
}

#endif
