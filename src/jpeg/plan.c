#include "jpeg/plan.h"

#include "jpeg/shape.h"

#include <string.h>

enum {
    QUAD_BYTES = 16,
    MOST_ROWS = 1 << 15, /* of a stage; well within a CUDA grid */
    TABLE_ROWS = PXP_JPEG_TABLES * PXP_JPEG_TABLE_SIZE / PXP_LANES
};

static int chroma_shape(const pxp_jpeg_call *call) {
    return call->inputs->format == PXP_GRAY ? NO_CHROMA : (int)call->options.subsampling;
}

static bool is_one_stage(const pxp_jpeg_call *call) {
    return !call->compress && call->inputs->type == PXP_UINT8 && chroma_shape(call) != NO_CHROMA;
}

/* Whether each row, and each plane if there are several, starts at a multiple of `bytes`. */
static bool is_aligned(const pxp_image *image, pxp_jpeg_layout layout, uintptr_t bytes) {
    const bool has_planes = layout == PXP_LAYOUT_PLANAR && image->format != PXP_GRAY;
    const ptrdiff_t strides = image->row_stride | (has_planes ? image->channel_stride : 0) |
                              (image->count > 1 ? image->image_stride : 0);
    return ((uintptr_t)image->data | (uintptr_t)strides) % bytes == 0;
}

static pxp_jpeg_layout find_layout(const pxp_image *image) {
    const ptrdiff_t size = (ptrdiff_t)pxp_type_size(image->type);
    const int channels = pxp_format_channels(image->format);
    if (image->pixel_stride == size)
        return PXP_LAYOUT_PLANAR;
    if (image->channel_stride != size || image->pixel_stride != channels * size)
        return PXP_LAYOUT_STRIDED;
    if (channels == 3)
        return PXP_LAYOUT_INTERLEAVED;
    return size == 1 && is_aligned(image, PXP_LAYOUT_WORDS, 4) ? PXP_LAYOUT_WORDS
                                                               : PXP_LAYOUT_STRIDED;
}

static void choose_layouts(pxp_jpeg_picture *picture, bool on_gpu) {
    const pxp_image *input = &picture->input;
    picture->input_layout = find_layout(input);
    picture->output_layout = find_layout(&picture->output);
    if (picture->output_layout == PXP_LAYOUT_WORDS && picture->input_layout != PXP_LAYOUT_WORDS)
        picture->output_layout = PXP_LAYOUT_STRIDED; /* its alpha does not come in words */
    picture->aligned = !on_gpu || is_aligned(input, picture->input_layout, QUAD_BYTES);
    if (picture->input_layout == PXP_LAYOUT_STRIDED)
        return;
    const bool overreads = !picture->aligned && input->type == PXP_UINT8;
    picture->packed_width =
        input->width - (overreads ? pxp_divide_up(QUAD_BYTES, (int)input->pixel_stride) : 0);
    if (input->row_stride == input->width * input->pixel_stride &&
        input->width >= PXP_RUN_PIXELS + QUAD_BYTES)
        picture->wrapping_rows = input->height - 1;
}

void pxp_jpeg_add_picture(pxp_jpeg_job *job, const pxp_image *input, const pxp_image *output) {
    pxp_jpeg_picture picture = {.input = *input, .output = *output};
    choose_layouts(&picture, job->on_gpu);
    const bool one_stage = is_one_stage(job->call);
    if (!one_stage)
        picture.scratch =
            pxp_plan_reserve(job->plan, (size_t)lay_out_planes(input, chroma_shape(job->call)).end);
    /* The strips of paint_strips start a row above the image. */
    const int rows[PXP_GRIDS] = {[PXP_GRID_TILES] = count_tiles(input->height),
                                 [PXP_GRID_STRIPS] = pxp_divide_up(input->height + !one_stage, 2)};
    for (pxp_jpeg_grid grid = 0; grid < PXP_GRIDS; grid++) {
        picture.first_site[grid] = job->sites[grid];
        job->sites[grid] += sites_across(grid, input->width) * rows[grid];
    }
    job->pictures++;
    job->latest = picture;
}

/* Orders the weights of red, green and blue for vi_weigh_bytes. */
static void pack_weights(const int rgb[3], bool reversed, int32_t packed[2]) {
    const int16_t weights[4] = {(int16_t)rgb[reversed ? 2 : 0], (int16_t)(rgb[1] / 2),
                                (int16_t)(rgb[1] - rgb[1] / 2), (int16_t)rgb[reversed ? 0 : 2]};
    memcpy(packed, weights, sizeof weights);
}

