/* The estimator's results for one pair, and the images that are written of them. */
#ifndef CLI_FLOW_MAPS_H
#define CLI_FLOW_MAPS_H

#include "flow/request.h"

/* Zeroed, it is empty. */
typedef struct cli_maps {
    pxp_image images[CLI_SIDES][CLI_PRODUCTS];
    pxp_image match;
} cli_maps;

/* Makes room, unless there is some, for what the request needs of frames like `frame`. */
pxp_status cli_maps_prepare(cli_maps *maps, const cli_request *request, const pxp_image *frame,
                            pxp_flow_results *results, pxp_error *error);

/* Draws the pictures that are wanted. A `max_length` of 0 takes the longest vector of both sides.
 */
pxp_status cli_maps_draw(cli_maps *maps, const cli_request *request, float max_length,
                         pxp_error *error);

/* Readies a product for a file of this name: in a PNG, confidence and occlusion run to 255. That
 * happens in place, so call it once. */
pxp_image cli_maps_for_file(const cli_maps *maps, int side, int product, const char *path);

void cli_maps_free(cli_maps *maps);

#endif
