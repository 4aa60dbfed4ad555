/* Reading and writing videos through the programs ffmpeg and ffprobe, found on the PATH.
 *
 * They run without a shell and are handed open files, never names. A reader or a writer serves one
 * thread at a time. */
#ifndef PIXELPAIR_IO_VIDEO_H
#define PIXELPAIR_IO_VIDEO_H

#include "pixelpair/io/output.h"
#include "pixelpair/io/resize.h"

#include <stdbool.h>
#include <stdint.h>

/* What a video's header says. Only decoding can tell the true count of frames. */
typedef struct pxp_video_info {
    int width, height; /* upright */
    int64_t frames;    /* 0 if unknown */
    double rate;       /* mean frames a second; 0 if unknown */
} pxp_video_info;

PXP_API pxp_status pxp_video_probe(const char *path, pxp_video_info *info, pxp_error *error);

/* Zeros read all of an undamaged video at its own size. */
typedef struct pxp_video_options {
    int first_frame, frame_count; /* from 0; a count of 0 reads to the end */
    pxp_size size;
    bool allow_damage; /* take what ffmpeg can make of a damaged or truncated file */
} pxp_video_options;

typedef struct pxp_video_reader pxp_video_reader;

/* Starts ffmpeg and returns without waiting for it. NULL options mean zeros. */
PXP_API pxp_status pxp_video_open(const char *path, const pxp_video_options *options,
                                  pxp_video_reader **reader, pxp_error *error);

typedef struct pxp_video_frame {
    pxp_image image; /* upright; grey, RGB or RGBA; uint16 if the video has more than 8 bits */
    double seconds;  /* from the start of the video; NaN if it has no time */
} pxp_video_frame;

/* Gives each stored frame once, whatever its time, and then sets `ended`. `frame` is zeroed or an
 * earlier one, whose memory is used again; free its image with pxp_image_free. */
PXP_API pxp_status pxp_video_read(pxp_video_reader *reader, pxp_video_frame *frame, bool *ended,
                                  pxp_error *error);

/* Stops ffmpeg. Clears the pointer, which may hold NULL. */
PXP_API void pxp_video_close(pxp_video_reader **reader);

typedef struct pxp_video_writer pxp_video_writer;

/* Starts an H.264 MP4 in `output`, which must be a regular file and outlive the writer. An odd
 * width or height gains a black column or row. */
PXP_API pxp_status pxp_video_writer_open(pxp_output *output, int width, int height, double rate,
                                         pxp_video_writer **writer, pxp_error *error);

/* `picture` is packed PXP_RGB uint8 of the writer's size. */
PXP_API pxp_status pxp_video_write(pxp_video_writer *writer, const pxp_image *picture,
                                   pxp_error *error);

/* Waits for ffmpeg. The output can then be committed. */
PXP_API pxp_status pxp_video_writer_finish(pxp_video_writer *writer, pxp_error *error);

/* Stops ffmpeg. Clears the pointer, which may hold NULL. */
PXP_API void pxp_video_writer_close(pxp_video_writer **writer);

#endif
