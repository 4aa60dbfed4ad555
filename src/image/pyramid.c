#include "image/pyramid.h"

static pxp_level size_level(pxp_pyramid_shape shape, int index) {
    pxp_level level = {.width = pxp_level_side(shape.width, index),
                       .height = pxp_level_side(shape.height, index),
                       .channels = shape.channels,
                       .pad = shape.pad};
    /* Kernels take up to 16 pixels at a time from column 0 on. */
    level.stride = level.pad + pxp_round_up(level.width + level.pad, 2 * PXP_LANES);
    level.rows = pxp_round_up(level.height + 2 * level.pad, PXP_STRIP_ROWS);
    level.channel_stride = (ptrdiff_t)level.stride * level.rows;
    return level;
}

static size_t level_bytes(const pxp_level *level) {
    return (size_t)level->channel_stride * (size_t)level->channels * sizeof(float);
}

void pxp_pyramid_init(pxp_pyramid *pyramid, pxp_pyramid_shape shape) {
    pyramid->shape = shape;
    pyramid->frame_bytes = 0;
    for (int index = shape.finest; index <= shape.coarsest; index++) {
        pyramid->levels[index] = size_level(shape, index);
        pyramid->frame_bytes += level_bytes(&pyramid->levels[index]);
    }
}

void pxp_pyramid_place(pxp_pyramid *pyramid, int frame, pxp_place place) {
    for (int index = pyramid->shape.finest; index <= pyramid->shape.coarsest; index++) {
        pyramid->levels[index].frames[frame] = place;
        place.offset += level_bytes(&pyramid->levels[index]);
    }
}

/* Levels finer than the finest are only steps on the way, and lie in the scratch. */
static pxp_level level_to_fill(pxp_plan *plan, const pxp_pyramid *pyramid, int index, int count) {
    if (index >= pyramid->shape.finest)
        return pyramid->levels[index];
    pxp_level level = size_level(pyramid->shape, index);
    for (int frame = 0; frame < count; frame++)
        level.frames[frame].offset = pxp_plan_reserve(plan, level_bytes(&level));
    return level;
}

pxp_import_args pxp_plan_pyramid(pxp_plan *plan, const pxp_pyramid *pyramid,
                                 const pxp_image *frames, int count, pxp_range range) {
    pxp_import_args import = {.from = pxp_plan_source(plan, frames, count, range)};
    /* Plain bytes are halved as they are read, which spares level 0. */
    const int first = pyramid->shape.finest > 0 && pyramid->shape.channels == 1 &&
                      pxp_source_is_plain_bytes(&import.from);
    import.to = level_to_fill(plan, pyramid, first, count);
    pxp_plan_section(plan, "pyramid", first);
    pxp_plan_add(plan, first ? &pxp_halve_bytes_kernel : &pxp_import_pixels_kernel, &import,
                 import.to.stride / PXP_LANES, count * import.to.rows / PXP_STRIP_ROWS);

    pxp_halve_args halve = {.to = import.to};
    for (int index = first + 1; index <= pyramid->shape.coarsest; index++) {
        halve.from = halve.to;
        halve.to = level_to_fill(plan, pyramid, index, count);
        pxp_plan_section(plan, "pyramid", index);
        pxp_plan_add(plan, &pxp_halve_level_kernel, &halve, halve.to.stride / PXP_LANES,
                     count * halve.to.rows);
    }
    return import;
}
