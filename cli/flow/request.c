#include "flow/request.h"

#include "common/estimator.h"
#include "common/listing.h"
#include "common/paths.h"

#include <stdlib.h>
#include <string.h>

const char *const cli_product_names[] = {"flow", "confidence", "occlusion", "picture"};
const char *const cli_direction_names[] = {"forward", "backward", "both", NULL};

const cli_option cli_pair_options[] = {
    {"output", 'o', "FILE|FOLDER",
     "the flow of a pair, as .flo, .png (KITTI), .pfm or .npy; or the folder for clips"},
    {"picture", 0, "FILE|FORMAT", "colour pictures of the flow: png or jpg, or for clips mp4"},
    {"confidence", 0, "FILE|FORMAT", "from 0 to 1: npy, pfm or png (0 to 255), or for clips stack"},
    {"occlusion", 0, "FILE|FORMAT",
     "1 where the other frame hides the pixel: npy or png (255), or for clips stack"},
    {"direction", 0, "WHICH", "forward (the default), backward or both"},
    {"resize", 0, "WxH", "resize the frames first; a side of 0 keeps the proportions"},
    {"short-side", 0, "N", "resize the frames to this shorter side"},
    {"max-length", 0, "PIXELS",
     "the flow that gets full colour (default: a pair's longest; in clips, 2% of the diagonal)"},
    {"hint", 0, "FILE", "an initial flow for a pair, on the hint grid"},
    {"timings", 0, NULL, "print the time of each stage"},
    {0}};

const cli_option cli_clip_options[] = {
    {"format", 'f', "FORMAT",
     "of clips' flow: flo (the default), png (KITTI), pfm, npy, stack (one .npy for a clip), "
     "denseflow (8-bit x and y JPEGs), denseflow-png, or none"},
    {"bound", 0, "PIXELS", "where denseflow's formats clip (default: 32)"},
    {"frames", 0, "FIRST:END", "only these frames of a clip, from 0 and without END"},
    {"shard", 0, "I/N", "only every Nth clip, starting with number I, from 0"},
    {"jobs", 'j', "N",
     "clips at once, which share the threads (default: 0, up to 1 for 2 threads)"},
    {"overwrite", 0, NULL, "replace a clip's results from other settings or another input"},
    {"allow-damage", 0, NULL, "take what ffmpeg can make of a damaged or truncated video"},
    {"no-space-check", 0, NULL, "start even if the output does not seem to fit"},
    {"json", 0, NULL, "print the outcome of clips as JSON, for scripts"},
    {0}};

static const cli_format FORMATS[] = {{"flo", ".flo", CLI_FILES, {8}},
                                     {"png", ".png", CLI_FILES, {0.25, 0.05, 0.005, 0.05}},
                                     {"pfm", ".pfm", CLI_FILES, {12, 4}},
                                     {"npy", ".npy", CLI_FILES, {8, 4, 1}},
                                     {"stack", ".npy", CLI_STACK, {8, 4, 1}},
                                     {"denseflow", ".jpg", CLI_BOUNDED, {0.03}},
                                     {"denseflow-png", ".png", CLI_BOUNDED, {0.02}},
                                     {"jpg", ".jpg", CLI_FILES, {[CLI_PICTURE] = 0.02}},
                                     {"mp4", ".mp4", CLI_VIDEO, {[CLI_PICTURE] = 0.001}}};

static const float DENSEFLOW_BOUND = 32;

/* Reads such as "640x360". A number that is left out keeps its value. */
static bool parse_two(const char *text, char separator, int *first, int *second) {
    const size_t most_digits = 9;
    int *const numbers[] = {first, second};
    for (int i = 0; i < 2; i++) {
        const size_t digits = strspn(text, "0123456789");
        if (digits > most_digits || text[digits] != (i ? '\0' : separator))
            return false;
        if (digits)
            *numbers[i] = (int)strtol(text, NULL, 10);
        text += digits + 1;
    }
    return true;
}

static pxp_status refuse(const cli_arguments *arguments, const char *name, const char *form,
                         pxp_error *error) {
    return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--%s must be %s, not \"%s\"", name, form,
                    cli_text(arguments, name));
}

static pxp_status read_numbers(const cli_arguments *arguments, cli_request *request,
                               pxp_error *error) {
#define FIELD(name) offsetof(cli_request, name)
    static const pxp_setting SETTINGS[] = {
        {"direction", "", PXP_SETTING_CHOICE, FIELD(direction), 0, 0, cli_direction_names},
        {"short_side", "", PXP_SETTING_INT, FIELD(size.short_side), 1, PXP_MAX_SIDE, NULL},
        {"max_length", "", PXP_SETTING_FLOAT, FIELD(max_length), 0, 1e9, NULL},
        {"bound", "", PXP_SETTING_FLOAT, FIELD(bound), 1e-3, 1e9, NULL},
        {"jobs", "", PXP_SETTING_INT, FIELD(jobs), 0, CLI_MAX_JOBS, NULL},
        {0}};
    CLI_TRY(cli_apply_settings(arguments, SETTINGS, request, error));
    pxp_size *size = &request->size;
    const char *text = cli_text(arguments, "resize");
    if (text && size->short_side)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "give --resize or --short-side, not both");
    if (text &&
        (!parse_two(text, 'x', &size->width, &size->height) || size->width + size->height == 0 ||
         size->width > PXP_MAX_SIDE || size->height > PXP_MAX_SIDE))
        return refuse(arguments, "resize", "a size such as 640x360 or 640x0", error);
    text = cli_text(arguments, "frames");
    if (text && (!parse_two(text, ':', &request->first_frame, &request->end_frame) ||
                 request->end_frame - request->first_frame <= request->options.step))
        return refuse(arguments, "frames",
                      "a range that holds a pair, such as 10:20 or 10:", error);
    text = cli_text(arguments, "shard");
    if (text && (!parse_two(text, '/', &request->shard, &request->shards) ||
                 request->shard >= request->shards || *text == '/'))
        return refuse(arguments, "shard", "I/N with I from 0 to N-1", error);
    return PXP_OK;
}

