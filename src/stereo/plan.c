/* Lists the stages of stereo matching, coarse to fine, and lays out their memory.
 *
 * One buffer holds the features of the level at work. Two more take turns holding the planes, and
 * the grey pyramid lies in the part of one that stays free until there is a plane for each pixel.
 */
#include "stereo/plan.h"

#include "image/pyramid.h"
#include "stereo/kernels.h"

#include <math.h>

enum {
    WIDEST_SEARCH = 512, /* the coarsest level is at most this wide, if the height allows */
    USUAL_COARSEST = 2,
    LEAST_SIDE = 16, /* of a coarse level */
    COARSE_TILE_SHIFT = 2,
    MAP_ARRAYS = 3,
    COST_UNITS = 256
};

typedef struct planner {
    pxp_plan *plan;
    const pxp_stereo_options *options;
    const pxp_patchmatch_options *method;
    int width, height, coarsest;
    pxp_pyramid pyramid;
    pxp_import_args source;
    size_t feature_buffer, map_buffers[2], masks;
    int maps_made;
    pxp_search_args search; /* holds the features, planes and range of the level at work */
} planner;

static int choose_coarsest(const pxp_patchmatch_options *method, int width, int height) {
    int level = method->levels ? method->levels - 1 : USUAL_COARSEST;
    while (!method->levels && width >> level > WIDEST_SEARCH)
        level++;
    while (level > 0 && (width >> level < LEAST_SIDE || height >> level < LEAST_SIDE))
        level--;
    return level;
}

static int tile_shift(const planner *self, int level) {
    const int shift = __builtin_ctz((unsigned)self->method->tile_size);
    return level >= 1 && shift > COARSE_TILE_SHIFT ? COARSE_TILE_SHIFT : shift;
}

static pxp_features size_features(const planner *self, int level) {
    pxp_features features = {.offset = self->feature_buffer,
                             .width = pxp_level_side(self->width, level),
                             .height = pxp_level_side(self->height, level),
                             .pad = pxp_round_up(self->method->window_width / 2 + 64, PXP_LANES)};
    features.pitch = pxp_round_up(features.width, PXP_LANES) / 2 + features.pad;
    return features;
}

static pxp_plane_map size_map(const planner *self, int level, int shift) {
    pxp_plane_map map = {.columns = pxp_level_side(self->width, level + shift),
                         .rows = pxp_level_side(self->height, level + shift),
                         .shift = shift};
    map.stride = pxp_round_up(map.columns, PXP_LANES);
    map.array_size = (size_t)PXP_VIEWS * (size_t)map.rows * (size_t)map.stride;
    return map;
}

static size_t map_bytes(pxp_plane_map map) {
    return (MAP_ARRAYS * map.array_size + (size_t)2 * PXP_MAP_GUARD) * sizeof(float);
}

/* A map in the buffer that the last one does not use. */
static pxp_plane_map next_map(planner *self, int level, int shift) {
    pxp_plane_map map = size_map(self, level, shift);
    map.offset = self->map_buffers[self->maps_made++ % 2];
    return map;
}

static void reserve_memory(planner *self) {
    const pxp_features features = size_features(self, 0);
    self->feature_buffer =
        pxp_plan_reserve(self->plan, sizeof(int32_t[PXP_VIEWS][PXP_VIEW_RUNS]) *
                                         (size_t)features.pitch * (size_t)features.height);
    const pxp_plane_map pixels = size_map(self, 0, 0);
    self->masks = pxp_plan_reserve(self->plan, pixels.array_size / PXP_LANES * sizeof(int32_t));
    pxp_pyramid_init(&self->pyramid, (pxp_pyramid_shape){.width = self->width,
                                                         .height = self->height,
                                                         .channels = 1,
                                                         .pad = PXP_LANES,
                                                         .coarsest = self->coarsest});
    const size_t coarse_bytes = map_bytes(size_map(self, 1, 0));
    const size_t shared_bytes = coarse_bytes + PXP_VIEWS * self->pyramid.frame_bytes;
    self->map_buffers[0] = pxp_plan_reserve(self->plan, map_bytes(pixels));
    self->map_buffers[1] = pxp_plan_reserve(
        self->plan, shared_bytes > map_bytes(pixels) ? shared_bytes : map_bytes(pixels));
    for (int view = 0; view < PXP_VIEWS; view++)
        pxp_pyramid_place(&self->pyramid, view,
                          (pxp_place){.offset = self->map_buffers[1] + coarse_bytes +
                                                (size_t)view * self->pyramid.frame_bytes});
}

