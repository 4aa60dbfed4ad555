/* The arguments of the JPEG kernels.
 *
 * A round trip has three stages:
 *   scale_tables   a quality becomes quantisation steps
 *   code_tiles     16x16 pixels become Y, Cb and Cr, go through the DCT, the quantiser and back,
 *                  and land in byte planes
 *   paint_strips   128x2 pixels take their chroma from their neighbours, and become RGB again
 * An image is read whole before any of it is written, so the output may be the input.
 *
 * Chroma subsampling of uint8 is one stage, subsample_strips. Floats must all be checked before
 * one is written, so they take the three stages, with nothing quantised and nothing smoothed.
 *
 * The kernels never ask which channel is red. The `first` chroma is that of channel 0 (Cr in RGB,
 * Cb in BGR), the `last` that of channel 2, and the palette holds the weights that follow. */
#ifndef PXP_JPEG_KERNELS_H
#define PXP_JPEG_KERNELS_H

#include "pixelpair/jpeg.h"
#include "runtime/kernel.h"

enum {
    PXP_RUN_PIXELS = 16, /* the part of a row that one lane holds */
    PXP_TILE_SIDE = PXP_RUN_PIXELS,
    PXP_STRIP_WIDTH = PXP_LANES * PXP_RUN_PIXELS,
    PXP_HALVE_WIDTH = PXP_SUBSAMPLING_422,
    PXP_HALVE_HEIGHT = PXP_SUBSAMPLING_440
};

typedef enum pxp_jpeg_layout {
    PXP_LAYOUT_STRIDED,     /* any strides, a sample at a time */
    PXP_LAYOUT_PLANAR,      /* each channel has packed rows; so has grey */
    PXP_LAYOUT_INTERLEAVED, /* three channels in packed rows */
    PXP_LAYOUT_WORDS        /* four uint8 channels in packed rows, each pixel an aligned word */
} pxp_jpeg_layout;

typedef enum pxp_jpeg_grid {
    PXP_GRID_TILES,
    PXP_GRID_STRIPS,
    PXP_GRIDS
} pxp_jpeg_grid;

PXP_BEGIN_ARGS

/* What each image has at the start of its scratch. Its luma plane follows, and then a plane of
 * pairs of first and last chroma. Both are padded to whole tiles. */
typedef struct pxp_jpeg_header {
    float steps[PXP_JPEG_TABLES][PXP_JPEG_TABLE_SIZE]; /* as the bits of integers */
    float reciprocals[PXP_JPEG_TABLES][PXP_JPEG_TABLE_SIZE];
    int32_t in_range;    /* 0 once a float has been found far outside the value range */
    int32_t padding[31]; /* aligns the planes */
} pxp_jpeg_header;

/* A batch of one size, whose images are the items of the job, or one image of a list. */
typedef struct pxp_jpeg_picture {
    pxp_image input, output;
    size_t scratch;
    pxp_jpeg_layout input_layout, output_layout;
    int aligned;       /* whether vi_load_quad may be told so */
    int packed_width;  /* of the input's columns, how many may be read as quads */
    int wrapping_rows; /* of its rows, how many may be read on into the next, and so all as quads */
    int unused;
    int first_site[PXP_GRIDS]; /* in a list */
    int entry, quality;        /* in a list: the caller's index, and the quality if on the host */
} pxp_jpeg_picture;

/* The sites of a stage are numbered in reading order through all pictures, so that no size
 * leaves part of a CUDA block idle, and a list is one item. */
typedef struct pxp_jpeg_sites {
    pxp_jpeg_picture batch;
    const pxp_jpeg_picture *list; /* takes the place of `batch` unless it is NULL */
    int list_length;
    int count, columns; /* of the stage's sites */
    pxp_subsampling subsampling;
} pxp_jpeg_sites;

/* Weights in fixed point: see kernels/color.h. */
typedef struct pxp_jpeg_palette {
    int32_t to_luma[2], to_chroma[2][2]; /* for vi_weigh_bytes */
    int32_t to_own[2], to_green[2];      /* from the first and the last chroma */
} pxp_jpeg_palette;

typedef struct pxp_scale_tables_args {
    uint8_t tables[PXP_JPEG_TABLES][PXP_JPEG_TABLE_SIZE];
    const pxp_jpeg_picture *list;
    const void *qualities; /* NULL for the picture's own, or else `quality` */
    int quality, is_int64, sequence_length, unused;
} pxp_scale_tables_args;

typedef struct pxp_code_tiles_args {
    pxp_jpeg_sites sites;
    pxp_jpeg_palette palette;
    int32_t *first_outlier; /* NULL, or lowered to each item or entry that is out of range */
    float black, levels_per_unit;
    int quantize, unused;
} pxp_code_tiles_args;

typedef struct pxp_strips_args {
    pxp_jpeg_sites sites;
    pxp_jpeg_palette palette;
    float black, level_size[2]; /* the size is a sum, exact to twice a float's precision */
    int smooth;
} pxp_strips_args;

PXP_END_ARGS

extern const pxp_kernel pxp_scale_tables_kernel;
extern const pxp_kernel pxp_code_gray_tiles_kernel, pxp_code_444_tiles_kernel,
    pxp_code_422_tiles_kernel, pxp_code_440_tiles_kernel, pxp_code_420_tiles_kernel;
extern const pxp_kernel pxp_paint_gray_strips_kernel, pxp_paint_full_strips_kernel,
    pxp_paint_halved_strips_kernel;
extern const pxp_kernel pxp_subsample_444_strips_kernel, pxp_subsample_422_strips_kernel,
    pxp_subsample_440_strips_kernel, pxp_subsample_420_strips_kernel;

#endif
