/* From a vector per patch to a vector per pixel, and back.
 *
 * A pixel takes a weighted mean of the patches around it. A patch's weight is
 *
 *   r^-4  *  1 / (1 + (I - the patch's brightness)^2 / scale^2)  *  (1 - distance^2 / reach^2)^2
 *
 * where r is the mean of |J(p + the patch's vector) - I(p)| over 3x3 pixels. The first factor
 * decides where it can, so motion edges follow the image. A site does a tile of 8x4 pixels. */
#ifndef PXP_FLOW_DIS_KERNELS_DENSIFY_H
#define PXP_FLOW_DIS_KERNELS_DENSIFY_H

#include "flow/dis/kernels/grid.h"
#include "flow/kernels/field.h"
#include "image/kernels/level.h"

enum {
    TILE_ROWS = PXP_DENSIFY_ROWS,
    RESIDUAL_ROWS = TILE_ROWS + 2
};

static const float LEAST_RESIDUAL = 0.5f;
static const float UNKNOWN_RESIDUAL =
    10.0f; /* outside the frame, and the most for filled patches */
static const float BRIGHTNESS_SCALE = 10.0f;
static const float REACH_PER_STRIDE = 1.0f;
static const float REACH_BEYOND = 2.0f;

typedef struct densify_tile {
    int x, y;
    const float *source; /* at the row above the tile */
    const float *target; /* pixel (0, 0) */
    vfloat brightness[TILE_ROWS];
    vfloat weight[TILE_ROWS];
    vector sum[TILE_ROWS];
} densify_tile;

/* The sum over channels of |J(p + flow) - I(p)|, for the tile and a row on either side. */
PXP_INLINE void densify_residuals(const pxp_level *level, const densify_tile *tile, vector flow,
                                  vfloat residuals[RESIDUAL_ROWS]) {
    const ptrdiff_t stride = level->stride;
    const vector whole = vector_of(vf_floor(flow.u), vf_floor(flow.v));
    const vector fraction = vector_of(flow.u - whole.u, flow.v - whole.v);
    const int x =
        pxp_clamp(tile->x + vi_uniform(vf_to_int(whole.u)), -level->pad, level->width - 1);
    const int y =
        pxp_clamp(tile->y - 1 + vi_uniform(vf_to_int(whole.v)), -level->pad, level->height - 1);
    PXP_UNROLL
    for (int row = 0; row < RESIDUAL_ROWS; row++)
        residuals[row] = vf_zero();
    for (int channel = 0; channel < level->channels; channel++) {
        const float *source = tile->source + (ptrdiff_t)channel * level->channel_stride;
        const float *corner =
            tile->target + (ptrdiff_t)channel * level->channel_stride + y * stride + x;
        vfloat upper = vf_lerp(vf_load(corner), vf_load(corner + 1), fraction.u);
        PXP_UNROLL
        for (int row = 0; row < RESIDUAL_ROWS; row++) {
            const float *next = corner + (row + 1) * stride;
            const vfloat lower = vf_lerp(vf_load(next), vf_load(next + 1), fraction.u);
            residuals[row] +=
                vf_abs(vf_lerp(upper, lower, fraction.v) - vf_load(source + row * stride));
            upper = lower;
        }
    }
}

/* Sums three rows and three lanes. The outer lanes count their inner neighbour twice. */
PXP_INLINE vfloat densify_box(const vfloat *rows) {
    const vfloat column = rows[0] + rows[1] + rows[2];
    return column + vf_permute(column, VI_TABLE(1, 0, 1, 2, 3, 4, 5, 6)) +
           vf_permute(column, VI_TABLE(1, 2, 3, 4, 5, 6, 7, 6));
}

PXP_INLINE vfloat densify_falloff(vfloat distance, float inverse_reach) {
    const vfloat scaled = distance * inverse_reach;
    return vf_max(vf_fma(-scaled, scaled, vf_set(1.0f)), vf_zero());
}

PXP_INLINE void densify_add_patch(const pxp_dense_args *args, densify_tile *tile, cell_lanes cell,
                                  vector centre, float inverse_reach) {
    const pxp_level *level = &args->level;
    vfloat residuals[RESIDUAL_ROWS];
    densify_residuals(level, tile, cell.flow, residuals);
    const float samples = 9.0f * (float)level->channels;
    const vfloat unknown = vf_set(UNKNOWN_RESIDUAL * samples);
    const vfloat most = vf_select(vf_below(cell.cost, REJECTED_COST), vf_set(INFINITY), unknown);
    const vfloat x = vi_to_float(vi_lanes() + tile->x);
    const vfloat across = densify_falloff(x - centre.u, inverse_reach);
    PXP_UNROLL
    for (int row = 0; row < TILE_ROWS; row++) {
        const vfloat y = vf_set((float)(tile->y + row));
        const vfloat measured =
            vf_min(vf_max(densify_box(&residuals[row]), vf_set(LEAST_RESIDUAL * samples)), most);
        const vfloat residual = vf_select(
            level_contains(level, x + cell.flow.u, y + cell.flow.v, 0.5f), measured, unknown);
        const vfloat unlike = tile->brightness[row] - cell.brightness;
        const vfloat square = residual * residual;
        const vfloat near = across * densify_falloff(y - centre.v, inverse_reach);
        const vfloat weight =
            near * near *
            vf_rough_reciprocal(
                square * square *
                vf_fma(unlike, unlike, vf_set(BRIGHTNESS_SCALE * BRIGHTNESS_SCALE)));
        tile->weight[row] += weight;
        tile->sum[row].u = vf_fma(weight, cell.flow.u, tile->sum[row].u);
        tile->sum[row].v = vf_fma(weight, cell.flow.v, tile->sum[row].v);
    }
}

