/* Handing an image to its format's encoder, and the result to an output. */
#include "io/failure.h"
#include "io/formats/formats.h"
#include "pixelpair/io/output.h"

#include <stdlib.h>

pxp_write_options pxp_write_defaults(void) {
    return (pxp_write_options){.jpeg_quality = 95};
}

pxp_status pxp_encode(FILE *stream, pxp_file_format format, const pxp_image *image,
                      const pxp_write_options *options, pxp_error *error) {
    const pxp_write_options chosen = options ? *options : pxp_write_defaults();
    const pxp_codec *codec = pxp_codec_of(format);
    if (!stream || !codec)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the stream is NULL or the format is unknown");
    if (chosen.jpeg_quality < 1 || chosen.jpeg_quality > 100)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "jpeg_quality must be from 1 to 100, not %d",
                        chosen.jpeg_quality);
    PXP_TRY(pxp_raster_check("the image to write", image, error));
    __attribute__((cleanup(pxp_rows_close))) pxp_rows rows = {0};
    PXP_TRY(pxp_rows_open(&rows, image, format, &chosen, error));
    return codec->encode(stream, &rows, error);
}

static pxp_status stage(const pxp_named_image *file, const pxp_write_options *options,
                        pxp_output **output, pxp_error *error) {
    pxp_file_format format;
    PXP_TRY(pxp_raster_check("the image to write", file->image, error));
    PXP_TRY(pxp_file_format_for(file->path, pxp_content_of(file->image), &format, error));
    PXP_TRY(pxp_output_open(file->path, output, error));
    return pxp_name_file(
        pxp_encode(pxp_output_stream(*output), format, file->image, options, error), "write",
        file->path, error);
}

pxp_status pxp_write_all(const pxp_named_image *files, int count, const pxp_write_options *options,
                         pxp_error *error) {
    if (!files || count < 1)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "there are no files to write");
    pxp_output **outputs = calloc((size_t)count, sizeof(pxp_output *));
    if (!outputs)
        return pxp_fail_system(error);
    pxp_status status = PXP_OK;
    for (int i = 0; i < count && status == PXP_OK; i++)
        if (files[i].path)
            status = stage(&files[i], options, &outputs[i], error);
    if (status == PXP_OK)
        status = pxp_output_commit(outputs, count, error);
    for (int i = 0; i < count; i++)
        pxp_output_destroy(&outputs[i]);
    free(outputs);
    return status;
}

pxp_status pxp_write(const char *path, const pxp_image *image, const pxp_write_options *options,
                     pxp_error *error) {
    if (!path)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the path is NULL");
    return pxp_write_all(&(pxp_named_image){path, image}, 1, options, error);
}
