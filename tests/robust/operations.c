/* The images that each operation takes, and the call that takes them in the same order. */
#include "robust/calls.h"

#include <math.h>
#include <string.h>

#define VIEW(index) (&made->images[index].view)
#define KIND(...) ((sample_kind){.type = __VA_ARGS__})
#define KIND_OF(sample_type, sample_format) KIND(sample_type, .format = (sample_format))

static const sample_kind MASK_KIND = {.type = PXP_UINT8}, MAP = {.type = PXP_FLOAT32},
                         VECTORS = {.type = PXP_FLOAT32, .format = PXP_XY},
                         TRIPLES = {.type = PXP_FLOAT32, .format = PXP_RGB};

static int draw(call *made, int count) {
    return random_below(&made->random, count);
}

static pxp_format draw_colours(call *made) {
    return (pxp_format)draw(made, PXP_BGRA + 1);
}

static pxp_type draw_precision(call *made) {
    return draw(made, 3) ? PXP_FLOAT32 : PXP_FLOAT64;
}

static void add_frames(call *made, pxp_type type, int extra_images) {
    const pxp_format format = draw_colours(made);
    call_add_input(made, KIND(type, .format = format, .extra_images = extra_images), 0,
                   type == PXP_UINT16 ? 4095 : 255);
}

static void add_pair(call *made) {
    const pxp_type type = (pxp_type)draw(made, PXP_FLOAT32 + 1);
    add_frames(made, type, 0);
    add_frames(made, type, 0);
}

/* Flow and stereo */

static void prepare_flow(call *made) {
    const int grid = made->kit->flow_options.grid, hint_grid = made->kit->flow_options.hint_grid;
    add_pair(made);
    call_add_input(made, KIND(PXP_FLOAT32, .format = PXP_XY, .grid = hint_grid ? hint_grid : grid),
                   -6, 2);
    call_add_result(made, KIND(PXP_FLOAT32, .format = PXP_XY, .grid = grid), FINITE);
    call_add_result(made, KIND(PXP_FLOAT32, .grid = grid), ZERO_TO_ONE);
    call_add_result(made, KIND(PXP_FLOAT32, .format = PXP_XY, .grid = grid), FINITE);
    call_add_result(made, KIND(PXP_UINT8, .grid = grid), ZERO_TO_ONE);
    call_add_result(made, KIND(PXP_FLOAT32, .columns = 1, .rows = 1), ZERO_TO_ONE);
}

static pxp_status run_flow(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_flow_results results = {.forward = {.flow = VIEW(3), .confidence = VIEW(4)},
                                      .backward = {.flow = VIEW(5), .occlusion = VIEW(6)},
                                      .match = VIEW(7)};
    const pxp_image *hint = made->recipe.seed % 3 ? VIEW(2) : NULL;
    return pxp_flow_compute_maps(kit->flow, VIEW(0), VIEW(1), hint, &results, error);
}

static void prepare_sequence(call *made) {
    const pxp_flow_options *options = &made->kit->flow_options;
    add_frames(made, (pxp_type)draw(made, PXP_FLOAT32 + 1), options->step);
    call_add_result(made, KIND(PXP_FLOAT32, .format = PXP_XY, .grid = options->grid), FINITE);
}

static pxp_status run_sequence(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_flow_sequence sequence = {.frames = VIEW(0), .results.forward.flow = VIEW(1)};
    return pxp_flow_sequences(kit->flow, &sequence, 1, error);
}

static void prepare_stereo(call *made) {
    const promise filled = made->kit->stereo_options.dense ? FINITE : ANY_VALUE;
    add_pair(made);
    call_add_result(made, MAP, filled);
    call_add_result(made, MASK_KIND, MASK);
    call_add_result(made, MAP, ZERO_TO_ONE);
    call_add_result(made, VECTORS, filled);
    call_add_result(made, TRIPLES, filled);
    call_add_result(made, MAP, filled);
}

static pxp_status run_stereo(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_stereo_result left = {*VIEW(2), *VIEW(3), *VIEW(4), *VIEW(5), *VIEW(6)};
    const pxp_stereo_result right = {.disparity = *VIEW(7)};
    return pxp_stereo_compute(kit->stereo, VIEW(0), VIEW(1), &left, &right, error);
}

/* Warping */

static sample_kind add_image_and_flow(call *made, pxp_type type) {
    const sample_kind kind = KIND_OF(type, PXP_CHANNELS(1 + draw(made, 5)));
    call_add_input(made, kind, 0, 255);
    call_add_input(made, KIND_OF(type == PXP_FLOAT64 ? type : PXP_FLOAT32, PXP_XY), -9, 12);
    return kind;
}

static void prepare_warp(call *made) {
    const pxp_type type = (pxp_type)draw(made, PXP_FLOAT64 + 1);
    call_add_result(made, add_image_and_flow(made, type), ANY_VALUE);
    call_add_result(made, MASK_KIND, MASK);
    made->must_refuse = type < PXP_FLOAT32 && made->kit->warp_options.border_value != 0;
}

