/* Opening a video file, and finding the truncations that ffmpeg takes for an early end. */
#ifndef PXP_IO_FFMPEG_CONTAINERS_H
#define PXP_IO_FFMPEG_CONTAINERS_H

#include "pixelpair/error.h"

/* Arguments that allow only formats which hold their own frames: a playlist could name any file. */
#define PXP_VIDEO_FORMATS                                                                        \
    "-format_whitelist",                                                                         \
        ("mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,nut,rm,dv,wtv,ivf,gif,apng,yuv4mpegpipe," \
         "h264,hevc,av1,obu,vc1,m4v,mpegvideo,mjpeg,mpjpeg,jpeg_pipe")

/* Close the descriptor even after a failure. */
pxp_status pxp_container_open(const char *path, int *file, pxp_error *error);

pxp_status pxp_container_check_whole(int file, pxp_error *error);

#endif