/* kernels/color.h has the formulas. The chroma's order here is Cr, Cb. */
static pxp_jpeg_palette make_palette(pxp_format format) {
    static const int TO_LUMA[3] = {19595, 38470, 7471};
    static const int TO_CHROMA[2][3] = {{-32768, 27439, 5329}, {11059, 21709, -32768}};
    static const int TO_OWN[2] = {22971, 29033}, TO_GREEN[2] = {-46802 / 2, -22554 / 2};
    const bool reversed = format == PXP_BGR || format == PXP_BGRA;
    pxp_jpeg_palette palette;
    pack_weights(TO_LUMA, reversed, palette.to_luma);
    for (int i = 0; i < 2; i++) {
        pack_weights(TO_CHROMA[i ^ reversed], reversed, palette.to_chroma[i]);
        palette.to_own[i] = TO_OWN[i ^ reversed];
        palette.to_green[i] = TO_GREEN[i ^ reversed];
    }
    return palette;
}

/* `sites` is the first field of the kernel's arguments. */
static void add_stage(const pxp_jpeg_job *job, const pxp_kernel *kernel, pxp_jpeg_sites *sites,
                      pxp_jpeg_grid grid) {
    sites->count = job->sites[grid];
    sites->columns = pxp_round_up(pxp_divide_up(sites->count, MOST_ROWS), PXP_BLOCK_COLUMNS);
    pxp_plan_add(job->plan, kernel, sites, sites->columns,
                 pxp_divide_up(sites->count, sites->columns));
}

static void add_tables(const pxp_jpeg_job *job, const pxp_jpeg_sites *sites,
                       const void *qualities) {
    const pxp_qualities *given = job->call->qualities;
    pxp_scale_tables_args args = {.list = sites->list,
                                  .qualities = qualities,
                                  .quality = job->call->options.quality,
                                  .is_int64 = given && given->is_int64,
                                  .sequence_length = pxp_quality_span(given)};
    if (job->call->is_list && !sites->list)
        args.sequence_length = PXP_MAX_COUNT; /* the items are the images of its only entry */
    memcpy(args.tables, job->call->options.tables, sizeof args.tables);
    pxp_plan_add(job->plan, &pxp_scale_tables_kernel, &args, TABLE_ROWS, job->pictures);
}

static void add_tiles(const pxp_jpeg_job *job, const pxp_strips_args *strips) {
    static const pxp_kernel *const KERNELS[] = {[PXP_SUBSAMPLING_444] = &pxp_code_444_tiles_kernel,
                                                [PXP_SUBSAMPLING_422] = &pxp_code_422_tiles_kernel,
                                                [PXP_SUBSAMPLING_440] = &pxp_code_440_tiles_kernel,
                                                [PXP_SUBSAMPLING_420] = &pxp_code_420_tiles_kernel,
                                                [NO_CHROMA] = &pxp_code_gray_tiles_kernel};
    const pxp_range range = pxp_jpeg_range(&job->call->options);
    pxp_code_tiles_args args = {.sites = strips->sites,
                                .palette = strips->palette,
                                .first_outlier = job->first_outlier,
                                .black = range.low,
                                .levels_per_unit = 255 / (range.high - range.low),
                                .quantize = job->call->compress && !job->dry_run};
    add_stage(job, KERNELS[chroma_shape(job->call)], &args.sites, PXP_GRID_TILES);
}

static const pxp_kernel *choose_strips_kernel(const pxp_jpeg_call *call) {
    static const pxp_kernel *const SUBSAMPLE[] = {
        [PXP_SUBSAMPLING_444] = &pxp_subsample_444_strips_kernel,
        [PXP_SUBSAMPLING_422] = &pxp_subsample_422_strips_kernel,
        [PXP_SUBSAMPLING_440] = &pxp_subsample_440_strips_kernel,
        [PXP_SUBSAMPLING_420] = &pxp_subsample_420_strips_kernel};
    const int shape = chroma_shape(call);
    if (shape == NO_CHROMA)
        return &pxp_paint_gray_strips_kernel;
    if (is_one_stage(call))
        return SUBSAMPLE[shape];
    return halves_width(shape) ? &pxp_paint_halved_strips_kernel : &pxp_paint_full_strips_kernel;
}

void pxp_jpeg_plan(const pxp_jpeg_job *job, const pxp_jpeg_picture *list, const void *qualities) {
    const pxp_jpeg_call *call = job->call;
    const pxp_range range = pxp_jpeg_range(&call->options);
    const double level_size = ((double)range.high - range.low) / 255;
    pxp_strips_args strips = {
        .sites = {.batch = job->latest,
                  .list = list,
                  .list_length = job->pictures,
                  .subsampling = call->options.subsampling},
        .palette = make_palette(call->inputs->format),
        .black = range.low,
        .level_size = {(float)level_size, (float)(level_size - (float)level_size)},
        .smooth = call->compress};
    if (!is_one_stage(call)) {
        add_tables(job, &strips.sites, qualities);
        add_tiles(job, &strips);
    }
    if (!job->dry_run)
        add_stage(job, choose_strips_kernel(call), &strips.sites, PXP_GRID_STRIPS);
}
