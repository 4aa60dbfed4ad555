#include "flow/pair.h"

#include "common/estimator.h"
#include "common/frames.h"
#include "common/paths.h"
#include "common/report.h"
#include "common/results.h"
#include "flow/maps.h"

enum {
    MAX_FILES = CLI_SIDES * CLI_PRODUCTS
};

/* File i is product i % CLI_PRODUCTS of side i / CLI_PRODUCTS. */
typedef struct pair_files {
    const char *paths[MAX_FILES]; /* NULL if it is not wanted */
    char backward[CLI_PRODUCTS][PATH_MAX + NAME_MAX];
} pair_files;

static pxp_status name_files(const cli_arguments *arguments, const cli_request *request,
                             pair_files *files, pxp_error *error) {
    static const cli_output OUTPUTS[] = {{"output", PXP_CONTENT_FLOW},
                                         {"confidence", PXP_CONTENT_MAP},
                                         {"occlusion", PXP_CONTENT_MAP},
                                         {"picture", PXP_CONTENT_IMAGE},
                                         {0}};
    CLI_TRY(cli_check_outputs(arguments, OUTPUTS, NULL, error));
    for (int i = 0; i < MAX_FILES; i++) {
        const int side = i / CLI_PRODUCTS, product = i % CLI_PRODUCTS;
        const char *path = cli_text(arguments, cli_product_option(product));
        files->paths[i] = cli_wants(request, side, product) ? path : NULL;
        if (path && side == CLI_BACKWARD && request->direction == CLI_BOTH) {
            const char *extension = cli_extension(path);
            snprintf(files->backward[product], sizeof *files->backward, "%.*s_backward%s",
                     (int)(extension - path), path, extension);
            files->paths[i] = files->backward[product];
        }
    }
    const char *inputs[] = {arguments->operands[0], arguments->operands[1],
                            cli_text(arguments, "hint")};
    return pxp_check_outputs(inputs, CLI_COUNT(inputs), files->paths, MAX_FILES, error);
}

static void print_timings(const cli_estimator *estimator) {
    const pxp_timing *timings;
    const int count = pxp_flow_timings(estimator->flow, &timings);
    cli_print_timings(timings, count, estimator->context);
}

static pxp_status read_hint(const char *path, const pxp_image *frame,
                            const pxp_flow_options *options, pxp_image *hint, pxp_error *error) {
    const int grid = options->hint_grid ? options->hint_grid : options->grid;
    const int width = pxp_grid_side(frame->width, grid),
              height = pxp_grid_side(frame->height, grid);
    CLI_TRY(pxp_read(path, PXP_CONTENT_FLOW, hint, error));
    if (hint->width == width && hint->height == height)
        return PXP_OK;
    return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                    "the hint \"%s\" is %dx%d, but these frames need %dx%d with --hint-grid %d",
                    path, hint->width, hint->height, width, height, grid);
}

static pxp_status estimate(const cli_arguments *arguments, const cli_request *request,
                           cli_maps *maps, pxp_error *error) {
    CLI_SCOPED(cli_pair_free) cli_pair pair = {0};
    CLI_SCOPED(cli_estimator_close) cli_estimator estimator = {0};
    CLI_IMAGE hint = {0};
    pxp_flow_options options = request->options;
    pxp_flow_results results;
    CLI_TRY(cli_read_pair(arguments->operands[0], arguments->operands[1], &pair,
                          &options.value_range, error));
    CLI_TRY(pxp_resize(&pair.first, request->size, error));
    CLI_TRY(pxp_resize(&pair.second, request->size, error));
    const double pixels = (double)pair.first.width * pair.first.height;
    CLI_TRY(cli_estimator_open(arguments, &options, pixels * cli_directions_computed(request),
                               &estimator, error));
    if (cli_flag(arguments, "hint"))
        CLI_TRY(read_hint(cli_text(arguments, "hint"), &pair.first, &options, &hint, error));
    CLI_TRY(cli_maps_prepare(maps, request, &pair.first, &results, error));
    pxp_flow_set_timing(estimator.flow, cli_flag(arguments, "timings"));
    CLI_TRY(pxp_flow_compute_maps(estimator.flow, &pair.first, &pair.second,
                                  hint.data ? &hint : NULL, &results, error));
    if (cli_flag(arguments, "timings"))
        print_timings(&estimator);
    return PXP_OK;
}

pxp_status cli_run_pair(const cli_arguments *arguments, const cli_request *request,
                        pxp_error *error) {
    pair_files files;
    CLI_SCOPED(cli_maps_free) cli_maps maps = {0};
    CLI_TRY(name_files(arguments, request, &files, error));
    CLI_TRY(estimate(arguments, request, &maps, error));
    CLI_TRY(cli_maps_draw(&maps, request, request->max_length, error));
    pxp_image images[MAX_FILES];
    pxp_named_image named[MAX_FILES];
    for (int i = 0; i < MAX_FILES; i++) {
        named[i] = (pxp_named_image){files.paths[i], &images[i]};
        if (files.paths[i])
            images[i] =
                cli_maps_for_file(&maps, i / CLI_PRODUCTS, i % CLI_PRODUCTS, files.paths[i]);
    }
    const pxp_write_options writing = cli_read_write_options(arguments);
    return pxp_write_all(named, MAX_FILES, &writing, error);
}