static pxp_cost describe_cost(const pxp_patchmatch_options *method) {
    const float unit =
        COST_UNITS / (method->census_weight + method->gradient_weight + method->color_weight);
    const int gradient_limit = (int)lroundf(method->gradient_limit * PXP_GRADIENT_UNITS);
    const int census = (int)lroundf(unit * method->census_weight / (float)method->census_limit);
    const int gradient = (int)lroundf(unit * method->gradient_weight / (float)gradient_limit);
    const int color = (int)lroundf(unit * method->color_weight / (float)method->color_limit);
    const int highest =
        census * method->census_limit + gradient * gradient_limit + color * method->color_limit;
    return (pxp_cost){.limits = method->census_limit | gradient_limit << 16,
                      .weights = census | gradient << 16,
                      .color_limit = method->color_limit,
                      .color_weight = color,
                      .outside = (int)(0.62f * (float)highest),
                      .falloff = (int)((1 << 23) / (M_LN2 * method->color_scale)),
                      .scale = 1.0f / (float)highest,
                      .columns = pxp_divide_up(method->window_width, method->column_step),
                      .rows = pxp_divide_up(method->window_height, method->row_step),
                      .column_step = method->column_step,
                      .row_step = method->row_step,
                      .smoothness = method->smoothness};
}

static pxp_range range_at(const planner *self, int level) {
    const float widest = (float)(self->width - 1), scale = 1.0f / (float)(1 << level);
    return (pxp_range){scale * fminf(fmaxf((float)self->options->min_disparity, -widest), widest),
                       scale * fminf(fmaxf((float)self->options->max_disparity, -widest), widest)};
}

static void add_search_stage(planner *self, const pxp_kernel *kernel, int columns, int rows) {
    self->search.seed = self->search.seed * 0x2c9277b5U + 0xac564b05U;
    pxp_plan_add(self->plan, kernel, &self->search, columns, rows);
}

static void plan_features(planner *self, int level) {
    pxp_features_args args = {
        .source = self->source, .features = size_features(self, level), .level = level};
    args.source.to = self->pyramid.levels[level];
    pxp_plan_section(self->plan, "features", level);
    pxp_plan_add(self->plan, &pxp_describe_pixels_kernel, &args,
                 2 * args.features.pitch / PXP_LANES, PXP_VIEWS * args.features.height);
    self->search.features = args.features;
}

static void plan_start(planner *self, int level) {
    pxp_search_args *search = &self->search;
    search->parents = search->map;
    search->map = next_map(self, level, tile_shift(self, level));
    search->range = range_at(self, level);
    search->probes = level ? 1 : 0;
    const pxp_kernel *first = self->method->start == PXP_START_RANDOM
                                  ? &pxp_draw_planes_kernel
                                  : &pxp_search_disparities_kernel;
    pxp_plan_section(self->plan, "start", level);
    add_search_stage(self, level == self->coarsest ? first : &pxp_inherit_planes_kernel,
                     search->map.columns, PXP_VIEWS * search->map.rows);
}

static void plan_iterations(planner *self, int count) {
    pxp_search_args *search = &self->search;
    const pxp_plane_map *map = &search->map;
    for (int half = 0; half < 2 * count; half++) {
        search->parity = half % 2;
        search->backwards = half / 2 % 2;
        if (self->method->order == PXP_ORDER_ROWS)
            add_search_stage(self, &pxp_sweep_planes_kernel, 1, map->rows);
        else
            add_search_stage(self, &pxp_improve_planes_kernel, pxp_divide_up(map->columns, 2),
                             PXP_VIEWS * map->rows);
    }
}

/* The views that the finishing stages work on. */
typedef struct view_span {
    int first, count;
} view_span;

static const view_span BOTH_VIEWS = {0, PXP_VIEWS};

/* Adds a stage that reads the current planes and writes `to`, which then takes their place. */
static void add_finish_stage(planner *self, const pxp_kernel *kernel, pxp_finish_args args,
                             pxp_plane_map to, view_span views) {
    args.features = self->search.features;
    args.from = self->search.map;
    args.to = to;
    args.cost = self->search.cost;
    args.range = self->search.range;
    args.masks = self->masks;
    args.first_view = views.first;
    pxp_plan_add(self->plan, kernel, &args, to.stride / PXP_LANES, views.count * to.rows);
    self->search.map = to;
}

static void plan_fits(planner *self, int level, int count) {
    pxp_plan_section(self->plan, "fit", level);
    for (int pass = 0; pass < count; pass++)
        add_finish_stage(
            self, &pxp_fit_planes_kernel,
            (pxp_finish_args){.spacing = (1 + pass * 2) * (self->search.map.shift ? 1 : 2)},
            next_map(self, level, self->search.map.shift), BOTH_VIEWS);
}

