/* Point clouds, as binary little-endian PLY. */
#ifndef PIXELPAIR_IO_CLOUD_H
#define PIXELPAIR_IO_CLOUD_H

#include "pixelpair/image.h"

#include <stdio.h>

/* A point for each pixel, row by row. Those that are not finite are left out. The images have one
 * size, and `normals` and `colors` may be zeroed. */
typedef struct pxp_cloud {
    pxp_image points, normals; /* three channels of float32: x, y, z */
    /* Grey or colour. For uint16 and float32, white is the least 2^n - 1 that no sample exceeds, so
     * 12-bit data and floats up to 1 or 255 all look right. Black is 0, or -1 if floats reach down
     * to -1/2. */
    pxp_image colors;
    float max_depth; /* leaves out points with a greater z; 0 is no limit */
} pxp_cloud;

/* Fails unless the name ends in .ply, so that a program can refuse it before it starts to work. */
PXP_API pxp_status pxp_check_cloud_name(const char *path, pxp_error *error);

/* The file appears whole or not at all. `count` is NULL, or gets the number of points written. */
PXP_API pxp_status pxp_write_cloud(const char *path, const pxp_cloud *cloud, size_t *count,
                                   pxp_error *error);

/* Writes the file's bytes to a stream, and flushes it. */
PXP_API pxp_status pxp_encode_cloud(FILE *stream, const pxp_cloud *cloud, size_t *count,
                                    pxp_error *error);

#endif
