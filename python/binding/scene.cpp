// The camera's motion, what moves by itself, and scene flow.
#include "binding.h"

// Each list holds the fields of a struct in order, with None for those left out.
static pxp_pose pose_of(const nb::list &images) {
    return {view_of(images[0]), view_of(images[1]), view_of(images[2])};
}

static pxp_scene scene_of(const nb::list &images) {
    return {view_of(images[0]), view_of(images[1]), view_of(images[2]), view_of(images[3])};
}

static void fit_pose(Geometry &geometry, const Image &flow, const Image &depth, nb::handle mask,
                     const nb::list &parameters, const Options &options, const nb::list &results) {
    const pxp_cameras cameras = cameras_of(parameters);
    const pxp_image usable = view_of(mask);
    const pxp_pose pose = pose_of(results);
    call_without_gil(pxp_fit_pose, geometry.pointer, &flow.view, &depth.view, &usable, &cameras,
                     options.as<pxp_scene_options>(), &pose);
}

static void find_moving(Geometry &geometry, const nb::list &inputs, const Image &flow,
                        const Image &rigid_flow, const Options &options, const Image &residual,
                        const Image &moving) {
    const pxp_scene scene = scene_of(inputs);
    call_without_gil(pxp_find_moving, geometry.pointer, &scene, &flow.view, &rigid_flow.view,
                     options.as<pxp_scene_options>(), &residual.view, &moving.view);
}

static void scene_flow(Geometry &geometry, const Image &flow, const Image &depth,
                       const Image &second_depth, const nb::list &parameters,
                       const Options &options, const Image &result) {
    const pxp_cameras cameras = cameras_of(parameters);
    call_without_gil(pxp_scene_flow, geometry.pointer, &flow.view, &depth.view, &second_depth.view,
                     &cameras, options.as<pxp_scene_options>(), &result.view);
}

// `maps` are the flow, the rigid flow, the residual, the mask and the scene flow.
static void compute_scene(Geometry &geometry, Flow &estimator, const nb::list &inputs,
                          nb::handle hint, const nb::list &parameters, const Options &options,
                          const nb::list &pose, const nb::list &maps) {
    const pxp_scene scene = scene_of(inputs);
    const pxp_image initial = view_of(hint);
    const pxp_cameras cameras = cameras_of(parameters);
    const pxp_scene_results results = {view_of(maps[0]), view_of(maps[1]), pose_of(pose),
                                       view_of(maps[2]), view_of(maps[3]), view_of(maps[4])};
    call_without_gil(pxp_scene_compute, geometry.pointer, estimator.pointer, &scene, &initial,
                     &cameras, options.as<pxp_scene_options>(), &results);
}

void bind_scene(nb::module_ &module) {
    module.def("scene_options", default_options<pxp_scene_settings, pxp_scene_defaults>);
    module.def("fit_pose", fit_pose, GIVEN, GIVEN, GIVEN, OPTIONAL, GIVEN, GIVEN, GIVEN);
    module.def("find_moving", find_moving);
    module.def("scene_flow", scene_flow);
    module.def("compute_scene", compute_scene, GIVEN, GIVEN, GIVEN, OPTIONAL, GIVEN, GIVEN, GIVEN,
               GIVEN);
}
