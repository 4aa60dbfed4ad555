// Depth to flow and back, warping, and their gradients.
#include "binding.h"

#include <nanobind/stl/unique_ptr.h>

static std::unique_ptr<Geometry> create_geometry(Context &context) {
    auto geometry = std::make_unique<Geometry>();
    call(pxp_geometry_create, context.pointer, &geometry->pointer);
    return geometry;
}

pxp_cameras cameras_of(const nb::list &images) {
    return {view_of(images[0]), view_of(images[1]), view_of(images[2]), view_of(images[3])};
}

template <auto function>
static void convert(Geometry &self, const Image &from, const nb::list &parameters,
                    const Options &options, const Image &to, nb::handle valid) {
    const pxp_cameras cameras = cameras_of(parameters);
    const pxp_image mask = view_of(valid);
    call_without_gil(function, self.pointer, &from.view, &cameras, options.as<pxp_camera_options>(),
                     &to.view, &mask);
}

static void depth_to_flow_backward(Geometry &self, const Image &depth, const nb::list &parameters,
                                   const Options &options, const Image &flow_gradient,
                                   nb::handle depth_gradient, const nb::list &camera_gradients) {
    const pxp_cameras cameras = cameras_of(parameters), for_cameras = cameras_of(camera_gradients);
    const pxp_image for_depth = view_of(depth_gradient);
    call_without_gil(pxp_depth_to_flow_backward, self.pointer, &depth.view, &cameras,
                     options.as<pxp_camera_options>(), &flow_gradient.view, &for_depth,
                     &for_cameras);
}

static void warp(Geometry &self, const Image &image, const Image &flow, const Options &options,
                 const Image &warped, nb::handle valid) {
    const pxp_image mask = view_of(valid);
    call_without_gil(pxp_warp, self.pointer, &image.view, &flow.view,
                     options.as<pxp_warp_options>(), &warped.view, &mask);
}

static void warp_backward(Geometry &self, const Image &image, const Image &flow,
                          const Options &options, const Image &warped_gradient,
                          nb::handle image_gradient, nb::handle flow_gradient) {
    const pxp_image for_image = view_of(image_gradient), for_flow = view_of(flow_gradient);
    call_without_gil(pxp_warp_backward, self.pointer, &image.view, &flow.view,
                     options.as<pxp_warp_options>(), &warped_gradient.view, &for_image, &for_flow);
}

void bind_geometry(nb::module_ &module) {
    module.def("camera_options", default_options<pxp_camera_settings, pxp_camera_defaults>);
    module.def("warp_options", default_options<pxp_warp_settings, pxp_warp_defaults>);
    module.def("create_geometry", create_geometry, nb::keep_alive<0, 1>());

    nb::class_<Geometry>(module, "Geometry")
        .def("depth_to_flow", convert<pxp_depth_to_flow>, GIVEN, GIVEN, GIVEN, GIVEN, OPTIONAL)
        .def("flow_to_depth", convert<pxp_flow_to_depth>, GIVEN, GIVEN, GIVEN, GIVEN, OPTIONAL)
        .def("depth_to_flow_backward", depth_to_flow_backward, GIVEN, GIVEN, GIVEN, GIVEN, OPTIONAL,
             GIVEN)
        .def("warp", warp, GIVEN, GIVEN, GIVEN, GIVEN, OPTIONAL)
        .def("warp_backward", warp_backward, GIVEN, GIVEN, GIVEN, GIVEN, OPTIONAL, OPTIONAL);
}
