/* Reading runs from the caller's image. Past its right edge, the last column repeats.
 *
 * A float becomes the level floor((x - black) * levels_per_unit + 1/2), clamped to 0...255. */
#ifndef PXP_JPEG_KERNELS_READ_H
#define PXP_JPEG_KERNELS_READ_H

#include "image/kernels/pixels.h"
#include "jpeg/kernels/run.h"

typedef struct run_reader {
    const pxp_jpeg_picture *picture;
    int item, channels; /* 1 or 3 */
    bool takes_floats;  /* false removes their code from a kernel */
    float black, levels_per_unit;
    vmask in_range; /* cleared by a float that is over half the range outside it, or NaN */
} run_reader;

PXP_INLINE bool reads_floats(const run_reader *reader) {
    return reader->takes_floats && reader->picture->input.type == PXP_FLOAT32;
}

/* Four floats, given as bits, become a word of levels. */
PXP_INLINE vint round_floats(run_reader *reader, const vint bits[4]) {
    const float middle = 128.0f, reach = 255.5f;
    vint levels[4];
    PXP_UNROLL
    for (int i = 0; i < 4; i++) {
        const vfloat level =
            (vf_from_bits(bits[i]) - reader->black) * reader->levels_per_unit + 0.5f;
        const vmask near = vf_below(vf_abs(level - middle), reach);
        reader->in_range &= near;
        levels[i] = vf_to_int(vf_or_zero(near, level));
    }
    return pack_word(levels);
}

/* Sixteen neighbouring floats become a quad. */
PXP_INLINE void read_float_quad(run_reader *reader, vaddress at, ptrdiff_t offset,
                                vint quad[PXP_QUAD_WORDS]) {
    vint bits[4 * PXP_QUAD_WORDS];
    if (reader->picture->aligned) {
        PXP_UNROLL
        for (int i = 0; i < PXP_QUAD_WORDS; i++)
            vi_load_quad(at, offset + i * PXP_QUAD_BYTES, true, &bits[4 * i]);
    } else {
        PXP_UNROLL
        for (int i = 0; i < PXP_QUAD_WORDS; i++)
            vi_load_quad(at, offset + i * PXP_QUAD_BYTES, false, &bits[4 * i]);
    }
    PXP_UNROLL
    for (int i = 0; i < PXP_QUAD_WORDS; i++)
        quad[i] = round_floats(reader, &bits[4 * i]);
}

PXP_INLINE void read_quads(vaddress at, ptrdiff_t step, bool aligned, int count, vint *words) {
    PXP_UNROLL
    for (int i = 0; i < 4; i++)
        if (i < count)
            vi_load_quad(at, i * step, aligned, &words[i * PXP_QUAD_WORDS]);
}

/* Reads packed samples in the image's own order. */
PXP_INLINE void read_packed(run_reader *reader, vaddress at, vint words[4 * PXP_QUAD_WORDS]) {
    const pxp_jpeg_picture *picture = reader->picture;
    const ptrdiff_t step = picture->input.channel_stride *
                           (picture->input_layout == PXP_LAYOUT_PLANAR ? 1 : PXP_RUN_PIXELS);
    const bool has_alpha = reader->channels == 3 && picture->input_layout == PXP_LAYOUT_WORDS;
    if (reads_floats(reader)) {
        pixel_run rounded;
        PXP_NO_UNROLL
        for (int i = 0; i < reader->channels; i++)
            read_float_quad(reader, at, i * step, &rounded.words[i * PXP_QUAD_WORDS]);
        PXP_UNROLL
        for (int i = 0; i < RUN_WORDS; i++)
            if (i < reader->channels * PXP_QUAD_WORDS)
                words[i] = rounded.words[i];
    } else if (picture->aligned) {
        read_quads(at, step, true, reader->channels + has_alpha, words);
    } else {
        read_quads(at, step, false, reader->channels + has_alpha, words);
    }
}

/* Reads a sample at a time, into planes. */
PXP_INLINE void read_strided(run_reader *reader, vaddress row, vint x, vint planes[RUN_WORDS]) {
    const pxp_image *image = &reader->picture->input;
    pixel_run gathered;
    PXP_NO_UNROLL
    for (int word = 0; word < PXP_QUAD_WORDS; word++) {
        vaddress at[4];
        PXP_UNROLL
        for (int i = 0; i < 4; i++)
            at[i] = va_advance(row, vi_min(x + (4 * word + i), vi_set(image->width - 1)),
                               image->pixel_stride);
        for (int channel = 0; channel < reader->channels; channel++) {
            const ptrdiff_t offset = channel * image->channel_stride;
            vint samples[4];
            PXP_UNROLL
            for (int i = 0; i < 4; i++)
                samples[i] = reads_floats(reader) ? vi_load_word_at(at[i], offset)
                                                  : vi_load_byte_at(at[i], offset);
            gathered.words[channel * PXP_QUAD_WORDS + word] =
                reads_floats(reader) ? round_floats(reader, samples) : pack_word(samples);
        }
    }
    PXP_UNROLL
    for (int i = 0; i < RUN_WORDS; i++)
        if (i < reader->channels * PXP_QUAD_WORDS)
            planes[i] = gathered.words[i];
}

PXP_INLINE vaddress row_address(const run_reader *reader, vint y) {
    const pxp_image *image = &reader->picture->input;
    return va_advance(va_set(pixels_row(image, reader->item, 0)),
                      vi_min(y, vi_set(image->height - 1)), image->row_stride);
}

PXP_OUTLINE void read_any_run(run_reader *reader, const vint *x, const vint *y, bool packed,
                              pixel_run *run) {
    const pxp_jpeg_layout layout = packed ? reader->picture->input_layout : PXP_LAYOUT_PLANAR;
    const vaddress row = row_address(reader, *y);
    vint words[4 * PXP_QUAD_WORDS] = {vi_set(0)};
    if (packed)
        read_packed(reader, va_advance(row, *x, reader->picture->input.pixel_stride), words);
    else
        read_strided(reader, row, *x, words);
    if (reader->channels == 1 || layout == PXP_LAYOUT_INTERLEAVED) {
        PXP_UNROLL
        for (int i = 0; i < RUN_WORDS; i++)
            if (i < reader->channels * PXP_QUAD_WORDS)
                run->words[i] = words[i];
    } else if (layout == PXP_LAYOUT_PLANAR) {
        interleave_run(words, 1, PXP_RUN_PIXELS, run);
    } else {
        interleave_run(words, 4, 1, run);
    }
}

/* Each lane reads the runs that start at (x, y) and below it. No lane's x is past `last_x`, and
 * the image's last row repeats. The commonest layout has all its loads in flight at once. */
PXP_INLINE void read_runs(run_reader *reader, vint x, int last_x, vint y, pixel_run runs[2]) {
    const pxp_jpeg_picture *picture = reader->picture;
    const bool packed = last_x + PXP_RUN_PIXELS <= picture->packed_width;
    const pxp_jpeg_layout plain =
        reader->channels == 1 ? PXP_LAYOUT_PLANAR : PXP_LAYOUT_INTERLEAVED;
    if (packed && picture->aligned && picture->input_layout == plain && !reads_floats(reader)) {
        PXP_UNROLL
        for (int i = 0; i < 2; i++)
            read_quads(va_advance(row_address(reader, y + i), x, reader->channels), PXP_QUAD_BYTES,
                       true, reader->channels, runs[i].words);
        return;
    }
    const vint below = y + 1;
    read_any_run(reader, &x, &y, packed, &runs[0]);
    read_any_run(reader, &x, &below, packed, &runs[1]);
}

#endif
