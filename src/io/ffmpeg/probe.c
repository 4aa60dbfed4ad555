/* A video's header, as ffprobe prints it: a line of KEY=VALUE for each entry. */
#include "io/failure.h"
#include "io/ffmpeg/containers.h"
#include "io/ffmpeg/process.h"
#include "io/raster.h"
#include "pixelpair/io/video.h"

#include <math.h>
#include <stdlib.h>

enum {
    LINE_SIZE = 256,
    MAX_FRAMES = INT32_MAX
};

typedef struct entries {
    double width, height, frames, rate, seconds, rotation;
} entries;

/* Keeps the first number or ratio that is given for `key`; "N/A" and "0/0" are none. */
static void take(const char *line, const char *key, double *value) {
    if (strncmp(line, key, strlen(key)) != 0 || *value != 0)
        return;
    char *end;
    double number = strtod(line + strlen(key), &end);
    if (*end == '/')
        number /= strtod(end + 1, NULL);
    *value = fabs(number) <= MAX_FRAMES ? number : 0;
}

static pxp_status read_entries(int file, entries *found, pxp_error *error) {
    // clang-format off
    const char *const arguments[] = {
        "ffprobe", "-loglevel", "error", PXP_VIDEO_FORMATS, PXP_FFMPEG_INPUT,
        "-select_streams", "V:0", "-of", "default=noprint_wrappers=1", "-show_entries",
        ("stream=width,height,nb_frames,avg_frame_rate,duration:stream_side_data_list:"
         "format=duration"), NULL};
    // clang-format on
    PXP_SCOPED_PROCESS ffprobe = {0};
    PXP_TRY(pxp_process_start(arguments, file, PXP_NO_FILE, &ffprobe, error));
    for (char line[LINE_SIZE]; fgets(line, sizeof line, ffprobe.pipes[0]);) {
        take(line, "width=", &found->width);
        take(line, "height=", &found->height);
        take(line, "nb_frames=", &found->frames);
        take(line, "avg_frame_rate=", &found->rate);
        take(line, "duration=", &found->seconds);
        take(line, "rotation=", &found->rotation);
    }
    return pxp_process_wait(&ffprobe, error);
}

static pxp_status probe(const char *path, pxp_video_info *info, pxp_error *error) {
    PXP_SCOPED_DESCRIPTOR file = PXP_NO_FILE;
    entries found = {0};
    PXP_TRY(pxp_container_open(path, &file, error));
    PXP_TRY(read_entries(file, &found, error));
    if (found.width == 0)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "it has no video");
    PXP_TRY(pxp_raster_check_size((int64_t)found.width, (int64_t)found.height, error));
    const bool on_its_side = labs(lround(found.rotation)) % 180 == 90;
    const double frames = found.frames > 0 ? found.frames : round(found.seconds * found.rate);
    *info = (pxp_video_info){.width = (int)(on_its_side ? found.height : found.width),
                             .height = (int)(on_its_side ? found.width : found.height),
                             .frames = (int64_t)fmax(0, fmin(frames, MAX_FRAMES)),
                             .rate = fmax(0, found.rate)};
    return PXP_OK;
}

pxp_status pxp_video_probe(const char *path, pxp_video_info *info, pxp_error *error) {
    if (!path || !info)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the path or the place for the result is NULL");
    return pxp_name_file(probe(path, info, error), "read", path, error);
}
