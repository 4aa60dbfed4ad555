/* Writing a strip to the caller's image, with the input's alpha.
 *
 * The lanes' runs first meet in the group's own memory, in the order of the output's samples.
 * From there neighbouring lanes write neighbouring addresses, and stop at the image's edge. */
#ifndef PXP_JPEG_KERNELS_WRITE_H
#define PXP_JPEG_KERNELS_WRITE_H

#include "image/kernels/pixels.h"
#include "jpeg/kernels/run.h"

enum {
    STAGED_ROW_BYTES = 3 * PXP_STRIP_WIDTH,
    STAGED_BYTES = 2 * STAGED_ROW_BYTES + PXP_QUAD_BYTES /* some reads reach a little further */
};

typedef struct strip_writer {
    const pxp_jpeg_picture *picture;
    const pxp_strips_args *args;
    int item, channels; /* 1 or 3 */
    bool takes_floats;  /* false removes their code from a kernel */
    bool in_range;      /* otherwise floats become NaN */
} strip_writer;

PXP_INLINE bool writes_floats(const strip_writer *writer) {
    return writer->takes_floats && writer->picture->output.type == PXP_FLOAT32;
}

PXP_INLINE bool writes_planes(const strip_writer *writer) {
    const pxp_jpeg_layout layout = writer->picture->output_layout;
    return writer->channels == 1 || layout == PXP_LAYOUT_PLANAR || layout == PXP_LAYOUT_STRIDED;
}

PXP_INLINE void stage_run(const strip_writer *writer, const pixel_run *run, char *staged) {
    if (writer->channels == 3 && writes_planes(writer)) {
        const vaddress at = va_advance(va_set(staged), vi_lanes(), PXP_QUAD_BYTES);
        PXP_UNROLL
        for (int channel = 0; channel < 3; channel++) {
            vint quad[PXP_QUAD_WORDS];
            extract_channel(run, channel, quad);
            vi_store_quad(at, channel * PXP_STRIP_WIDTH, quad);
        }
        return;
    }
    const vaddress at = va_advance(va_set(staged), vi_lanes(), writer->channels * PXP_QUAD_BYTES);
    PXP_UNROLL
    for (int i = 0; i < writer->channels; i++)
        vi_store_quad(at, i * PXP_QUAD_BYTES, &run->words[i * PXP_QUAD_WORDS]);
}

/* The next eight of `count` samples of four bytes. Lanes past the last repeat it. */
PXP_INLINE vfloat load_wide_samples(const char *from, ptrdiff_t stride, int count) {
    if (stride == sizeof(float) && count >= PXP_LANES)
        return vf_load((const float *)from);
    return vf_load_strided(from, vi_min(vi_lanes(), vi_set(count - 1)), stride);
}

PXP_INLINE void store_wide_samples(char *to, ptrdiff_t stride, int count, vfloat samples) {
    if (stride == sizeof(float) && count >= PXP_LANES)
        vf_store((float *)to, samples);
    else
        vf_store_strided(to, stride, count, samples);
}

/* For the range 0...1 this is level / 255, correctly rounded. */
PXP_INLINE vfloat level_value(const strip_writer *writer, vfloat level) {
    const pxp_strips_args *args = writer->args;
    const vfloat value = vf_fma(level, vf_set(args->level_size[0]), level * args->level_size[1]);
    return writer->in_range ? value + args->black : vf_set(NAN);
}

PXP_INLINE void write_floats(const strip_writer *writer, char *to, ptrdiff_t stride,
                             const char *staged, int count) {
    int i = 0;
    if (stride == sizeof(float) && (uintptr_t)to % PXP_QUAD_BYTES == 0) {
        PXP_NO_UNROLL
        for (; i + PXP_SPREAD <= count; i += PXP_SPREAD) {
            vfloat spread[4];
            vf_load_spread_bytes(staged + i, spread);
            PXP_UNROLL
            for (int k = 0; k < 4; k++)
                spread[k] = level_value(writer, spread[k]);
            vf_store_spread(to + i * stride, spread);
        }
    }
    PXP_NO_UNROLL
    for (; i < count; i += PXP_LANES)
        store_wide_samples(to + i * stride, stride, count - i,
                           level_value(writer, vf_load_uint8((const uint8_t *)staged + i)));
}

