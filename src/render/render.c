/* The pictures of a scene and their truth. A pixel's ray finds a point in a body's own axes; where
 * another view projects that point is the pixel's flow or disparity, and if that view's ray meets
 * something nearer, the pixel is occluded. */
#include "io/raster.h"
#include "render/trace.h"

#include <string.h>

/* Two depths of one point differ by rounding, most where a ray grazes a ball. */
static const double SAME_DEPTH = 1e-6;

typedef struct sighting {
    double x, y; /* NaN if the point is behind the camera */
    bool occluded;
} sighting;

static sighting find_in(const view *camera, hit surface) {
    const sighting unseen = {NAN, NAN, true};
    if (surface.body < 0)
        return unseen;
    const vec3 point = rigid_apply(&camera->to_camera[surface.body], surface.point);
    if (point.z <= 0)
        return unseen;
    const double x = camera->focal_length * point.x / point.z;
    const double y = camera->focal_length * point.y / point.z;
    sighting seen = {x + camera->centre_x, y + camera->centre_y, true};
    if (fabs(x) <= camera->width / 2.0 && fabs(y) <= camera->height / 2.0)
        seen.occluded = pxp_view_trace(camera, seen.x, seen.y).depth < point.z * (1 - SAME_DEPTH);
    return seen;
}

static void set_mask(const pxp_image *mask, int x, int y, bool holds) {
    *(uint8_t *)pxp_raster_at(mask, x, y) = holds ? UINT8_MAX : 0;
}

static void set_map(const pxp_image *map, int x, int y, double value) {
    *(float *)pxp_raster_at(map, x, y) = isfinite(value) ? (float)value : NAN;
}

typedef struct views {
    view first, second, right;
} views;

static void record_truth(const views *cameras, int x, int y, const pxp_rendering *truth) {
    const hit surface = pxp_view_trace(&cameras->first, x, y);
    const body *bodies = cameras->first.scene->bodies;
    set_map(&truth->depth, x, y, surface.depth);
    set_mask(&truth->moving, x, y,
             surface.body >= 0 && vec3_length(bodies[surface.body].velocity) > 0);

    const sighting later = find_in(&cameras->second, surface);
    *(pxp_vector *)pxp_raster_at(&truth->flow, x, y) =
        (pxp_vector){(float)(later.x - x), (float)(later.y - y)};
    set_mask(&truth->occluded, x, y, later.occluded);
    if (!truth->right.data)
        return;
    const sighting beside = find_in(&cameras->right, surface);
    set_map(&truth->disparity, x, y, x - beside.x);
    set_mask(&truth->occluded_right, x, y, beside.occluded);
}

static void record_camera(const pxp_render_options *options, const view *camera,
                          pxp_rendering *rendering) {
    const double intrinsics[] = {camera->focal_length, camera->focal_length, camera->centre_x,
                                 camera->centre_y};
    const rigid step = pxp_camera_pose(options, 1);
    memcpy(rendering->intrinsics, intrinsics, sizeof intrinsics);
    memcpy(rendering->rotation, step.rows, sizeof rendering->rotation);
    memcpy(rendering->translation, options->translation, sizeof rendering->translation);
}

static bool is_count(int count, int most) {
    return count >= 0 && count <= most;
}

static pxp_status check_options(const pxp_render_options *options, pxp_error *error) {
    const double normal_length = vec3_length(vec3_from(options->plane_normal));
    if ((unsigned)options->layout > PXP_RENDER_PLANE)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "unknown layout %d", (int)options->layout);
    if (!is_count(options->still_objects, PXP_RENDER_MAX_OBJECTS) ||
        !is_count(options->moving_objects, PXP_RENDER_MAX_OBJECTS))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "a scene has 0 to %d objects of each kind",
                        PXP_RENDER_MAX_OBJECTS);
    if (!is_count(options->frame, PXP_RENDER_MAX_FRAME))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "frame must be from 0 to %d, not %d",
                        PXP_RENDER_MAX_FRAME, options->frame);
    if (!isfinite(options->focal_length + options->baseline + options->object_speed +
                  options->plane_depth + normal_length + vec3_length(vec3_from(options->rotation)) +
                  vec3_length(vec3_from(options->translation))))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "a scene's lengths and angles must be finite");
    if (options->focal_length <= 0)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "focal_length must be above 0");
    if (options->layout == PXP_RENDER_PLANE && (options->plane_depth <= 0 || normal_length == 0))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "a plane needs a normal and a depth above 0");
    return PXP_OK;
}

static const struct {
    size_t offset;
    pxp_type type;
    pxp_format format;
    bool is_stereo;
} IMAGES[] = {{offsetof(pxp_rendering, first), PXP_UINT8, PXP_RGB, false},
              {offsetof(pxp_rendering, second), PXP_UINT8, PXP_RGB, false},
              {offsetof(pxp_rendering, flow), PXP_FLOAT32, PXP_XY, false},
              {offsetof(pxp_rendering, depth), PXP_FLOAT32, PXP_GRAY, false},
              {offsetof(pxp_rendering, occluded), PXP_UINT8, PXP_GRAY, false},
              {offsetof(pxp_rendering, moving), PXP_UINT8, PXP_GRAY, false},
              {offsetof(pxp_rendering, right), PXP_UINT8, PXP_RGB, true},
              {offsetof(pxp_rendering, disparity), PXP_FLOAT32, PXP_GRAY, true},
              {offsetof(pxp_rendering, occluded_right), PXP_UINT8, PXP_GRAY, true}};

enum {
    IMAGE_COUNT = sizeof IMAGES / sizeof *IMAGES
};

static pxp_image *image_of(pxp_rendering *rendering, int index) {
    return (pxp_image *)((char *)rendering + IMAGES[index].offset);
}

static pxp_status create_images(const pxp_render_options *options, pxp_rendering *rendering,
                                pxp_error *error) {
    pxp_status status = PXP_OK;
    for (int i = 0; i < IMAGE_COUNT && status == PXP_OK; i++)
        if (!IMAGES[i].is_stereo || options->baseline != 0)
            status = pxp_raster_create(IMAGES[i].type, IMAGES[i].format, options->width,
                                       options->height, image_of(rendering, i), error);
    if (status != PXP_OK)
        pxp_rendering_free(rendering);
    return status;
}

pxp_status pxp_render(const pxp_render_options *options, pxp_rendering *rendering,
                      pxp_error *error) {
    if (!options || !rendering)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the options or the rendering is NULL");
    *rendering = (pxp_rendering){0};
    PXP_TRY(check_options(options, error));
    PXP_TRY(create_images(options, rendering, error));

    world scene;
    views cameras;
    pxp_world_build(options, &scene);
    pxp_view_set_up(&cameras.first, &scene, options, options->frame, 0);
    pxp_view_set_up(&cameras.second, &scene, options, options->frame + 1, 0);
    pxp_view_set_up(&cameras.right, &scene, options, options->frame, options->baseline);

    pxp_view_paint(&cameras.first, rendering->first.data);
    pxp_view_paint(&cameras.second, rendering->second.data);
    if (rendering->right.data)
        pxp_view_paint(&cameras.right, rendering->right.data);
    for (int y = 0; y < options->height; y++)
        for (int x = 0; x < options->width; x++)
            record_truth(&cameras, x, y, rendering);
    record_camera(options, &cameras.first, rendering);
    return PXP_OK;
}

void pxp_rendering_free(pxp_rendering *rendering) {
    for (int i = 0; rendering && i < IMAGE_COUNT; i++)
        pxp_image_free(image_of(rendering, i));
}
