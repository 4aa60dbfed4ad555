/* The vectors that a patch tries, eight at a time: one in each lane. */
#ifndef PXP_FLOW_DIS_KERNELS_CANDIDATES_H
#define PXP_FLOW_DIS_KERNELS_CANDIDATES_H

#include "flow/dis/kernels/landings.h"
#include "flow/kernels/hints.h"

static const float COARSE_REACH = 4.0f;  /* of the diagonal candidates, in coarser pixels */
static const float RANDOM_REACH = 16.0f; /* the largest offset; vertical ones are half of it */

typedef struct candidates {
    vector flow;
    unsigned lanes; /* a bit for each that holds one */
} candidates;

/* The lanes of the first candidates. Among equal costs the lowest lane wins. */
enum {
    LANE_INHERITED = 0,
    LANE_GIVEN_HINT = 1,
    LANE_PRIOR = 2,
    LANES_DIAGONAL = 0xf0
};

/* The lanes of the extra candidates. */
enum {
    LANES_EXTRAPOLATED = 0x0f,
    LANE_INVERSE = 4,
    FIRST_RANDOM_LANE = 5
};

PXP_INLINE void candidates_add(candidates *set, unsigned lanes, vector flow) {
    set->flow = vector_select(vm_from_bits(lanes), flow, set->flow);
    set->lanes |= lanes;
}

/* Lanes 0 to 3 read the four coarser cells around the patch, to interpolate them, and lanes 4 to 7
 * those nearest to four diagonal points. */
PXP_INLINE candidates candidates_from_coarser(const pxp_start_args *args, pxp_site site,
                                              grid_place place) {
    const pxp_grid *grid = &args->matching.grid, *coarser = &args->coarser;
    const vmask corner = vi_less(vi_lanes(), vi_set(4));
    const vfloat right = vi_to_float(vi_lanes() & 1), lower = vi_to_float(vi_lanes() >> 1 & 1);
    const vfloat reach = vf_select(corner, vf_zero(), vf_set(2.0f * COARSE_REACH));
    const vfloat x = (grid_centre(grid, grid->left, vi_set(place.column)) - 0.5f) * 0.5f;
    const vfloat y = (grid_centre(grid, grid->top, vi_set(place.row)) - 0.5f) * 0.5f;
    const vfloat at_x =
        grid_position(coarser, coarser->left, coarser->columns, x + (right - 0.5f) * reach);
    const vfloat at_y =
        grid_position(coarser, coarser->top, coarser->rows, y + (lower - 0.5f) * reach);
    const vfloat column = vf_floor(at_x + vf_select(corner, right, vf_set(0.5f)));
    const vfloat row = vf_floor(at_y + vf_select(corner, lower, vf_set(0.5f)));
    const vfloat weight =
        vf_or_zero(corner, (1.0f - vf_abs(at_x - column)) * (1.0f - vf_abs(at_y - row)));

    const pxp_cell *cells = grid_cells(coarser, site, args->coarser_cells, place.direction);
    const vector read = grid_gather(coarser, cells, vf_to_int(column), vf_to_int(row)).flow;
    candidates set = {vector_of(read.u * 2.0f, read.v * 2.0f),
                      args->coarse_candidates ? (unsigned)LANES_DIAGONAL : 0U};
    candidates_add(&set, 1U << LANE_INHERITED,
                   vector_of(vf_sum(weight * set.flow.u), vf_sum(weight * set.flow.v)));
    return set;
}

PXP_INLINE void candidates_add_hint(candidates *set, int lane, vector hint, int level) {
    const float scale = 1.0f / (float)(1 << level);
    if (vm_uniform(hint_is_known(hint)))
        candidates_add(set, 1U << lane, vector_of(hint.u * scale, hint.v * scale));
}

