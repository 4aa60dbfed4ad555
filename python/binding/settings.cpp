// Options structs, read and written as text through their tables.
#include "binding.h"

static nb::list list_settings(const Options &options) {
    nb::list settings;
    for (const pxp_setting *setting = options.table; setting->name; setting++)
        settings.append(nb::cast(setting, nb::rv_policy::reference));
    return settings;
}

static void set_setting(Options &options, const char *name, const char *text) {
    call(pxp_settings_set, options.table, options.fields.get(), name, text);
}

static nb::str format_setting(const Options &options, const pxp_setting &setting) {
    char text[PXP_SETTING_TEXT_SIZE];
    pxp_setting_format(&setting, options.fields.get(), text);
    return nb::str(text);
}

void bind_settings(nb::module_ &module) {
    nb::enum_<pxp_setting_kind>(module, "Kind")
        .value("INT", PXP_SETTING_INT)
        .value("FLOAT", PXP_SETTING_FLOAT)
        .value("SWITCH", PXP_SETTING_SWITCH)
        .value("CHOICE", PXP_SETTING_CHOICE)
        .value("RANGE", PXP_SETTING_RANGE)
        .value("INT_OR_AUTO", PXP_SETTING_INT_OR_AUTO);

    nb::class_<pxp_setting>(module, "Setting")
        .def_ro("name", &pxp_setting::name)
        .def_ro("help", &pxp_setting::help)
        .def_ro("kind", &pxp_setting::kind)
        .def_ro("min", &pxp_setting::min)
        .def_ro("max", &pxp_setting::max)
        .def_prop_ro("choices", [](const pxp_setting &self) { return names_of(self.choices); });

    nb::class_<Options>(module, "Options")
        .def_prop_ro("settings", list_settings)
        .def("set", set_setting)
        .def("format", format_setting);
}