static pxp_status run_warp(const call *made, const toolkit *kit, pxp_error *error) {
    return pxp_warp(kit->geometry, VIEW(0), VIEW(1), &kit->warp_options, VIEW(2), VIEW(3), error);
}

static void prepare_warp_backward(call *made) {
    const sample_kind kind = add_image_and_flow(made, draw_precision(made));
    call_add_input(made, kind, -1, 1);
    call_add_result(made, kind, ANY_VALUE);
    call_add_result(made, KIND_OF(kind.type, PXP_XY), ANY_VALUE);
}

static pxp_status run_warp_backward(const call *made, const toolkit *kit, pxp_error *error) {
    return pxp_warp_backward(kit->geometry, VIEW(0), VIEW(1), &kit->warp_options, VIEW(2), VIEW(3),
                             VIEW(4), error);
}

/* Cameras */

static const double ROTATION[9] = {0.99995, 0, 0.01, 0, 1, 0, -0.01, 0, 0.99995};
static const double TRANSLATION[3] = {-0.3, 0.01, 0.02};

static pxp_cameras moving_camera(void) {
    static const double INTRINSICS[4] = {50, 52, 20.5, 11};
    return pxp_cameras_of(INTRINSICS, ROTATION, TRANSLATION);
}

static void prepare_depth_to_flow(call *made) {
    const pxp_type type = draw_precision(made);
    call_add_input(made, KIND(type), -2, 9);
    call_add_result(made, KIND_OF(type, PXP_XY), FINITE);
    call_add_result(made, MASK_KIND, MASK);
}

static pxp_status run_depth_to_flow(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_cameras cameras = moving_camera();
    return pxp_depth_to_flow(kit->geometry, VIEW(0), &cameras, &kit->camera_options, VIEW(1),
                             VIEW(2), error);
}

static void prepare_flow_to_depth(call *made) {
    const pxp_type type = draw_precision(made);
    call_add_input(made, KIND_OF(type, PXP_XY), -9, 4);
    call_add_result(made, KIND(type), FINITE);
    call_add_result(made, MASK_KIND, MASK);
}

static pxp_status run_flow_to_depth(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_cameras cameras = moving_camera();
    return pxp_flow_to_depth(kit->geometry, VIEW(0), &cameras, &kit->camera_options, VIEW(1),
                             VIEW(2), error);
}

static void prepare_depth_backward(call *made) {
    const pxp_type type = draw_precision(made);
    call_add_input(made, KIND(type), -2, 9);
    call_add_input(made, KIND_OF(type, PXP_XY), -1, 1);
    call_add_result(made, KIND(type), ANY_VALUE);
    call_add_result(made, KIND(type, .columns = 4, .rows = 1), ANY_VALUE);
    call_add_result(made, KIND(type, .columns = 3, .rows = 1), ANY_VALUE);
}

static pxp_status run_depth_backward(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_cameras cameras = moving_camera();
    const pxp_cameras gradients = {.intrinsics = *VIEW(3), .translation = *VIEW(4)};
    return pxp_depth_to_flow_backward(kit->geometry, VIEW(0), &cameras, &kit->camera_options,
                                      VIEW(1), VIEW(2), &gradients, error);
}

/* This one call also fits the pose, finds what moves, and gives scene flow. */
static void prepare_scene(call *made) {
    add_pair(made);
    call_add_input(made, MAP, -1, 9);
    call_add_input(made, MAP, -1, 9);
    call_add_result(made, VECTORS, FINITE);
    call_add_result(made, VECTORS, ANY_VALUE);
    call_add_result(made, KIND(draw_precision(made), .columns = 3, .rows = 3), ANY_VALUE);
    call_add_result(made, KIND(draw_precision(made), .columns = 3, .rows = 1), ANY_VALUE);
    call_add_result(made, KIND(PXP_FLOAT32, .columns = 1, .rows = 1), ZERO_TO_ONE);
    call_add_result(made, VECTORS, ANY_VALUE);
    call_add_result(made, MASK_KIND, MASK);
    call_add_result(made, TRIPLES, ANY_VALUE);
    made->must_refuse =
        made->kit->flow_options.grid != 1 && made->recipe.width * made->recipe.height > 1;
}

static pxp_status run_scene(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_cameras cameras = moving_camera();
    const pxp_scene scene = {*VIEW(0), *VIEW(1), *VIEW(2), *VIEW(3)};
    const pxp_scene_results results = {*VIEW(4), *VIEW(5),  {*VIEW(6), *VIEW(7), *VIEW(8)},
                                       *VIEW(9), *VIEW(10), *VIEW(11)};
    return pxp_scene_compute(kit->geometry, kit->flow, &scene, NULL, &cameras, &kit->scene_options,
                             &results, error);
}

/* Stereo rigs */

static void prepare_rectification(call *made) {
    made->recipe.count = 1;
    made->recipe.width += 8; /* two turned cameras have no common view of a few pixels */
    made->recipe.height += 8;
    call_add_result(made, VECTORS, FINITE);
}

