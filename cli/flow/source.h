/* The frames of a clip, from a video or from image files. */
#ifndef CLI_FLOW_SOURCE_H
#define CLI_FLOW_SOURCE_H

#include "flow/clips.h"

/* Zeroed, it is closed. */
typedef struct cli_source {
    const cli_clip *clip;
    const cli_request *request;
    cli_names files;
    pxp_video_reader *video;
} cli_source;

/* Finds the files. Close the source even on failure. */
pxp_status cli_source_open(cli_source *source, const cli_clip *clip, const cli_request *request,
                           pxp_error *error);

/* The size after resizing, and a guess at the count of frames in the request's range. */
pxp_status cli_source_probe(const cli_source *source, pxp_video_info *info, pxp_error *error);

/* A hash of the files' names, sizes and times of modification. */
pxp_status cli_source_fingerprint(const cli_source *source, uint64_t *hash, pxp_error *error);

/* Call it once before reading. */
pxp_status cli_source_start(cli_source *source, int first_frame, pxp_error *error);

/* A video gives its frames in order, to one thread at a time. Image files serve any number. */
pxp_status cli_source_read(const cli_source *source, int number, pxp_video_frame *frame,
                           bool *ended, pxp_error *error);

/* The file that holds a frame. */
const char *cli_source_file(const cli_source *source, int number);

void cli_source_close(cli_source *source);

#endif
