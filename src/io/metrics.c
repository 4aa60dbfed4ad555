#include "pixelpair/io/metrics.h"

#include "io/raster.h"

#include <math.h>

/* KITTI's outliers are wrong by more than both of these. */
static const double OUTLIER_PIXELS = 3, OUTLIER_FRACTION = 0.05;

static double length(double x, double y) {
    return sqrt(x * x + y * y);
}

/* Not finite if either is unknown. */
static double distance(pxp_vector a, pxp_vector b) {
    return length((double)a.x - b.x, (double)a.y - b.y);
}

static pxp_status check_size(const char *name, const pxp_image *image, const pxp_image *truth,
                             pxp_error *error) {
    if (image->width == truth->width && image->height == truth->height)
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                    "the sizes differ: %s is %dx%d but the truth is %dx%d", name, image->width,
                    image->height, truth->width, truth->height);
}

static pxp_status check_pair(const pxp_image *estimate, const pxp_image *truth, pxp_error *error) {
    PXP_TRY(pxp_raster_check_field("the estimate", estimate, error));
    PXP_TRY(pxp_raster_check_field("the truth", truth, error));
    if (estimate->format != truth->format)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the estimate is %s but the truth is %s",
                        pxp_raster_describe(estimate), pxp_raster_describe(truth));
    return check_size("the estimate", estimate, truth, error);
}

static pxp_status check_mask(const pxp_image *mask, const pxp_image *truth, pxp_error *error) {
    PXP_TRY(pxp_raster_check("the mask", mask, error));
    if (mask->type != PXP_UINT8)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the mask is %s, and must be 8-bit",
                        pxp_raster_describe(mask));
    return check_size("the mask", mask, truth, error);
}

/* Adds to the sums that become the score. */
static void count_pixel(pxp_vector estimate, pxp_vector truth, pxp_score *sums) {
    const double true_length = length(truth.x, truth.y), measured = distance(estimate, truth);
    if (!isfinite(true_length))
        return;
    const bool missing = !isfinite(measured);
    const double error = missing ? INFINITY : measured;
    sums->pixels++;
    sums->missing += missing;
    sums->mean_error += missing ? 0 : error;
    sums->outliers += error > OUTLIER_PIXELS && error > OUTLIER_FRACTION * true_length;
    sums->bad_half += error > 0.5;
    sums->bad_1 += error > 1;
    sums->bad_2 += error > 2;
    sums->bad_4 += error > 4;
}

pxp_status pxp_evaluate(const pxp_image *estimate, const pxp_image *truth, const pxp_image *mask,
                        pxp_score *score, pxp_error *error) {
    if (!score)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the place for the score is NULL");
    PXP_TRY(check_pair(estimate, truth, error));
    if (mask)
        PXP_TRY(check_mask(mask, truth, error));
    pxp_score sums = {0};
    for (int y = 0; y < truth->height; y++)
        for (int x = 0; x < truth->width; x++)
            if (!mask || *(const uint8_t *)pxp_raster_at(mask, x, y) == UINT8_MAX)
                count_pixel(pxp_field_at(estimate, x, y), pxp_field_at(truth, x, y), &sums);
    if (sums.pixels == 0)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the truth has no known pixel%s",
                        mask ? " where the mask is 255" : "");
    const double percent = 100.0 / (double)sums.pixels;
    const double estimated = (double)(sums.pixels - sums.missing);
    *score = (pxp_score){.pixels = sums.pixels,
                         .missing = sums.missing,
                         .mean_error = estimated > 0 ? sums.mean_error / estimated : NAN,
                         .outliers = sums.outliers * percent,
                         .bad_half = sums.bad_half * percent,
                         .bad_1 = sums.bad_1 * percent,
                         .bad_2 = sums.bad_2 * percent,
                         .bad_4 = sums.bad_4 * percent};
    return PXP_OK;
}

pxp_status pxp_error_map(const pxp_image *estimate, const pxp_image *truth, pxp_image *map,
                         pxp_error *error) {
    PXP_TRY(check_pair(estimate, truth, error));
    PXP_TRY(pxp_raster_create(PXP_FLOAT32, PXP_GRAY, truth->width, truth->height, map, error));
    float *next = map->data;
    for (int y = 0; y < truth->height; y++)
        for (int x = 0; x < truth->width; x++) {
            const double apart = distance(pxp_field_at(estimate, x, y), pxp_field_at(truth, x, y));
            *next++ = isfinite(apart) ? (float)apart : NAN;
        }
    return PXP_OK;
}