static void plan_level(planner *self, int level) {
    plan_features(self, level);
    plan_start(self, level);
    pxp_plan_section(self->plan, "search", level);
    self->search.reach = level == self->coarsest ? 2.0f : level ? 1.0f : 0.5f;
    plan_iterations(self, level ? self->method->coarse_iterations + (level == self->coarsest) * 1
                                : self->method->iterations);
    plan_fits(self, level, level ? 0 : self->method->plane_fits);
}

static void plan_pixels(planner *self) {
    if (self->search.map.shift) {
        pxp_plan_section(self->plan, "choose", 0);
        add_finish_stage(self, &pxp_choose_planes_kernel, (pxp_finish_args){0},
                         next_map(self, 0, 0), BOTH_VIEWS);
    }
    pxp_plan_section(self->plan, "pixels", 0);
    pxp_cost keep = self->search.cost;
    self->search.cost.columns = 8;
    self->search.cost.rows = 7;
    self->search.cost.column_step = 1;
    self->search.cost.row_step = 1;
    self->search.reach = 0.5f;
    plan_iterations(self, self->method->pixel_iterations);
    self->search.cost = keep;
}

static void plan_finish(planner *self, view_span views) {
    const pxp_patchmatch_options *method = self->method;
    pxp_plan_section(self->plan, "check", 0);
    add_finish_stage(self, &pxp_check_views_kernel, (pxp_finish_args){.enabled = method->check},
                     self->search.map, views);
    for (int pass = method->medians; pass >= 0; pass--) {
        if (method->check && method->fill && pass == method->medians) {
            pxp_plan_section(self->plan, "fill", 0);
            add_finish_stage(self, &pxp_fill_background_kernel, (pxp_finish_args){0},
                             self->search.map, views);
        }
        if (!pass)
            break;
        pxp_plan_section(self->plan, "median", 0);
        add_finish_stage(self, &pxp_median_planes_kernel,
                         (pxp_finish_args){.spacing = pass == 1   ? 2
                                                      : pass == 2 ? 8
                                                      : pass == 3 ? 14
                                                                  : 20,
                                           .last = pass == 1},
                         next_map(self, 0, 0), views);
    }
}

static pxp_target target_of(const pxp_image *image) {
    return (pxp_target){image->data, image->channel_stride, image->pixel_stride, image->row_stride,
                        image->image_stride};
}

static bool is_wanted(const pxp_stereo_result *result) {
    return result->disparity.data || result->valid.data || result->confidence.data ||
           result->slopes.data || result->normals.data;
}

static void plan_results(planner *self, int view, const pxp_stereo_result *result) {
    const pxp_results_args args = {.map = self->search.map,
                                   .disparity = target_of(&result->disparity),
                                   .valid = target_of(&result->valid),
                                   .confidence = target_of(&result->confidence),
                                   .slopes = target_of(&result->slopes),
                                   .normals = target_of(&result->normals),
                                   .view = view,
                                   .dense = self->options->dense};
    pxp_plan_section(self->plan, "output", 0);
    pxp_plan_add(self->plan, &pxp_write_stereo_results_kernel, &args, args.map.stride / PXP_LANES,
                 args.map.rows);
}

void pxp_plan_stereo(pxp_plan *plan, const pxp_stereo_options *options, const pxp_image pair[2],
                     const pxp_stereo_result results[2]) {
    const pxp_patchmatch_options *method = &options->patchmatch;
    planner self = {.plan = plan,
                    .options = options,
                    .method = method,
                    .width = pair->width,
                    .height = pair->height,
                    .coarsest = choose_coarsest(method, pair->width, pair->height),
                    .search = {.cost = describe_cost(method),
                               .seed = (uint32_t)method->seed,
                               .refinements = method->refinements,
                               .view_propagation = method->view_propagation,
                               .open_range = options->max_disparity == PXP_AUTO_DISPARITY}};
    reserve_memory(&self);
    self.source = pxp_plan_pyramid(plan, &self.pyramid, pair, PXP_VIEWS, options->value_range);
    for (int level = self.coarsest; level >= 0; level--)
        plan_level(&self, level);
    plan_pixels(&self);
    const bool left = is_wanted(&results[0]), right = is_wanted(&results[1]);
    const view_span views = {.first = !left, .count = left + right};
    plan_finish(&self, views);
    for (int view = views.first; view < views.first + views.count; view++)
        plan_results(&self, view, &results[view]);
}
