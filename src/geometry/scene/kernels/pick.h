/* Picks the samples that a pose is fitted to: one usable pixel from each cell of a grid.
 *
 * A cell is searched through if need be, so sparse depth is found. Cells are stored in a scrambled
 * order, so that any run of samples is spread over the image. */
#ifndef PXP_GEOMETRY_SCENE_KERNELS_PICK_H
#define PXP_GEOMETRY_SCENE_KERNELS_PICK_H

#include "geometry/scene/kernels/lens.h"

enum {
    CELL_SCRAMBLE = 2531 /* odd, and near the number of samples over the golden ratio */
};

/* Within these, the fit's sums cannot overflow. */
#define NEAREST_SAMPLE 1e-9f
#define LONGEST_SAMPLE ((float)PXP_MAX_SIDE)

typedef struct pixel_group {
    vfloat flow[2], depth;
    int x, y;
    unsigned usable; /* a bit for each lane */
} pixel_group;

PXP_INLINE pixel_group read_group(const pxp_pick_args *args, int item, int x, int y, int end) {
    const char *flow = pixels_row(&args->flow, item, y);
    pixel_group group;
    group.x = x;
    group.y = y;
    group.flow[0] = pixels_load(&args->flow, flow, x);
    group.flow[1] = pixels_load(&args->flow, flow + args->flow.channel_stride, x);
    group.depth = pixels_load(&args->depth, pixels_row(&args->depth, item, y), x);
    vmask usable = vi_less(vi_lanes() + x, vi_set(end)) & vf_above(group.depth, NEAREST_SAMPLE) &
                   vf_is_finite(group.depth) &
                   vf_below(vf_abs(group.flow[0]) + vf_abs(group.flow[1]), LONGEST_SAMPLE);
    if (args->mask.data)
        usable =
            usable & vf_above(pixels_load(&args->mask, pixels_row(&args->mask, item, y), x), 0);
    group.usable = vm_bits(usable);
    return group;
}

/* The rows are tried from a random one on. */
PXP_INLINE pixel_group search_cell(const pxp_pick_args *args, pxp_site site, int cell) {
    const int width = args->depth.width, height = args->depth.height;
    const int left = site.column * width / PXP_FIT_CELLS;
    const int right = (site.column + 1) * width / PXP_FIT_CELLS;
    const int top = site.row * height / PXP_FIT_CELLS;
    const int rows = (site.row + 1) * height / PXP_FIT_CELLS - top;
    const int first_row = vi_uniform(vi_shift_right(vi_hash(vi_set(cell)), 16));
    pixel_group group = {{vf_zero(), vf_zero()}, vf_zero(), 0, 0, 0};
    for (int i = 0; i < rows && !group.usable; i++)
        for (int x = left; x < right && !group.usable; x += PXP_LANES)
            group = read_group(args, site.item, x, top + (first_row + i) % rows, right);
    return group;
}

PXP_INLINE void store_lane(float *to, int lane, bool usable, vfloat values) {
    const float value = vf_uniform(vr_canonical(vf_broadcast(values, lane)));
    if (lanes_leader())
        *to = usable ? value : 0;
}

PXP_INLINE void pick_samples(const pxp_pick_args *args, pxp_site site) {
    pxp_fit_memory *memory = (pxp_fit_memory *)(site.scratch + args->fit.memory);
    const pxp_view_pair *pair = view_pair_at(site, args->fit.pair);
    const int cell = site.row * PXP_FIT_CELLS + site.column;
    const pixel_group group = search_cell(args, site, cell);
    const bool usable = group.usable && view_pair_is_valid(pair);
    const int lane = usable ? pxp_first_bit(group.usable) : 0;
    const int slot = cell * CELL_SCRAMBLE % PXP_FIT_SAMPLES;

    const lens first = lens_of(&pair->first), second = lens_of(&pair->second);
    const vfloat x = vi_to_float(vi_lanes() + group.x), y = vf_set((float)group.y);
    vfloat ray[2], second_ray[2];
    ray_of(&first, x, y, ray);
    ray_of(&second, x + group.flow[0], y + group.flow[1], second_ray);
    PXP_UNROLL
    for (int i = 0; i < 2; i++) {
        store_lane(&memory->ray[i][slot], lane, usable, ray[i]);
        store_lane(&memory->second_ray[i][slot], lane, usable, second_ray[i]);
    }
    store_lane(&memory->inverse_depth[slot], lane, usable, 1 / group.depth);
    store_lane(&memory->tolerance[slot], lane, usable, tolerance_of(&args->agreement, group.flow));
}

#endif