PXP_INLINE void densify_open_tile(densify_tile *tile, const pxp_level *level, pxp_site site) {
    tile->source =
        level_origin(level, 0, site) + (ptrdiff_t)(tile->y - 1) * level->stride + tile->x;
    tile->target = level_origin(level, 1, site);
    PXP_UNROLL
    for (int row = 0; row < TILE_ROWS; row++) {
        vfloat sum = vf_zero();
        for (int channel = 0; channel < level->channels; channel++)
            sum += vf_load(tile->source + (ptrdiff_t)channel * level->channel_stride +
                           (ptrdiff_t)(row + 1) * level->stride);
        tile->brightness[row] = sum * (1.0f / (float)level->channels);
        tile->weight[row] = tile->sum[row].u = tile->sum[row].v = vf_zero();
    }
}

typedef struct cell_range {
    int first, last;
} cell_range;

/* The patches along an axis whose centres are nearer than `reach` to one of `length` pixels. */
PXP_INLINE cell_range densify_patches_near(const pxp_grid *grid, int corner, int count, int pixel,
                                           int length, int reach) {
    const int before_centre = corner + grid->size / 2 - 1; /* by half a pixel */
    const cell_range range = {
        (pxp_max(pixel - reach - before_centre, 0) + grid->stride - 1) / grid->stride,
        pxp_min(pxp_max(pixel + length + reach - 2 - before_centre, 0) / grid->stride, count - 1)};
    return range;
}

PXP_INLINE void densify(const pxp_dense_args *args, pxp_site site) {
    const pxp_grid *grid = &args->grid;
    const pxp_field *field = &args->field;
    const pxp_cell *cells = grid_cells(grid, site, args->cells, 0);
    densify_tile tile;
    tile.x = site.column * PXP_LANES;
    tile.y = site.row * TILE_ROWS;
    densify_open_tile(&tile, &args->level, site);
    const int reach = (int)((float)grid->stride * REACH_PER_STRIDE + REACH_BEYOND);
    const cell_range columns =
        densify_patches_near(grid, grid->left, grid->columns, tile.x, PXP_LANES, reach);
    const cell_range rows =
        densify_patches_near(grid, grid->top, grid->rows, tile.y, TILE_ROWS, reach);
    for (int row = rows.first; row <= rows.last; row++)
        for (int column = columns.first; column <= columns.last; column++)
            densify_add_patch(args, &tile, cell_load(cells + (row * grid->columns + column)),
                              vector_of(grid_centre(grid, grid->left, vi_set(column)),
                                        grid_centre(grid, grid->top, vi_set(row))),
                              1.0f / (float)reach);

    const vmask in_image = vi_less(vi_lanes() + tile.x, vi_set(field->width));
    PXP_UNROLL
    for (int row = 0; row < TILE_ROWS; row++) {
        if (tile.y + row >= field->height)
            break;
        const vfloat scale = 1.0f / vf_select(in_image, tile.weight[row], vf_set(1.0f));
        field_store(field, field_row(field, site, FIELD_U, tile.y + row), tile.x,
                    vf_or_zero(in_image, tile.sum[row].u * scale));
        field_store(field, field_row(field, site, FIELD_V, tile.y + row), tile.x,
                    vf_or_zero(in_image, tile.sum[row].v * scale));
    }
}

/* Gives each patch the field's vector at its centre, for the next level to inherit. */
PXP_INLINE void sample_patches(const pxp_dense_args *args, pxp_site site) {
    const pxp_grid *grid = &args->grid;
    const pxp_field *field = &args->field;
    const int x = grid->left + site.column * grid->stride + grid->size / 2;
    const int y =
        pxp_clamp(grid->top + site.row * grid->stride + grid->size / 2, 0, field->height - 1);
    const int column = field_column(field, pxp_clamp(x, 0, field->width - 1));
    pxp_cell *cell =
        grid_cells(grid, site, args->cells, 0) + (site.row * grid->columns + site.column);
    if (lanes_leader()) {
        cell->u = field_row(field, site, FIELD_U, y)[column];
        cell->v = field_row(field, site, FIELD_V, y)[column];
    }
}

#endif
