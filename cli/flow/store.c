#include "flow/store.h"

#include "common/paths.h"

#include <fnmatch.h>
#include <sys/stat.h>

enum {
    OUTPUTS = CLI_SIDES * CLI_PRODUCTS, /* number i is a product of side i / CLI_PRODUCTS */
    DIGITS = 6,
    DENSEFLOW_DIGITS = 5
};

bool cli_is_result_name(const char *name) {
    return fnmatch("?(backward_)@(@(flow?(_x|_y)|confidence|occlusion|picture)"
                   "_[0-9][0-9][0-9][0-9]+([0-9]).@(flo|png|pfm|npy|jpg)|"
                   "@(flow|confidence|occlusion).npy|picture.mp4)",
                   name, FNM_EXTMATCH) == 0;
}

static const cli_format *format_of(const cli_request *request, int output) {
    const int product = output % CLI_PRODUCTS;
    return cli_wants(request, output / CLI_PRODUCTS, product) ? request->formats[product] : NULL;
}

static int count_files(const cli_request *request, int output, int pair) {
    const cli_format *format = format_of(request, output);
    if (!format || (format->layout >= CLI_STACK) != (pair == CLI_WHOLE_CLIP))
        return 0;
    return format->layout == CLI_BOUNDED ? 2 : 1;
}

static pxp_status name_file(const cli_store *store, int output, int pair, int file, cli_path path,
                            pxp_error *error) {
    const cli_format *format = store->request->formats[output % CLI_PRODUCTS];
    char number[CLI_NAME_SIZE] = "", name[NAME_MAX];
    if (format->layout == CLI_BOUNDED)
        snprintf(number, sizeof number, "_%c_%0*d", "xy"[file], DENSEFLOW_DIGITS, pair);
    else if (pair != CLI_WHOLE_CLIP)
        snprintf(number, sizeof number, "_%0*d", DIGITS, pair);
    snprintf(name, sizeof name, "%s%s%s%s", output / CLI_PRODUCTS ? "backward_" : "",
             cli_product_names[output % CLI_PRODUCTS], number, format->extension);
    return cli_join(path, store->folder, name, error);
}

static pxp_write_options write_options(const cli_store *store, int output) {
    pxp_write_options options = pxp_write_defaults();
    options.float16 = cli_is_half(store->request, output % CLI_PRODUCTS);
    return options;
}

static pxp_status write_bounded(const cli_store *store, int output, int pair, const pxp_image *flow,
                                double *clipped, pxp_error *error) {
    pxp_image planes[2];
    size_t count = 0;
    const pxp_status status = pxp_flow_bounded(flow, store->request->bound, planes, &count, error);
    CLI_IMAGE x = planes[0];
    CLI_IMAGE y = planes[1];
    cli_path x_path, y_path;
    CLI_TRY(status);
    CLI_TRY(name_file(store, output, pair, 0, x_path, error));
    CLI_TRY(name_file(store, output, pair, 1, y_path, error));
    const int sides = store->request->direction == CLI_BOTH ? 2 : 1;
    *clipped += 100.0 * (double)count / sides / flow->width / flow->height;
    return pxp_write_all((pxp_named_image[]){{x_path, &x}, {y_path, &y}}, 2, NULL, error);
}

pxp_status cli_store_pair(const cli_store *store, int pair, const cli_maps *maps, double *clipped,
                          pxp_error *error) {
    *clipped = 0;
    for (int output = 0; output < OUTPUTS; output++) {
        const int side = output / CLI_PRODUCTS, files = count_files(store->request, output, pair);
        if (files == 2)
            CLI_TRY(
                write_bounded(store, output, pair, &maps->images[side][CLI_FLOW], clipped, error));
        if (files != 1)
            continue;
        cli_path path;
        CLI_TRY(name_file(store, output, pair, 0, path, error));
        const pxp_image image = cli_maps_for_file(maps, side, output % CLI_PRODUCTS, path);
        const pxp_write_options options = write_options(store, output);
        CLI_TRY(pxp_write(path, &image, &options, error));
    }
    return PXP_OK;
}

/* With no image, ends the file. */
static pxp_status append(cli_store *store, int output, const pxp_image *image, pxp_error *error) {
    pxp_stack *stack = &store->stacks[output];
    pxp_video_writer **video = &store->videos[output / CLI_PRODUCTS];
    if (format_of(store->request, output)->layout == CLI_STACK) {
        stack->stream = pxp_output_stream(store->outputs[output]);
        stack->options = write_options(store, output);
        return image ? pxp_stack_append(stack, image, error) : PXP_OK;
    }
    if (!image)
        return pxp_video_writer_finish(*video, error);
    if (!*video)
        CLI_TRY(pxp_video_writer_open(store->outputs[output], image->width, image->height,
                                      store->rate, video, error));
    return pxp_video_write(*video, image, error);
}

pxp_status cli_store_append(cli_store *store, const cli_maps *maps, pxp_error *error) {
    for (int output = 0; output < OUTPUTS; output++) {
        if (!count_files(store->request, output, CLI_WHOLE_CLIP))
            continue;
        cli_path path;
        CLI_TRY(name_file(store, output, CLI_WHOLE_CLIP, 0, path, error));
        if (!store->outputs[output])
            CLI_TRY(pxp_output_open(path, &store->outputs[output], error));
        const pxp_image *image =
            maps ? &maps->images[output / CLI_PRODUCTS][output % CLI_PRODUCTS] : NULL;
        const pxp_status status = append(store, output, image, error);
        if (status != PXP_OK)
            return CLI_FAIL(error, status, "cannot write \"%s\": %s", path, error->message);
    }
    return PXP_OK;
}

pxp_status cli_store_finish(cli_store *store, pxp_error *error) {
    CLI_TRY(cli_store_append(store, NULL, error));
    return pxp_output_commit(store->outputs, OUTPUTS, error);
}

double cli_stored_bytes(const cli_store *store, int pair) {
    double bytes = 0;
    for (int output = 0; output < OUTPUTS; output++)
        for (int file = 0; file < count_files(store->request, output, pair); file++) {
            cli_path path;
            pxp_error error;
            struct stat about;
            if (name_file(store, output, pair, file, path, &error) == PXP_OK &&
                stat(path, &about) == 0)
                bytes += (double)about.st_size;
        }
    return bytes;
}

int cli_files_a_pair(const cli_request *request) {
    int files = 0;
    for (int output = 0; output < OUTPUTS; output++)
        files += count_files(request, output, 0);
    return files;
}

void cli_store_close(cli_store *store) {
    for (int side = 0; side < CLI_SIDES; side++)
        pxp_video_writer_close(&store->videos[side]);
    for (int output = 0; output < OUTPUTS; output++)
        pxp_output_destroy(&store->outputs[output]);
}