/* The hints at the patch's centre. */
PXP_INLINE void candidates_add_hints(candidates *set, const pxp_start_args *args, pxp_site site,
                                     grid_place place) {
    const pxp_grid *grid = &args->matching.grid;
    const int level = args->matching.level_index;
    const vint x =
        vi_set(pxp_max(grid->left + place.column * grid->stride + grid->size / 2, 0) << level);
    const int y = pxp_max(grid->top + place.row * grid->stride + grid->size / 2, 0) << level;
    if (args->hints.given.data)
        candidates_add_hint(set, LANE_GIVEN_HINT,
                            hint_given(&args->hints, site, place.direction, x, y), level);
    if (args->hints.prior.data && place.direction < args->hints.prior.count)
        candidates_add_hint(set, LANE_PRIOR, hint_prior(&args->hints, place.direction, x, y),
                            level);
}

PXP_INLINE candidates first_candidates(const pxp_start_args *args, pxp_site site,
                                       grid_place place) {
    candidates set = {vector_of(vf_zero(), vf_zero()), 1U << LANE_INHERITED};
    if (args->coarser_cells != PXP_NO_BUFFER)
        set = candidates_from_coarser(args, site, place);
    candidates_add_hints(&set, args, site, place);
    set.flow = vector_limit(set.flow);
    return set;
}

/* The vectors along the axes, `near` cells away in lanes 0 to 3 and `far` in lanes 4 to 7. */
PXP_INLINE vector axis_neighbours(const pxp_grid *grid, const pxp_cell *cells, grid_place place,
                                  int near, int far) {
    const vint distance = vi_select(vi_less(vi_lanes(), vi_set(4)), vi_set(near), vi_set(far));
    return grid_gather(grid, cells, VI_TABLE(-1, 1, 0, 0, -1, 1, 0, 0) * distance + place.column,
                       VI_TABLE(0, 0, -1, 1, 0, 0, -1, 1) * distance + place.row)
        .flow;
}

/* Offsets of every scale: the reach is halved up to three times. */
PXP_INLINE vector random_near(vector flow, int key) {
    const vint bits = vi_hash(vi_hash(vi_set(key)) ^ vi_lanes());
    const vfloat reach = vi_to_float(vi_set(8) >> (bits >> 24 & 3)) * (RANDOM_REACH / 8 / 2048);
    return vector_of(vf_fma(vi_to_float((bits & 4095) - 2048), reach, flow.u),
                     vf_fma(vi_to_float((bits >> 12 & 4095) - 2048), reach * 0.5f, flow.v));
}

/* The neighbours' vectors continued in a line, random ones, and the reverse of the best vector that
 * the other direction has into this cell. */
PXP_INLINE candidates extra_candidates(const pxp_propagate_args *args, pxp_site site,
                                       grid_place place, vector own, vector neighbours) {
    const pxp_grid *grid = &args->matching.grid;
    const int index = grid_index(grid, place);
    candidates set = {own, 0};
    if (args->random_candidates)
        candidates_add(&set, ((1U << args->random_candidates) - 1) << FIRST_RANDOM_LANE,
                       random_near(own, index ^ args->seed));
    const pxp_cell *cells = grid_cells(grid, site, args->previous_cells, place.direction);
    const vector beyond = axis_neighbours(grid, cells, place, 2, 2);
    candidates_add(&set, LANES_EXTRAPOLATED,
                   vector_of(neighbours.u * 2.0f - beyond.u, neighbours.v * 2.0f - beyond.v));
    if (args->opposite_landings != PXP_NO_BUFFER) {
        const int entry =
            landing_map(grid, site, args->opposite_landings, 1 - place.direction)[index];
        const vector opposite = landing_minus(vi_set(entry), vector_of(vf_zero(), vf_zero()));
        if (entry != LANDING_EMPTY)
            candidates_add(&set, 1U << LANE_INVERSE, vector_of(-opposite.u, -opposite.v));
    }
    set.flow = vector_limit(set.flow);
    return set;
}

#endif
