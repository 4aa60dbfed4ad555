#include "common/device.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Starting and stopping CUDA takes from 0.3 s to about a second. */
static const double CUDA_START_SECONDS = 1.0;

const cli_option cli_device_options[] = {
    {"device", 0, "auto|cpu|cuda[:N]",
     "where to compute, with the same result; auto, the default, takes a GPU only for a long job"},
    {"threads", 0, "N", "CPU threads (default: 0, one for each core)"},
    {0}};

static pxp_status parse_device(const char *text, pxp_context_options *options, pxp_error *error) {
    const char prefix[] = "cuda:";
    const size_t most_digits = 4;
    if (strcmp(text, "auto") == 0 || strcmp(text, "cpu") == 0)
        return PXP_OK;
    options->backend = PXP_BACKEND_CUDA;
    if (strcmp(text, "cuda") == 0)
        return PXP_OK;
    const char *number = strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : "";
    const size_t digits = strspn(number, "0123456789");
    if (digits == 0 || digits > most_digits || number[digits])
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "--device must be auto, cpu, cuda or cuda:N, not \"%s\"", text);
    options->cuda_device = (int)strtol(number, NULL, 10);
    return PXP_OK;
}

pxp_status cli_choose_device(const cli_arguments *arguments, double core_seconds,
                             pxp_context_options *options, pxp_error *error) {
    const pxp_setting threads = {
        .name = "threads", .kind = PXP_SETTING_INT, .max = PXP_MAX_THREADS};
    const char *given = cli_text(arguments, "device"), *device = given ? given : "auto";
    CLI_SCOPED(pxp_context_destroy) pxp_context *cpu = NULL;
    *options = pxp_context_defaults();
    CLI_TRY(cli_value(arguments, threads, &options->threads, error));
    CLI_TRY(pxp_context_create(options, &cpu, error));
    options->threads = pxp_context_threads(cpu);
    int gpus;
    if (strcmp(device, "auto") == 0 && core_seconds / options->threads > CUDA_START_SECONDS &&
        pxp_cuda_device_count(&gpus, NULL) == PXP_OK)
        options->backend = PXP_BACKEND_CUDA;
    return parse_device(device, options, error);
}

pxp_status cli_open_context(const cli_arguments *arguments, double core_seconds,
                            pxp_context **context, pxp_error *error) {
    pxp_context_options options;
    CLI_TRY(cli_choose_device(arguments, core_seconds, &options, error));
    return pxp_context_create(&options, context, error);
}

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
