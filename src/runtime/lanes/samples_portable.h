/* The wide moves of lanes/samples.h for any CPU and either precision: whole groups of planes or of
 * pairs. Each returns false if the layout does not suit it. */
#ifndef PXP_RUNTIME_LANES_SAMPLES_PORTABLE_H
#define PXP_RUNTIME_LANES_SAMPLES_PORTABLE_H

#define wide_gather(...) false

PXP_INLINE bool wide_load(const char *row, sample_layout layout, int x, int width,
                          vreal *channels) {
    if (x + PXP_LANES > width || layout.size != sizeof(real))
        return false;
    if (layout.pixel_stride == sizeof(real)) {
        for (int c = 0; c < layout.channels; c++)
            memcpy(&channels[c], row + c * layout.channel_stride + x * sizeof(real), sizeof(vreal));
        return true;
    }
    if (layout.channels != 2 || !layout_is_interleaved(layout))
        return false;
    const real *pairs = (const real *)row + 2 * x;
    for (int c = 0; c < 2; c++) {
        vreal values = vr_zero();
        EACH_LANE(lane) values[lane] = pairs[2 * lane + c];
        channels[c] = values;
    }
    return true;
}

PXP_INLINE bool wide_store(char *row, sample_layout layout, int x, int width,
                           const vreal *channels) {
    if (x + PXP_LANES > width || layout.size != sizeof(real))
        return false;
    if (layout.pixel_stride == sizeof(real)) {
        for (int c = 0; c < layout.channels; c++)
            memcpy(row + c * layout.channel_stride + x * sizeof(real), &channels[c], sizeof(vreal));
        return true;
    }
    if (layout.channels != 2 || !layout_is_interleaved(layout))
        return false;
    real *pairs = (real *)row + 2 * x;
    const vreal first = channels[0], second = channels[1];
    EACH_LANE(lane) {
        pairs[2 * lane] = first[lane];
        pairs[2 * lane + 1] = second[lane];
    }
    return true;
}

#endif
