/* All the steps of a scene in one call. Its images cross to the GPU and back once, and the steps
 * run on a geometry object of their own, where they check what is particular to each. */
#include "pixelpair/scene.h"

#include "geometry/call.h"
#include "runtime/error.h"

typedef struct scene_views {
    pxp_scene scene;
    pxp_image hint;
    pxp_scene_results results;
} scene_views;

static pxp_status add_images(pxp_call *call, const pxp_scene *scene, const pxp_image *hint,
                             const pxp_scene_results *results, scene_views *views,
                             pxp_error *error) {
    pxp_scene_results *written = &views->results;
    const struct {
        pxp_operand operand;
        bool optional;
    } images[] = {
        {{"the first frame", &scene->first, &views->scene.first, false}, false},
        {{"the second frame", &scene->second, &views->scene.second, false}, false},
        {{"the depth", &scene->depth, &views->scene.depth, false}, false},
        {{"the second depth", &scene->second_depth, &views->scene.second_depth, false},
         !pxp_is_given(&results->scene_flow)},
        {{"the hint", hint, &views->hint, false}, true},
        {{"the flow", &results->flow, &written->flow, true}, false},
        {{"the rigid flow", &results->rigid_flow, &written->rigid_flow, true}, false},
        {{"the rotation", &results->pose.rotation, &written->pose.rotation, true}, false},
        {{"the translation", &results->pose.translation, &written->pose.translation, true}, false},
        {{"the share of inliers", &results->pose.inliers, &written->pose.inliers, true}, true},
        {{"the residual flow", &results->residual, &written->residual, true}, true},
        {{"the mask", &results->moving, &written->moving, true}, true},
        {{"the scene flow", &results->scene_flow, &written->scene_flow, true}, true}};
    for (size_t i = 0; i < sizeof images / sizeof *images; i++) {
        const pxp_operand *operand = &images[i].operand;
        if (pxp_is_given(operand->image))
            PXP_TRY((operand->written ? pxp_call_write : pxp_call_read)(
                call, operand->name, operand->image, NULL, operand->view, error));
        else if (!images[i].optional)
            return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be given", operand->name);
    }
    return PXP_OK;
}

/* Geometry takes any two channels for flow, but an estimator does not. */
static pxp_image as_flow(pxp_image image) {
    if (image.format == PXP_CHANNELS(2))
        image.format = PXP_XY;
    return image;
}

static pxp_status run_steps(pxp_geometry *geometry, pxp_flow *estimator, const scene_views *views,
                            pxp_cameras cameras, const pxp_scene_options *options,
                            pxp_error *error) {
    const pxp_scene *scene = &views->scene;
    const pxp_scene_results *results = &views->results;
    const pxp_image *flow = &results->flow;
    const pxp_image hint = as_flow(views->hint), measured = as_flow(*flow);
    PXP_TRY(pxp_flow_compute(estimator, &scene->first, &scene->second,
                             pxp_is_given(&hint) ? &hint : NULL, &measured, error));
    PXP_TRY(pxp_fit_pose(geometry, flow, &scene->depth, NULL, &cameras, options, &results->pose,
                         error));
    cameras.rotation = results->pose.rotation;
    cameras.translation = results->pose.translation;
    PXP_TRY(pxp_depth_to_flow(geometry, &scene->depth, &cameras, NULL, &results->rigid_flow, NULL,
                              error));
    if (pxp_is_given(&results->residual) || pxp_is_given(&results->moving))
        PXP_TRY(pxp_find_moving(geometry, scene, flow, &results->rigid_flow, options,
                                &results->residual, &results->moving, error));
    if (!pxp_is_given(&results->scene_flow))
        return PXP_OK;
    return pxp_scene_flow(geometry, flow, &scene->depth, &scene->second_depth, &cameras, options,
                          &results->scene_flow, error);
}

pxp_status pxp_scene_compute(pxp_geometry *geometry, pxp_flow *estimator, const pxp_scene *scene,
                             const pxp_image *hint, const pxp_cameras *cameras,
                             const pxp_scene_options *options, const pxp_scene_results *results,
                             pxp_error *error) {
    pxp_call call;
    scene_views views = {0};
    PXP_TRY(pxp_call_begin(&call, geometry, error));
    if (!scene || !cameras || !results)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the scene, the cameras or the results are NULL");
    PXP_TRY(add_images(&call, scene, hint, results, &views, error));
    if (!geometry->steps)
        PXP_TRY(pxp_geometry_create(call.context, &geometry->steps, error));
    geometry->steps->fits_its_poses = true;
    PXP_TRY(pxp_call_reach(&call, error));
    PXP_TRY(run_steps(geometry->steps, estimator, &views, *cameras, options, error));
    return pxp_call_finish(&call, 0, error);
}
