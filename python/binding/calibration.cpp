// Stereo calibrations, rectification, and disparity to depth and points.
#include "binding.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>

template <size_t count> using Numbers = std::array<double, count>;
using Camera = std::tuple<Numbers<9>, Numbers<PXP_DISTORTION_TERMS>, Numbers<9>>;
using Cameras = std::array<Camera, 2>;

// The size, intrinsics, baseline, disparity offset, greatest disparity and raw cameras.
using Fields =
    std::tuple<std::array<int, 2>, Numbers<4>, double, double, int, std::optional<Cameras>>;

template <size_t count> static void store(const Numbers<count> &from, double (&to)[count]) {
    std::copy(from.begin(), from.end(), to);
}

template <size_t count> static Numbers<count> load(const double (&from)[count]) {
    Numbers<count> numbers;
    std::copy_n(from, count, numbers.begin());
    return numbers;
}

static void store_cameras(const Cameras &from, pxp_raw_camera (&to)[2]) {
    for (const pxp_side side : {PXP_LEFT, PXP_RIGHT}) {
        const auto &[matrix, distortion, rotation] = from[side];
        store(matrix, to[side].matrix);
        store(distortion, to[side].distortion);
        store(rotation, to[side].rotation);
    }
}

static Camera load_camera(const pxp_raw_camera &camera) {
    return {load(camera.matrix), load(camera.distortion), load(camera.rotation)};
}

static pxp_calibration from_fields(const Fields &fields) {
    const auto &[size, intrinsics, baseline, offset, max_disparity, cameras] = fields;
    pxp_calibration made = {
        size[0], size[1], {}, baseline, offset, max_disparity, cameras.has_value(), {}};
    store(intrinsics, made.intrinsics);
    if (cameras)
        store_cameras(*cameras, made.cameras);
    call(pxp_calibration_check, &made);
    return made;
}

static Fields to_fields(const pxp_calibration &self) {
    std::optional<Cameras> cameras;
    if (self.raw)
        cameras = {load_camera(self.cameras[PXP_LEFT]), load_camera(self.cameras[PXP_RIGHT])};
    return {{self.width, self.height}, load(self.intrinsics), self.baseline,
            self.disparity_offset,     self.max_disparity,    cameras};
}

static pxp_calibration from_pose(const Cameras &cameras, const Numbers<9> &rotation,
                                 const Numbers<3> &translation) {
    pxp_raw_camera raw[2];
    pxp_calibration made;
    store_cameras(cameras, raw);
    call(pxp_calibration_from_pose, raw, rotation.data(), translation.data(), &made);
    return made;
}

static pxp_calibration read_calibration(const nb::bytes &path) {
    pxp_calibration made;
    call_without_gil(pxp_read_calibration, path_of(path), &made);
    return made;
}

static pxp_calibration fitted(const pxp_calibration &self, int width, int height) {
    pxp_calibration copy = self;
    call(pxp_calibration_fit, &copy, width, height);
    return copy;
}

static void rectification_map(Geometry &geometry, const pxp_calibration &calibration, int side,
                              const Image &map) {
    call_without_gil(pxp_rectification_map, geometry.pointer, &calibration,
                     static_cast<pxp_side>(side), &map.view);
}

// One map serves every image of the batch.
static void remap(Geometry &geometry, const Image &image, const Image &map, const Image &result,
                  nb::handle seen) {
    const pxp_warp_options options = {PXP_BORDER_CONSTANT, 0, PXP_WARP_POSITIONS};
    const pxp_image mask = view_of(seen);
    pxp_image maps = map.view;
    maps.count = image.view.count;
    maps.image_stride = 0;
    call_without_gil(pxp_warp, geometry.pointer, &image.view, &maps, &options, &result.view, &mask);
}

static void to_depth(Geometry &geometry, const Image &disparity, nb::handle valid,
                     const pxp_calibration &calibration, const Image &depth) {
    const pxp_image mask = view_of(valid);
    call_without_gil(pxp_disparity_to_depth, geometry.pointer, &disparity.view, &mask, &calibration,
                     &depth.view);
}

static void to_points(Geometry &geometry, const Image &disparity, nb::handle valid,
                      nb::handle slopes, const pxp_calibration &calibration, const Image &points,
                      nb::handle normals) {
    const pxp_image mask = view_of(valid), planes = view_of(slopes), wanted = view_of(normals);
    call_without_gil(pxp_disparity_to_points, geometry.pointer, &disparity.view, &mask, &planes,
                     &calibration, &points.view, &wanted);
}

void bind_calibration(nb::module_ &module) {
    nb::class_<pxp_calibration>(module, "Calibration").def("fields", to_fields).def("fit", fitted);
    module.def("make_calibration", from_fields);
    module.def("calibration_from_pose", from_pose);
    module.def("read_calibration", read_calibration);
    module.def("rectification_map", rectification_map);
    module.def("remap", remap, GIVEN, GIVEN, GIVEN, GIVEN, OPTIONAL);
    module.def("disparity_to_depth", to_depth, GIVEN, GIVEN, OPTIONAL, GIVEN, GIVEN);
    module.def("disparity_to_points", to_points, GIVEN, GIVEN, OPTIONAL, OPTIONAL, GIVEN, GIVEN,
               OPTIONAL);
}
