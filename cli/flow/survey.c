#include "flow/survey.h"

#include "flow/folder.h"
#include "flow/source.h"
#include "flow/store.h"

#include <libgen.h>
#include <math.h>
#include <string.h>
#include <sys/statvfs.h>

enum {
    SAMPLE = 16 /* probing takes about a tenth of a second a clip */
};

static double bytes_a_pixel(const cli_request *request) {
    double bytes = 0;
    for (int product = 0; product < CLI_PRODUCTS; product++)
        if (request->wanted[product])
            bytes +=
                request->formats[product]->bytes[product] / (1 + cli_is_half(request, product));
    return (request->direction == CLI_BOTH ? 2 : 1) * bytes / pow(request->options.grid, 2);
}

/* A clip that cannot be probed counts as empty, and is reported in its turn. */
static void add_clip(cli_survey *survey, cli_clip *clip, const cli_request *request) {
    CLI_SCOPED(cli_source_close) cli_source source = {0};
    pxp_video_info info;
    pxp_error error;
    clip->expected_pairs = 0;
    if (cli_source_open(&source, clip, request, &error) || cli_source_probe(&source, &info, &error))
        return;
    const cli_usage usage = cli_folder_usage(clip->folder);
    const double pixels = (double)info.width * info.height;
    const double pairs = fmax((double)info.frames - request->options.step, 0);
    const bool keeps = !request->overwrite && cli_resumes_midway(request);
    const double done = keeps ? usage.results / fmax(cli_files_a_pair(request), 1) : 0;
    clip->expected_pairs = fmax(pairs - floor(done), 0);
    survey->pairs += clip->expected_pairs;
    survey->pixels += clip->expected_pairs * pixels;
    survey->bytes += pairs * pixels * bytes_a_pixel(request) - usage.bytes;
    survey->clip_pixels = fmax(survey->clip_pixels, clip->expected_pairs * pixels);
    survey->frame_pixels = fmax(survey->frame_pixels, pixels);
}

cli_survey cli_survey_clips(cli_clips *clips, const cli_request *request) {
    cli_survey survey = {0};
    int unfinished = 0, seen = 0, probed = 0;
    cli_clip *const end = clips->clips + clips->count;
    for (cli_clip *clip = clips->clips; clip < end; clip++)
        if (request->overwrite || cli_folder_state_of(clip->folder) != CLI_FINISHED) {
            clip->expected_pairs = NAN;
            unfinished++;
        }
    for (cli_clip *clip = clips->clips; clip < end; clip++)
        if (isnan(clip->expected_pairs) &&
            (int64_t)seen++ * SAMPLE >= (int64_t)probed * unfinished) {
            add_clip(&survey, clip, request);
            probed++;
        }
    for (cli_clip *clip = clips->clips; clip < end; clip++)
        if (isnan(clip->expected_pairs))
            clip->expected_pairs = survey.pairs / probed;
    const double factor = probed ? (double)unfinished / probed : 0;
    survey.pairs *= factor;
    survey.pixels *= factor;
    survey.bytes *= factor;
    return survey;
}

static const char *in_units(double bytes, char text[CLI_NAME_SIZE]) {
    const char *prefix = "kMGTP";
    for (bytes /= 1000; bytes >= 1000 && prefix[1]; prefix++)
        bytes /= 1000;
    snprintf(text, CLI_NAME_SIZE, "%.1f %cB", bytes, *prefix);
    return text;
}

pxp_status cli_check_space(const char *folder, double bytes, pxp_error *error) {
    cli_path path;
    CLI_TRY(cli_join(path, "", folder, error));
    char *existing = path;
    while (!cli_is_folder(existing) && strcmp(existing, ".") != 0)
        existing = dirname(existing);
    struct statvfs disk;
    if (statvfs(existing, &disk) != 0 || disk.f_blocks == 0) /* it does not tell */
        return PXP_OK;
    const double room = (double)disk.f_bavail * (double)disk.f_frsize;
    char needed[CLI_NAME_SIZE], left[CLI_NAME_SIZE];
    if (bytes <= room)
        return PXP_OK;
    return CLI_FAIL(error, PXP_ERROR_FILE,
                    "the results need about %s, but \"%s\" has %s of free space; use --grid, "
                    "--resize, --frames or a smaller --format, or add --no-space-check",
                    in_units(bytes, needed), folder, in_units(room, left));
}
