/* The table of the settings of stereo matching. */
#include "stereo/options.h"

#include "runtime/error.h"
#include "runtime/setting_rows.h"
#include "runtime/settings.h"

#define FIELD(name) offsetof(pxp_stereo_options, name)
#define METHOD_FIELD(name) FIELD(patchmatch.name)

static const char *const STARTS[] = {"scan", "random", NULL};
static const char *const ORDERS[] = {"red-black", "rows", NULL};

static const pxp_setting SETTINGS[] = {
    {"min_disparity", "the least disparity to search", PXP_SETTING_INT, FIELD(min_disparity),
     -PXP_SETTING_UNBOUNDED, PXP_SETTING_UNBOUNDED, NULL},
    {"max_disparity", "the greatest disparity to search", PXP_SETTING_INT_OR_AUTO,
     FIELD(max_disparity), -PXP_SETTING_UNBOUNDED, PXP_AUTO_DISPARITY, NULL},
    {"value_range", "the values of black and white", PXP_SETTING_RANGE, FIELD(value_range), 0, 0,
     NULL},
    {"dense", "give filled pixels a value, and not NaN", PXP_SETTING_SWITCH, FIELD(dense), 0, 1,
     NULL},
    INT(levels, 0, 10, "levels of the pyramid; 0 follows the size"),
    INT(tile_size, 1, 8, "1, 2, 4 or 8 pixels a side share a plane, at the full size"),
    INT(coarse_tile_size, 1, 8, "the same at each other level"),
    CHOICE(start, STARTS, "start from the best whole disparity, or from random planes"),
    INT(scans, 0, 8, "searches of 32 disparities where a tile matches badly, for thin things"),
    INT(seed, 0, 1 << 24, "of the random numbers"),
    SWITCH(align_rows, "find and undo a vertical offset of up to 2 px between the views"),
    INT(window_width, 3, 64, "of the support window at the full size, in pixels"),
    INT(window_height, 3, 64, "of the support window at the full size, in pixels"),
    INT(column_step, 1, 2, "pixels between the window's samples, across"),
    INT(row_step, 1, 4, "pixels between the window's samples, down"),
    FLOAT(color_scale, 5, 1000, "the colour distance at which a sample's support falls to 1/e"),
    FLOAT(least_support, 0, 1, "the support of a sample of quite another colour"),
    SWITCH(perceptual, "compress strong gradients and bright colours, and stress hue"),
    FLOAT(census_weight, 0, 1, "the census distance's share of the cost"),
    FLOAT(gradient_weight, 0, 1, "the gradient distance's share of the cost"),
    FLOAT(color_weight, 0, 1, "the colour distance's share of the cost"),
    INT(census_limit, 1, 16, "census distances stop at this many bits"),
    FLOAT(gradient_limit, 0.25, 16, "gradient distances stop at this many levels a pixel"),
    INT(color_limit, 1, 64, "colour distances stop at this many levels"),
    FLOAT(smoothness, 0, 1, "the cost of parting from a neighbour's plane"),
    CHOICE(plane_order, ORDERS, "update planes as a checkerboard, or in sweeps along the rows"),
    INT(iterations, 0, 32, "at the full size"),
    INT(coarse_iterations, 0, 32, "at each other level"),
    INT(pixel_iterations, 0, 32, "in which pixels trade planes, after those with tiles"),
    INT(refinements, 0, 4, "rounds of four changes to a plane, in each iteration"),
    SWITCH(view_propagation, "try the other view's plane"),
    INT(plane_fits, 0, 4, "passes that fit each plane to those around it"),
    SWITCH(check, "reject pixels on which the views disagree, or that match badly"),
    SWITCH(fill, "give rejected pixels the background's plane"),
    INT(medians, 0, 4, "passes of the weighted median"),
    INT(median_side, 3, 5, "3 or 5 votes a side"),
    {0}};

const pxp_setting *pxp_stereo_settings(void) {
    return SETTINGS;
}

static pxp_status check_tile_size(const char *name, int size, pxp_error *error) {
    if (size & (size - 1))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be 1, 2, 4 or 8, not %d", name, size);
    return PXP_OK;
}

pxp_status pxp_stereo_check_options(const pxp_stereo_options *options, pxp_error *error) {
    PXP_TRY(pxp_settings_check(SETTINGS, options, error));
    const pxp_patchmatch_options *method = &options->patchmatch;
    if (options->min_disparity > options->max_disparity)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "min_disparity (%d) must not exceed max_disparity (%d)",
                        options->min_disparity, options->max_disparity);
    PXP_TRY(check_tile_size("tile_size", method->tile_size, error));
    PXP_TRY(check_tile_size("coarse_tile_size", method->coarse_tile_size, error));
    if (method->median_side % 2 == 0)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "median_side must be 3 or 5");
    if (method->census_weight + method->gradient_weight + method->color_weight < 1e-6f)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "census_weight, gradient_weight and color_weight must not all be zero");
    return PXP_OK;
}
