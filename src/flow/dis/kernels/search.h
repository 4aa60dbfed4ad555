/* The stages that match patches. Each picks the best of some candidates, and descends from it.
 *
 * The first stage of a level inherits its candidates from the coarser level. Propagation takes
 * them from the neighbours as the previous stage left them, so the order of sites does not matter,
 * and adds a small penalty for differing from the four adjacent patches. */
#ifndef PXP_FLOW_DIS_KERNELS_SEARCH_H
#define PXP_FLOW_DIS_KERNELS_SEARCH_H

#include "flow/dis/kernels/candidates.h"
#include "flow/dis/kernels/descent.h"

static const float DISAGREEMENT_COST = 0.035f; /* for each pixel of mean distance */
static const float LARGEST_DISAGREEMENT = 6.0f;

PXP_INLINE void search_finish(const pxp_matching *matching, pxp_site site, grid_place place,
                              cell_lanes cell) {
    const pxp_grid *grid = &matching->grid;
    cell_store(grid_cells(grid, site, matching->cells, place.direction) + grid_index(grid, place),
               cell);
    if (matching->landings != PXP_NO_BUFFER)
        landing_record(grid, landing_map(grid, site, matching->landings, place.direction), place,
                       cell);
}

PXP_INLINE void search_start(const pxp_start_args *args, pxp_site site, patch_shape shape) {
    const grid_place place = grid_place_of(&args->matching.grid, site);
    patch p;
    descent d;
    patch_load(&p, shape, &args->matching, site, place);
    descent_prepare(&d, &p, shape);
    pxp_await_previous_stage();

    candidates set = first_candidates(args, site, place);
    const vector inherited = vector_broadcast(set.flow, LANE_INHERITED);
    set.lanes &= vm_bits(vf_above(vector_distance(set.flow, inherited), SAME_CANDIDATE));
    cell_lanes cell = {inherited, vf_zero(), p.brightness};
    if (set.lanes) {
        const vfloat costs = patch_try(&p, shape, set.flow, set.lanes | 1U << LANE_INHERITED);
        cell.flow = vector_broadcast(set.flow, vf_least_lane(costs));
    }
    descend(&d, &p, shape, &cell);
    search_finish(&args->matching, site, place, cell);
}

/* `neighbours` holds the adjacent vectors in lanes 0 to 3. */
PXP_INLINE vfloat disagreement_penalty(vector flow, vector neighbours) {
    vfloat sum = vf_zero();
    PXP_UNROLL
    for (int lane = 0; lane < 4; lane++)
        sum += vf_min(vector_distance(flow, vector_broadcast(neighbours, lane)),
                      vf_set(LARGEST_DISAGREEMENT));
    return sum * (DISAGREEMENT_COST / 4);
}

/* Replaces the cell's vector by a candidate with a lower `score`: its cost plus its penalty. */
PXP_INLINE void search_among(const patch *p, patch_shape shape, candidates set, vector neighbours,
                             cell_lanes *cell, vfloat *score) {
    const vfloat penalty = disagreement_penalty(set.flow, neighbours);
    set.lanes &= vm_bits(vf_above(vector_distance(set.flow, cell->flow), SAME_CANDIDATE) &
                         vf_less(penalty, *score));
    if (!set.lanes)
        return;
    const vfloat costs = patch_try(p, shape, set.flow, set.lanes), scores = costs + penalty;
    const int best = vf_least_lane(scores);
    if (vm_uniform(vf_less(vf_broadcast(scores, best), *score))) {
        cell->flow = vector_broadcast(set.flow, best);
        cell->cost = vf_broadcast(costs, best);
        *score = vf_broadcast(scores, best);
    }
}

PXP_INLINE void search_propagate(const pxp_propagate_args *args, pxp_site site, patch_shape shape) {
    const pxp_grid *grid = &args->matching.grid;
    const grid_place place = grid_place_of(grid, site);
    patch p;
    descent d;
    patch_load(&p, shape, &args->matching, site, place);
    if (args->matching.iterations)
        descent_prepare(&d, &p, shape);
    pxp_await_previous_stage();

    const pxp_cell *cells = grid_cells(grid, site, args->previous_cells, place.direction);
    cell_lanes cell = cell_load(cells + grid_index(grid, place));
    const vector neighbours = axis_neighbours(grid, cells, place, 1, args->reach);
    const candidates sets[2] = {{neighbours, PXP_ALL_LANES},
                                extra_candidates(args, site, place, cell.flow, neighbours)};
    vfloat score = cell.cost + disagreement_penalty(cell.flow, neighbours);
    for (int i = 0; i < 2; i++)
        search_among(&p, shape, i ? sets[1] : sets[0], neighbours, &cell, &score);
    if (args->matching.iterations)
        descend(&d, &p, shape, &cell);
    search_finish(&args->matching, site, place, cell);
}

PXP_INLINE patch_shape plain_shape(void) {
    const patch_shape shape = {1, 1};
    return shape;
}

PXP_INLINE patch_shape any_shape(const pxp_matching *matching) {
    const patch_shape shape = {matching->grid.size > BLOCK_SIDE ? MAX_BLOCKS : 1,
                               matching->level.channels};
    return shape;
}

PXP_INLINE void start_patches(const pxp_start_args *args, pxp_site site) {
    search_start(args, site, plain_shape());
}

PXP_INLINE void start_any_patches(const pxp_start_args *args, pxp_site site) {
    search_start(args, site, any_shape(&args->matching));
}

PXP_INLINE void propagate_patches(const pxp_propagate_args *args, pxp_site site) {
    search_propagate(args, site, plain_shape());
}

PXP_INLINE void propagate_any_patches(const pxp_propagate_args *args, pxp_site site) {
    search_propagate(args, site, any_shape(&args->matching));
}

#endif