static pxp_status read_format(const cli_arguments *arguments, cli_product product,
                              const cli_format **format, pxp_error *error) {
    const char *names[CLI_COUNT(FORMATS) + 2] = {0};
    const cli_format *able[CLI_COUNT(FORMATS) + 1] = {0};
    int count = 0;
    for (const cli_format *next = FORMATS; next < FORMATS + CLI_COUNT(FORMATS); next++)
        if (next->bytes[product] > 0) {
            names[count] = next->name;
            able[count++] = next;
        }
    names[count] = "none";
    int chosen = product == CLI_FLOW ? 0 : count;
    const pxp_setting setting = {.name =
                                     product == CLI_FLOW ? "format" : cli_product_names[product],
                                 .kind = PXP_SETTING_CHOICE,
                                 .choices = names};
    CLI_TRY(cli_value(arguments, setting, &chosen, error));
    *format = able[chosen];
    return PXP_OK;
}

bool cli_is_half(const cli_request *request, int product) {
    return request->float16 && product <= CLI_CONFIDENCE && request->formats[product] &&
           strcmp(request->formats[product]->extension, ".npy") == 0;
}

static pxp_status read_for_clips(const cli_arguments *arguments, cli_request *request,
                                 pxp_error *error) {
    int products = 0;
    for (cli_product product = 0; product < CLI_PRODUCTS; product++) {
        CLI_TRY(read_format(arguments, product, &request->formats[product], error));
        request->wanted[product] = request->formats[product];
        products += request->wanted[product];
    }
    if (products == 0)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--format none leaves nothing to write");
    const char *folder = request->folder = cli_text(arguments, "output");
    if (!folder || !*folder)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--output is missing; it names a folder");
    if (cli_has_extension(folder, ".flo .png .pfm .npy .jpg .mp4") && !cli_is_folder(folder))
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "too few names for a pair; and for clips, --output names a folder, not "
                        "\"%s\", and --format the format",
                        folder);
    if (cli_flag(arguments, "hint"))
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "--hint is for a pair; clips have --temporal-hints on");
    if (request->float16 && !cli_is_half(request, CLI_FLOW) &&
        !cli_is_half(request, CLI_CONFIDENCE))
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--float16 needs the format npy or stack");
    if (cli_flag(arguments, "bound") && !cli_has_layout(request, CLI_BOUNDED))
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "--bound needs the format denseflow or denseflow-png");
    return PXP_OK;
}

static pxp_status read_for_pair(const cli_arguments *arguments, cli_request *request,
                                pxp_error *error) {
    for (int i = 0; i < 2; i++)
        if (cli_is_video_name(arguments->operands[i]) || cli_is_folder(arguments->operands[i]))
            return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                            "two names are a pair of images, but \"%s\" is a clip; for several "
                            "clips, give their folder or a list",
                            arguments->operands[i]);
    for (const cli_option *option = cli_clip_options; option->name; option++)
        if (cli_flag(arguments, option->name))
            return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                            "--%s is for a video, a folder or a list, not for a pair",
                            option->name);
    for (cli_product product = 0; product < CLI_PRODUCTS; product++)
        request->wanted[product] = cli_flag(arguments, cli_product_option(product));
    return PXP_OK;
}

pxp_status cli_read_request(const cli_arguments *arguments, cli_request *request,
                            pxp_error *error) {
    *request = (cli_request){.float16 = cli_flag(arguments, "float16"),
                             .bound = DENSEFLOW_BOUND,
                             .end_frame = INT_MAX,
                             .shards = 1,
                             .allow_damage = cli_flag(arguments, "allow-damage"),
                             .overwrite = cli_flag(arguments, "overwrite")};
    CLI_TRY(cli_read_flow_options(arguments, &request->options, error));
    CLI_TRY(read_numbers(arguments, request, error));
    return (arguments->operand_count == 2 ? read_for_pair : read_for_clips)(arguments, request,
                                                                            error);
}

bool cli_has_layout(const cli_request *request, cli_layout layout) {
    for (int product = 0; product < CLI_PRODUCTS; product++)
        if (request->formats[product] && request->formats[product]->layout == layout)
            return true;
    return false;
}

bool cli_resumes_midway(const cli_request *request) {
    return !request->options.temporal_hints && !cli_has_layout(request, CLI_STACK) &&
           !cli_has_layout(request, CLI_VIDEO);
}

int cli_directions_computed(const cli_request *request) {
    return 1 + (request->direction == CLI_BOTH || request->wanted[CLI_CONFIDENCE] ||
                request->wanted[CLI_OCCLUSION]);
}