static pxp_status run_rectification(const call *made, const toolkit *kit, pxp_error *error) {
    const double width = VIEW(0)->width, height = VIEW(0)->height;
    const pxp_raw_camera camera = {.matrix = {width, 0, width / 2, 0, height, height / 2, 0, 0, 1},
                                   .distortion = {-0.1, 0.02, 0.001}};
    pxp_calibration calibration;
    const pxp_status status = pxp_calibration_from_pose((pxp_raw_camera[]){camera, camera},
                                                        ROTATION, TRANSLATION, &calibration, error);
    if (status != PXP_OK)
        return status;
    return pxp_rectification_map(kit->geometry, &calibration, PXP_RIGHT, VIEW(0), error);
}

static void prepare_disparity_to_depth(call *made) {
    call_add_input(made, MAP, -9, 30);
    call_add_result(made, MAP, ANY_VALUE);
}

static pxp_status run_disparity_to_depth(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_calibration calibration = pxp_calibration_of(90, 0.2);
    return pxp_disparity_to_depth(kit->geometry, VIEW(0), NULL, &calibration, VIEW(1), error);
}

static void prepare_points(call *made) {
    call_add_input(made, MAP, -9, 30);
    call_add_input(made, MASK_KIND, 0, 1);
    call_add_input(made, VECTORS, -1, 1);
    call_add_result(made, TRIPLES, ANY_VALUE);
    call_add_result(made, TRIPLES, ANY_VALUE);
}

static pxp_status run_points(const call *made, const toolkit *kit, pxp_error *error) {
    const pxp_calibration calibration = pxp_calibration_of(90, 0.2);
    const pxp_image *slopes = made->recipe.seed % 2 ? VIEW(2) : NULL;
    return pxp_disparity_to_points(kit->geometry, VIEW(0), VIEW(1), slopes, &calibration, VIEW(3),
                                   VIEW(4), error);
}

/* JPEG */

static pxp_range float_range(const toolkit *kit) {
    const pxp_range range = kit->jpeg_options.value_range;
    return range.low == range.high ? (pxp_range){0, 1} : range;
}

/* Wild floats become one NaN in the last colour sample, which must be refused. */
static void add_jpeg_entry(call *made, sample_kind kind) {
    const bool is_float = kind.type == PXP_FLOAT32, wild = made->recipe.wild;
    const pxp_range range = is_float ? float_range(made->kit) : (pxp_range){0, 255};
    made->recipe.wild = false;
    const pxp_image *input = call_add_input(made, kind, range.low, range.high);
    made->recipe.wild = wild;
    made->must_refuse = is_float && wild;
    if (made->must_refuse)
        set_sample(input, input->count - 1, input->width - 1, input->height - 1, 0, NAN);
    call_add_result(made, kind, FINITE);
}

static sample_kind draw_jpeg_kind(call *made) {
    const pxp_type type = draw(made, 2) ? PXP_UINT8 : PXP_FLOAT32;
    return KIND_OF(type, draw_colours(made));
}

static void prepare_jpeg(call *made) {
    add_jpeg_entry(made, draw_jpeg_kind(made));
}

static pxp_status run_jpeg(const call *made, const toolkit *kit, pxp_error *error) {
    return pxp_jpeg_distort(kit->jpeg, &kit->jpeg_options, NULL, VIEW(0), VIEW(1), error);
}

static pxp_status run_chroma(const call *made, const toolkit *kit, pxp_error *error) {
    return pxp_chroma_subsample(kit->jpeg, &kit->jpeg_options, VIEW(0), VIEW(1), error);
}

static void prepare_jpeg_list(call *made) {
    sample_kind kind = draw_jpeg_kind(made);
    for (kind.grid = 1; kind.grid <= 2; kind.grid++)
        add_jpeg_entry(made, kind);
}

static pxp_status run_jpeg_list(const call *made, const toolkit *kit, pxp_error *error) {
    const int32_t values[] = {1, 100};
    const pxp_qualities qualities = {.values = values, .count = 2};
    const pxp_image inputs[] = {*VIEW(0), *VIEW(2)}, outputs[] = {*VIEW(1), *VIEW(3)};
    return pxp_jpeg_distort_list(kit->jpeg, &kit->jpeg_options, &qualities, inputs, outputs, 2,
                                 error);
}

#define OPERATION(name) \
    { #name, prepare_##name, run_##name }

const operation OPERATIONS[OPERATION_COUNT] = {
    OPERATION(flow),          OPERATION(sequence),           OPERATION(stereo),
    OPERATION(warp),          OPERATION(warp_backward),      OPERATION(depth_to_flow),
    OPERATION(flow_to_depth), OPERATION(depth_backward),     OPERATION(scene),
    OPERATION(rectification), OPERATION(disparity_to_depth), OPERATION(points),
    OPERATION(jpeg),          OPERATION(jpeg_list),          {"chroma", prepare_jpeg, run_chroma}};

const operation *operation_named(const char *name) {
    for (int i = 0; i < OPERATION_COUNT; i++)
        if (strcmp(OPERATIONS[i].name, name) == 0)
            return &OPERATIONS[i];
    return NULL;
}
