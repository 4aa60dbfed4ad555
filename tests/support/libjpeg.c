#include "support/libjpeg.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#ifndef LIBJPEG_TURBO_VERSION
#error "the tests need libjpeg-turbo: other versions of libjpeg resample differently"
#endif

typedef struct encoded {
    unsigned char *bytes;
    unsigned long size;
} encoded;

static void set_tables(j_compress_ptr encoder, const pxp_jpeg_options *options) {
    for (int table = 0; table < PXP_JPEG_TABLES; table++) {
        unsigned steps[PXP_JPEG_TABLE_SIZE];
        for (int i = 0; i < PXP_JPEG_TABLE_SIZE; i++)
            steps[i] = options->tables[table][i];
        jpeg_add_quant_table(encoder, table, steps, jpeg_quality_scaling(options->quality), TRUE);
    }
}

static encoded encode(const pxp_image *image, const pxp_jpeg_options *options, bool own_tables) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    encoded file = {0};
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &file.bytes, &file.size);
    encoder.image_width = (JDIMENSION)image->width;
    encoder.image_height = (JDIMENSION)image->height;
    encoder.input_components = pxp_format_channels(image->format);
    encoder.in_color_space = image->format == PXP_GRAY ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, options->quality, TRUE);
    if (own_tables)
        set_tables(&encoder, options);
    if (image->format != PXP_GRAY) {
        encoder.comp_info[0].h_samp_factor = options->subsampling & PXP_SUBSAMPLING_422 ? 2 : 1;
        encoder.comp_info[0].v_samp_factor = options->subsampling & PXP_SUBSAMPLING_440 ? 2 : 1;
    }
    jpeg_start_compress(&encoder, TRUE);
    for (int y = 0; y < image->height; y++)
        jpeg_write_scanlines(&encoder, &(JSAMPROW){sample_at(image, 0, 0, y, 0)}, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return file;
}

static void decode(encoded file, const pxp_image *image) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, file.bytes, file.size);
    jpeg_read_header(&decoder, TRUE);
    jpeg_start_decompress(&decoder);
    for (int y = 0; y < image->height; y++)
        jpeg_read_scanlines(&decoder, &(JSAMPROW){sample_at(image, 0, 0, y, 0)}, 1);
    jpeg_finish_decompress(&decoder);
    jpeg_destroy_decompress(&decoder);
}

pxp_image libjpeg_round_trip(const pxp_image *image, const pxp_jpeg_options *options,
                             bool own_tables) {
    const encoded file = encode(image, options, own_tables);
    const pxp_image decoded = new_image(PXP_UINT8, image->format, image->width, image->height, 1);
    decode(file, &decoded);
    free(file.bytes);
    return decoded;
}
