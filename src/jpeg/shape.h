/* How a picture divides into sites and planes. The plan and the kernels share these. */
#ifndef PXP_JPEG_SHAPE_H
#define PXP_JPEG_SHAPE_H

#include "jpeg/kernels.h"

#ifdef __CUDACC__
#define SHAPE_INLINE static __device__ __forceinline__
#else
#define SHAPE_INLINE static inline
#endif

enum {
    NO_CHROMA = 4 /* stands beside the values of pxp_subsampling, for grey */
};

SHAPE_INLINE bool halves_width(int shape) {
    return shape & PXP_HALVE_WIDTH;
}

SHAPE_INLINE bool halves_height(int shape) {
    return shape & PXP_HALVE_HEIGHT;
}

SHAPE_INLINE int count_tiles(int pixels) {
    return (int)((unsigned)(pixels + PXP_TILE_SIDE - 1) / PXP_TILE_SIDE);
}

SHAPE_INLINE int sites_across(pxp_jpeg_grid grid, int width) {
    const int tiles = count_tiles(width);
    return grid == PXP_GRID_TILES ? tiles : (int)((unsigned)(tiles + PXP_LANES - 1) / PXP_LANES);
}

/* Offsets in a picture's scratch. PXP_MAX_PIXELS keeps them within an int. */
typedef struct plane_layout {
    int luma, luma_pitch, chroma, chroma_pitch, end;
} plane_layout;

SHAPE_INLINE plane_layout lay_out_planes(const pxp_image *image, int shape) {
    const int rows = count_tiles(image->height) * PXP_TILE_SIDE;
    plane_layout planes;
    planes.luma = sizeof(pxp_jpeg_header);
    planes.luma_pitch = count_tiles(image->width) * PXP_TILE_SIDE;
    planes.chroma = planes.luma + planes.luma_pitch * rows;
    planes.chroma_pitch = shape == NO_CHROMA ? 0 : 2 * planes.luma_pitch >> halves_width(shape);
    planes.end = planes.chroma + planes.chroma_pitch * (rows >> halves_height(shape));
    return planes;
}

#endif
