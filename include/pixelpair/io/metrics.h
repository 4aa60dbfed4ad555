/* Scoring flow or disparity against the truth. */
#ifndef PIXELPAIR_IO_METRICS_H
#define PIXELPAIR_IO_METRICS_H

#include "pixelpair/image.h"

#include <stdint.h>

/* A pixel's error is its distance from the truth. Percentages are of `pixels`, and count a missing
 * estimate as wrong. */
typedef struct pxp_score {
    int64_t pixels;    /* that have a known truth and lie in the mask */
    int64_t missing;   /* of those, how many have no estimate */
    double mean_error; /* EPE for flow, MAE for disparity; NaN if every estimate is missing */
    double outliers;   /* Fl or D1: % wrong by more than 3 px and 5% of the true length */
    double bad_half, bad_1, bad_2, bad_4; /* % wrong by more than 0.5, 1, 2 and 4 px */
} pxp_score;

/* Takes two flows or two maps. `mask` is NULL, or a uint8 image whose first channel is 255 at the
 * pixels to score. Fails if no pixel is left. */
PXP_API pxp_status pxp_evaluate(const pxp_image *estimate, const pxp_image *truth,
                                const pxp_image *mask, pxp_score *score, pxp_error *error);

/* Makes a new map of each pixel's error: NaN where the estimate or the truth is unknown. */
PXP_API pxp_status pxp_error_map(const pxp_image *estimate, const pxp_image *truth, pxp_image *map,
                                 pxp_error *error);

#endif