PXP_INLINE void copy_bytes(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                           int count) {
    PXP_NO_UNROLL
    for (int i = 0; i < count; i += PXP_LANES) {
        const vint index = vi_min(vi_lanes() + i, vi_set(count - 1));
        vi_store_bytes_strided(to + i * to_stride, to_stride, count - i,
                               vf_to_int(vf_load_strided_uint8(from, index, from_stride)));
    }
}

PXP_INLINE void write_plane(const strip_writer *writer, char *to, const char *staged, int count) {
    const ptrdiff_t stride = writer->picture->output.pixel_stride;
    if (writes_floats(writer))
        write_floats(writer, to, stride, staged, count);
    else if (stride == 1)
        lanes_copy_out(to, staged, count, PXP_STRIP_WIDTH);
    else
        copy_bytes(to, stride, staged, 1, count);
}

PXP_INLINE void copy_alpha(const strip_writer *writer, char *to, const char *from, int count) {
    const pxp_image *input = &writer->picture->input, *output = &writer->picture->output;
    from += 3 * input->channel_stride;
    to += 3 * output->channel_stride;
    if (from == to)
        return;
    if (!writes_floats(writer)) {
        copy_bytes(to, output->pixel_stride, from, input->pixel_stride, count);
        return;
    }
    PXP_NO_UNROLL
    for (int i = 0; i < count; i += PXP_LANES)
        store_wide_samples(
            to + i * output->pixel_stride, output->pixel_stride, count - i,
            load_wide_samples(from + i * input->pixel_stride, input->pixel_stride, count - i));
}

/* Both images have a word to a pixel. */
PXP_INLINE void write_words(char *to, const char *from, const char *staged, int count) {
    PXP_NO_UNROLL
    for (int i = 0; i < count; i += PXP_LANES) {
        const vint color = vi_load_byte_quads((const uint8_t *)staged + 3 * i, 3) & 0xffffff;
        const vint alpha = vf_bits(load_wide_samples(from + 4 * i, 4, count - i)) & ~0xffffff;
        store_wide_samples(to + 4 * i, 4, count - i, vf_from_bits(color | alpha));
    }
}

PXP_OUTLINE void write_any_row(const strip_writer *writer, const char *staged, int x, int y,
                               int count) {
    const pxp_image *input = &writer->picture->input, *output = &writer->picture->output;
    const char *from = pixels_row(input, writer->item, y) + x * input->pixel_stride;
    char *to = pixels_row(output, writer->item, y) + x * output->pixel_stride;
    if (writes_planes(writer)) {
        PXP_NO_UNROLL
        for (int channel = 0; channel < writer->channels; channel++)
            write_plane(writer, to + channel * output->channel_stride,
                        staged + channel * PXP_STRIP_WIDTH, count);
        if (output->format == PXP_RGBA || output->format == PXP_BGRA)
            copy_alpha(writer, to, from, count);
    } else if (writes_floats(writer)) {
        write_floats(writer, to, sizeof(float), staged, 3 * count);
    } else {
        write_words(to, from, staged, count);
    }
}

/* Writes the runs side by side from column x, in rows y and y + 1, as far as the image goes. */
PXP_INLINE void write_strip(const strip_writer *writer, const pixel_run runs[2], int x, int y) {
    PXP_GROUP_BYTES(staged, STAGED_BYTES);
    stage_run(writer, &runs[0], staged);
    stage_run(writer, &runs[1], staged + STAGED_ROW_BYTES);
    lanes_publish();
    const pxp_image *output = &writer->picture->output;
    const int count = pxp_min(output->width - x, PXP_STRIP_WIDTH);
    if (writer->picture->output_layout == PXP_LAYOUT_INTERLEAVED && !writes_floats(writer)) {
        PXP_UNROLL
        for (int i = 0; i < 2; i++)
            if (y + i >= 0 && y + i < output->height)
                lanes_copy_out(pixels_row(output, writer->item, y + i) + 3 * x,
                               staged + i * STAGED_ROW_BYTES, 3 * count, STAGED_ROW_BYTES);
        return;
    }
    PXP_NO_UNROLL
    for (int row = pxp_max(y, 0); row < pxp_min(y + 2, output->height); row++)
        write_any_row(writer, staged + (row - y) * STAGED_ROW_BYTES, x, row, count);
}

#endif
