// Stereo matching.
#include "binding.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/unique_ptr.h>

using Stereo = Handle<pxp_stereo, pxp_stereo_destroy>;

// Disparity, confidence, slopes and normals, each of which may be None.
using Results = std::array<const Image *, 4>;

static Options stereo_options(const char *preset) {
    return preset_options(pxp_stereo_settings(), pxp_stereo_preset, preset);
}

static std::unique_ptr<Stereo> create_stereo(Context &context, const Options &options,
                                             bool timing) {
    auto stereo = std::make_unique<Stereo>();
    call_without_gil(pxp_stereo_create, context.pointer, options.as<pxp_stereo_options>(),
                     &stereo->pointer);
    pxp_stereo_set_timing(stereo->pointer, timing);
    return stereo;
}

static pxp_stereo_result result_of(const Results &images) {
    const auto view = [](const Image *image) { return image ? image->view : pxp_image{}; };
    return {view(images[0]), {}, view(images[1]), view(images[2]), view(images[3])};
}

static void compute(Stereo &self, const Image &left, const Image &right,
                    const Results &left_results, const Results &right_results) {
    const pxp_stereo_result of_left = result_of(left_results), of_right = result_of(right_results);
    call_without_gil(pxp_stereo_compute, self.pointer, &left.view, &right.view, &of_left,
                     &of_right);
}

void bind_stereo(nb::module_ &module) {
    module.attr("STEREO_PRESETS") = names_of(pxp_stereo_preset_names());
    module.def("stereo_options", stereo_options);
    // The result keeps the first argument, its context, alive.
    module.def("create_stereo", create_stereo, nb::keep_alive<0, 1>());

    nb::class_<Stereo>(module, "Stereo")
        .def("compute", compute)
        .def_prop_ro("timings", last_timings<Stereo, pxp_stereo_timings>)
        .def_prop_ro("workspace_bytes",
                     [](const Stereo &self) { return pxp_stereo_workspace_bytes(self.pointer); });
}
