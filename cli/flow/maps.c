#include "flow/maps.h"

#include "common/paths.h"

#include <math.h>
#include <stdint.h>

static pxp_status make_room(pxp_image *image, pxp_image shape, const pxp_image **result,
                            pxp_error *error) {
    *result = image;
    if (image->data)
        return PXP_OK;
    *image = shape;
    return pxp_image_allocate(NULL, image, error);
}

pxp_status cli_maps_prepare(cli_maps *maps, const cli_request *request, const pxp_image *frame,
                            pxp_flow_results *results, pxp_error *error) {
    const int width = pxp_grid_side(frame->width, request->options.grid);
    const int height = pxp_grid_side(frame->height, request->options.grid);
    *results = (pxp_flow_results){0};
    for (int side = 0; side < CLI_SIDES; side++) {
        pxp_flow_maps *into = side == CLI_FORWARD ? &results->forward : &results->backward;
        const pxp_image **places[] = {&into->flow, &into->confidence, &into->occlusion};
        for (int map = 0; map < CLI_COUNT(places); map++) {
            const pxp_image shape =
                pxp_image_interleaved(NULL, map == CLI_OCCLUSION ? PXP_UINT8 : PXP_FLOAT32,
                                      map == CLI_FLOW ? PXP_XY : PXP_GRAY, width, height);
            if (cli_wants(request, side, map) ||
                (map == CLI_FLOW && cli_wants(request, side, CLI_PICTURE)))
                CLI_TRY(make_room(&maps->images[side][map], shape, places[map], error));
        }
    }
    if (!request->folder)
        return PXP_OK;
    return make_room(&maps->match, pxp_image_interleaved(NULL, PXP_FLOAT32, PXP_GRAY, 1, 1),
                     &results->match, error);
}

pxp_status cli_maps_draw(cli_maps *maps, const cli_request *request, float max_length,
                         pxp_error *error) {
    float scale = max_length;
    for (int side = 0; side < CLI_SIDES && max_length == 0; side++) {
        pxp_range lengths = {0};
        if (cli_wants(request, side, CLI_PICTURE))
            CLI_TRY(pxp_known_range(&maps->images[side][CLI_FLOW], &lengths, error));
        scale = fmaxf(scale, lengths.high);
    }
    for (int side = 0; side < CLI_SIDES; side++) {
        pxp_image *images = maps->images[side];
        pxp_image_free(&images[CLI_PICTURE]);
        if (cli_wants(request, side, CLI_PICTURE))
            CLI_TRY(pxp_flow_picture(&images[CLI_FLOW], scale, &images[CLI_PICTURE], error));
    }
    return PXP_OK;
}

pxp_image cli_maps_for_file(const cli_maps *maps, int side, int product, const char *path) {
    const pxp_image map = maps->images[side][product];
    if (map.format != PXP_GRAY || !cli_has_extension(path, ".png"))
        return map;
    uint8_t *bytes = map.data;
    const float *values = map.data;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)map.width * map.height; i++)
        bytes[i] =
            map.type == PXP_UINT8 ? bytes[i] * UINT8_MAX : (uint8_t)lrintf(values[i] * UINT8_MAX);
    return pxp_image_interleaved(bytes, PXP_UINT8, PXP_GRAY, map.width, map.height);
}

void cli_maps_free(cli_maps *maps) {
    for (int side = 0; side < CLI_SIDES; side++)
        for (int product = 0; product < CLI_PRODUCTS; product++)
            pxp_image_free(&maps->images[side][product]);
    pxp_image_free(&maps->match);
}
