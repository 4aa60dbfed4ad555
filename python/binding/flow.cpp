// Optical flow.
#include "binding.h"

#include <nanobind/stl/unique_ptr.h>

using Flow = Handle<pxp_flow, pxp_flow_destroy>;

static Options flow_options(const char *preset) {
    return preset_options(pxp_flow_settings(), pxp_flow_preset, preset);
}

static std::unique_ptr<Flow> create_flow(Context &context, const Options &options, bool timing) {
    auto flow = std::make_unique<Flow>();
    call_without_gil(pxp_flow_create, context.pointer, options.as<pxp_flow_options>(),
                     &flow->pointer);
    pxp_flow_set_timing(flow->pointer, timing);
    return flow;
}

static void compute(Flow &self, const Image &first, const Image &second, const Image *hint,
                    const Image &flow) {
    call_without_gil(pxp_flow_compute, self.pointer, &first.view, &second.view,
                     hint ? &hint->view : nullptr, &flow.view);
}

static nb::list last_timings(const Flow &self) {
    const pxp_timing *timings = nullptr;
    const int count = pxp_flow_timings(self.pointer, &timings);
    return list_timings(timings, count);
}

void bind_flow(nb::module_ &module) {
    module.attr("FLOW_PRESETS") = names_of(pxp_flow_preset_names());
    module.def("flow_options", flow_options);
    // The result keeps the first argument, its context, alive.
    module.def("create_flow", create_flow, nb::keep_alive<0, 1>());

    nb::class_<Flow>(module, "Flow")
        .def("compute", compute, nb::arg("first"), nb::arg("second"), nb::arg("hint").none(),
             nb::arg("flow"))
        .def_prop_ro("timings", last_timings)
        .def_prop_ro("workspace_bytes",
                     [](const Flow &self) { return pxp_flow_workspace_bytes(self.pointer); });
}
