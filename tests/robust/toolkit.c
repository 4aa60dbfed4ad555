#include "robust/calls.h"

#include <stdio.h>

enum {
    SETTINGS_PER_CHANGE = 5
};

static int count_names(const char *const *names) {
    int count = 1;
    while (names[count])
        count++;
    return count;
}

static const char *draw_name(uint64_t *random, const char *const *names) {
    return names[random_below(random, count_names(names))];
}

static const char *draw_limit(uint64_t *random, const pxp_setting *setting,
                              char text[PXP_SETTING_TEXT_SIZE]) {
    static const char *const SWITCHES[] = {"on", "off", NULL};
    static const char *const RANGES[] = {"auto", "-1,1", "0,1e-30", "-1e38,1e38", "0,65535", NULL};
    if (setting->kind == PXP_SETTING_CHOICE)
        return draw_name(random, setting->choices);
    if (setting->kind == PXP_SETTING_SWITCH || setting->kind == PXP_SETTING_RANGE)
        return draw_name(random, setting->kind == PXP_SETTING_RANGE ? RANGES : SWITCHES);
    snprintf(text, PXP_SETTING_TEXT_SIZE, "%.17g",
             random_below(random, 2) ? setting->min : setting->max);
    return text;
}

static void push_to_limits(uint64_t *random, const pxp_setting *table, void *options, int one_in) {
    char text[PXP_SETTING_TEXT_SIZE];
    for (const pxp_setting *setting = table; setting->name; setting++)
        if (random_below(random, one_in) == 0)
            pxp_settings_set(table, options, setting->name, draw_limit(random, setting, text),
                             NULL);
}

/* Settings may rule each other out, and the hardware engine has bits of its own. */
static bool is_usable(toolkit kit) {
    const bool usable = toolkit_open(&kit, PXP_BACKEND_CPU, 1, NULL) == PXP_OK;
    toolkit_close(&kit);
    return usable;
}

toolkit toolkit_choose(uint64_t seed) {
    toolkit kit = {.flow_options = pxp_flow_defaults(),
                   .stereo_options = pxp_stereo_defaults(),
                   .warp_options = pxp_warp_defaults(),
                   .camera_options = pxp_camera_defaults(),
                   .scene_options = pxp_scene_defaults(),
                   .jpeg_options = pxp_jpeg_defaults()};
    if (seed == 0)
        return kit;
    do {
        pxp_flow_preset(draw_name(&seed, pxp_flow_preset_names()), &kit.flow_options, NULL);
        pxp_stereo_preset(draw_name(&seed, pxp_stereo_preset_names()), &kit.stereo_options, NULL);
        push_to_limits(&seed, pxp_flow_settings(), &kit.flow_options, SETTINGS_PER_CHANGE);
        push_to_limits(&seed, pxp_stereo_settings(), &kit.stereo_options, SETTINGS_PER_CHANGE);
    } while (!is_usable(kit));
    push_to_limits(&seed, pxp_warp_settings(), &kit.warp_options, 2);
    push_to_limits(&seed, pxp_camera_settings(), &kit.camera_options, 2);
    push_to_limits(&seed, pxp_scene_settings(), &kit.scene_options, 2);
    push_to_limits(&seed, pxp_jpeg_settings(), &kit.jpeg_options, 2);
    return kit;
}

pxp_status toolkit_open(toolkit *kit, pxp_backend backend, int threads, pxp_error *error) {
    const pxp_context_options options = {.backend = backend, .threads = threads};
    pxp_status status = pxp_context_create(&options, &kit->context, error);
    if (status == PXP_OK)
        status = pxp_flow_create(kit->context, &kit->flow_options, &kit->flow, error);
    if (status == PXP_OK)
        status = pxp_stereo_create(kit->context, &kit->stereo_options, &kit->stereo, error);
    if (status == PXP_OK)
        status = pxp_geometry_create(kit->context, &kit->geometry, error);
    return status == PXP_OK ? pxp_jpeg_create(kit->context, &kit->jpeg, error) : status;
}

void toolkit_close(toolkit *kit) {
    pxp_jpeg_destroy(&kit->jpeg);
    pxp_geometry_destroy(&kit->geometry);
    pxp_stereo_destroy(&kit->stereo);
    pxp_flow_destroy(&kit->flow);
    pxp_context_destroy(&kit->context);
}
