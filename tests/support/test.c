#include "support/test.h"

#include <stdio.h>
#include <string.h>

void assert_message_names(const pxp_error *error, const char *cause) {
    if (!strstr(error->message, cause))
        fail_msg("\"%s\" does not mention \"%s\"", error->message, cause);
}

static pxp_context *open_context(pxp_backend backend, int threads) {
    pxp_context_options options = pxp_context_defaults();
    options.backend = backend;
    options.threads = threads;
    pxp_context *context = NULL;
    assert_ok(pxp_context_create(&options, &context, &error));
    return context;
}

pxp_context *open_cpu(int threads) {
    return open_context(PXP_BACKEND_CPU, threads);
}

pxp_context *open_gpu(void) {
    return open_context(PXP_BACKEND_CUDA, 0);
}

pxp_nvof_info hardware_engine_or_skip(pxp_context *context) {
    pxp_nvof_info info;
    pxp_error error;
    if (pxp_nvof_describe(context, &info, &error) != PXP_OK) {
        print_message("skipped: %s\n", error.message);
        skip();
    }
    return info;
}

bool have_gpu(void) {
    pxp_cuda_device_info info;
    pxp_error error;
    if (pxp_cuda_device_describe(0, &info, &error) == PXP_OK)
        return true;
    printf("skipped: %s\n", error.message);
    return false;
}

pxp_image new_image(pxp_type type, pxp_format format, int width, int height, int count) {
    pxp_image image = {
        .type = type, .format = format, .width = width, .height = height, .count = count};
    assert_ok(pxp_image_allocate(NULL, &image, &error));
    return image;
}
