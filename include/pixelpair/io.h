/* The whole API of the second library, pixelpair_io: files, videos, metrics, pictures and scenes.
 *
 * Its calls take single images in host memory, with any strides. They share no state, so any
 * thread may call them. */
#ifndef PIXELPAIR_IO_H
#define PIXELPAIR_IO_H

#include "pixelpair/io/calibration.h"
#include "pixelpair/io/cloud.h"
#include "pixelpair/io/files.h"
#include "pixelpair/io/metrics.h"
#include "pixelpair/io/output.h"
#include "pixelpair/io/pictures.h"
#include "pixelpair/io/render.h"
#include "pixelpair/io/resize.h"
#include "pixelpair/io/stack.h"
#include "pixelpair/io/video.h"

#endif
