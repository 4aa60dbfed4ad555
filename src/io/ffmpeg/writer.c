/* Encoding a video. Frames go to ffmpeg through a socket, where, unlike in a pipe, its death is an
 * error and not a SIGPIPE for the whole program. */
#include "io/failure.h"
#include "io/ffmpeg/process.h"
#include "io/raster.h"
#include "pixelpair/io/video.h"

#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>

enum {
    TEXT_SIZE = 48,
    RATE_UNITS = 1001000 /* in a frame a second; exact for 12.5 and for 30000/1001 */
};

static const double MIN_RATE = 0.001, MAX_RATE = 1000;

struct pxp_video_writer {
    pxp_process ffmpeg;
    int socket;
    int width, height;
};

static pxp_status start(pxp_video_writer *writer, int file, double rate, pxp_error *error) {
    char size[TEXT_SIZE], ratio[TEXT_SIZE];
    snprintf(size, sizeof size, "%dx%d", writer->width, writer->height);
    snprintf(ratio, sizeof ratio, "%ld/%d",
             lround(fmin(fmax(rate, MIN_RATE), MAX_RATE) * RATE_UNITS), RATE_UNITS);
    /* x264's bytes depend on its count of threads, so that is fixed. */
    // clang-format off
    const char *const arguments[] = {
        PXP_FFMPEG, "-xerror", "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size,
        "-framerate", ratio, "-protocol_whitelist", "pipe", "-i", "pipe:0",
        "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p", "-colorspace", "smpte170m",
        "-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-threads", "8",
        "-fflags", "+bitexact", "-f", "mp4", PXP_FFMPEG_OUTPUT, NULL};
    // clang-format on
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pxp_fail_system(error);
    PXP_SCOPED_DESCRIPTOR theirs = ends[0];
    writer->socket = ends[1];
    return pxp_process_start(arguments, theirs, file, &writer->ffmpeg, error);
}

pxp_status pxp_video_writer_open(pxp_output *output, int width, int height, double rate,
                                 pxp_video_writer **writer, pxp_error *error) {
    if (!output || !writer)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the output or the place for the writer is NULL");
    *writer = NULL;
    if (width < 1 || height < 1 || !(rate > 0))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "a video's size and rate must be above 0");
    *writer = malloc(sizeof **writer);
    if (!*writer)
        return pxp_fail_system(error);
    **writer = (pxp_video_writer){.socket = PXP_NO_FILE, .width = width, .height = height};
    const pxp_status status = start(*writer, fileno(pxp_output_stream(output)), rate, error);
    if (status != PXP_OK)
        pxp_video_writer_close(writer);
    return status;
}

pxp_status pxp_video_writer_finish(pxp_video_writer *writer, pxp_error *error) {
    if (!writer)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the writer is NULL");
    shutdown(writer->socket, SHUT_WR);
    PXP_TRY(pxp_process_wait(&writer->ffmpeg, error));
    return pxp_process_check_log(&writer->ffmpeg, error);
}

pxp_status pxp_video_write(pxp_video_writer *writer, const pxp_image *picture, pxp_error *error) {
    PXP_TRY(pxp_raster_check("the picture", picture, error));
    if (!writer || picture->type != PXP_UINT8 || picture->format != PXP_RGB ||
        !pxp_raster_is_packed(picture) || picture->width != writer->width ||
        picture->height != writer->height)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the picture must be packed 8-bit RGB of the video's size");
    const char *next = picture->data, *end = pxp_raster_at(picture, 0, picture->height);
    while (next < end) {
        const ssize_t sent = send(writer->socket, next, (size_t)(end - next), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            PXP_TRY(pxp_video_writer_finish(writer, error));
            return PXP_FAIL(error, PXP_ERROR_FILE, "ffmpeg stopped taking frames");
        }
        next += sent > 0 ? sent : 0;
    }
    return PXP_OK;
}

void pxp_video_writer_close(pxp_video_writer **writer) {
    if (!writer || !*writer)
        return;
    pxp_process_stop(&(*writer)->ffmpeg);
    pxp_close_descriptor(&(*writer)->socket);
    free(*writer);
    *writer = NULL;
}
