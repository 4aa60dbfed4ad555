/* The whole API of the core library. Files, metrics, pictures and rendered scenes are in a second
 * library: see pixelpair/io.h. */
#ifndef PIXELPAIR_H
#define PIXELPAIR_H

#include "pixelpair/calibration.h"
#include "pixelpair/camera.h"
#include "pixelpair/context.h"
#include "pixelpair/depth.h"
#include "pixelpair/error.h"
#include "pixelpair/flow.h"
#include "pixelpair/geometry.h"
#include "pixelpair/image.h"
#include "pixelpair/jpeg.h"
#include "pixelpair/nvof.h"
#include "pixelpair/scene.h"
#include "pixelpair/settings.h"
#include "pixelpair/stereo.h"
#include "pixelpair/warp.h"

#endif
