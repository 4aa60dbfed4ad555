#include "io/ffmpeg/stills.h"

#include "io/failure.h"
#include "io/ffmpeg/frames.h"
#include "io/formats/exif.h"
#include "io/formats/samples.h"

#include <ctype.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    JPEG_EXIF_PREFIX_BYTES = 6 /* which many programs keep in a WebP */
};

enum {
    TIFF_COMPRESSION = 259,
    TIFF_TILE_WIDTH = 322,
    TIFF_SAMPLE_FORMAT = 339,
    TIFF_OLD_JPEG = 6,
    TIFF_JPEG = 7,
    TIFF_UNSIGNED = 1
};

#define HAS(file, offset, text)                    \
    ((file).size >= (offset) + sizeof(text) - 1 && \
     memcmp((file).data + (offset), text, sizeof(text) - 1) == 0)

/* ffmpeg's name for it, or NULL. Its PPM decoder reads all of Netpbm. */
static const char *decoder_of(pxp_bytes file) {
    if (HAS(file, 0, "BM") && HAS(file, 15, "\0\0\0")) /* the top of the header's small size */
        return "bmp";
    if (HAS(file, 0, "II*\0") || HAS(file, 0, "MM\0*"))
        return "tiff";
    if (HAS(file, 0, "RIFF") && HAS(file, 8, "WEBP"))
        return "webp";
    const bool is_netpbm = file.size > 2 && file.data[0] == 'P' && file.data[1] >= '1' &&
                           file.data[1] <= '7' && isspace(file.data[2]);
    return is_netpbm ? "ppm" : NULL;
}

bool pxp_is_ffmpeg_still(pxp_bytes file) {
    return decoder_of(file);
}

/* A WebP file has Exif in a chunk, and ffmpeg would make up the pixels of a short one. */
static pxp_status inspect_webp(pxp_bytes file, pxp_bytes *exif, pxp_error *error) {
    const uint64_t end = CHUNK_HEADER_BYTES + pxp_load_unsigned(file.data + 4, 4, false);
    if (end > file.size)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "the WebP is truncated");
    for (uint64_t chunk = RIFF_HEADER_BYTES; chunk + CHUNK_HEADER_BYTES <= end;) {
        const uint64_t body = chunk + CHUNK_HEADER_BYTES;
        const uint64_t size = pxp_load_unsigned(file.data + chunk + 4, 4, false);
        if (HAS(file, chunk, "EXIF") && body + size <= end)
            *exif = (pxp_bytes){file.data + body, size};
        if (HAS(file, chunk, "ANIM"))
            return PXP_FAIL(error, PXP_ERROR_FORMAT, "the WebP is an animation, not one image");
        chunk = body + size + size % 2;
    }
    return PXP_OK;
}

/* For these, ffmpeg reports success and gives a black picture, or the samples' raw bits. */
static pxp_status inspect_tiff(pxp_bytes file, pxp_error *error) {
    const uint64_t compression = pxp_tiff_number(file, TIFF_COMPRESSION);
    if (pxp_tiff_number(file, TIFF_SAMPLE_FORMAT) > TIFF_UNSIGNED)
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "the TIFF has signed or floating-point samples; save them as .npy or PFM");
    if (pxp_tiff_number(file, TIFF_TILE_WIDTH))
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "the TIFF is tiled; save it in strips, or as PNG");
    if (compression == TIFF_OLD_JPEG || compression == TIFF_JPEG)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "the TIFF is JPEG-compressed; save it as PNG");
    return PXP_OK;
}

/* Finds the file's Exif, and refuses what ffmpeg would quietly get wrong. */
static pxp_status inspect(pxp_bytes file, pxp_bytes *exif, pxp_error *error) {
    if (HAS(file, 0, "P5\r\n") || HAS(file, 0, "P6\r\n"))
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "its header has CRLF line ends, which in binary Netpbm shift the pixels; "
                        "write it in binary mode");
    if (strcmp(decoder_of(file), "webp") == 0)
        return inspect_webp(file, exif, error);
    if (strcmp(decoder_of(file), "tiff") != 0)
        return PXP_OK;
    *exif = file;
    return inspect_tiff(file, error);
}

/* ffmpeg gives every lossless WebP an alpha channel. */
static pxp_status drop_unused_alpha(pxp_image *image, pxp_error *error) {
    if (image->format != PXP_RGBA || image->type != PXP_UINT8)
        return PXP_OK;
    for (size_t i = 0; i < pxp_raster_pixels(image); i++)
        if (((const uint8_t *)image->data)[4 * i + 3] != UINT8_MAX)
            return PXP_OK;
    pxp_image colours = *image;
    colours.format = PXP_RGB;
    return pxp_raster_rearrange(image, &colours, error);
}

/* `hidden_chunk` is 0, or the offset of a WebP's Exif, which ffmpeg may take for damage. */
static pxp_status start_ffmpeg(pxp_bytes file, off_t hidden_chunk, pxp_process *ffmpeg,
                               pxp_error *error) {
    // clang-format off
    const char *const arguments[] = {
        PXP_FFMPEG, "-xerror", "-noautorotate",
        "-f", "image2", "-c:v", decoder_of(file), PXP_FFMPEG_INPUT,
        "-vf", PXP_FRAME_FILTER, "-frames:v", "1", PXP_FRAME_OUTPUT};
    // clang-format on
    PXP_SCOPED_DESCRIPTOR copy = memfd_create("image", MFD_CLOEXEC);
    for (ssize_t done; file.size; file = (pxp_bytes){file.data + done, file.size - (size_t)done})
        if (copy < 0 || (done = write(copy, file.data, file.size)) < 0)
            return pxp_fail_system(error);
    if (hidden_chunk && pwrite(copy, "JUNK", strlen("JUNK"), hidden_chunk) < 0)
        return pxp_fail_system(error);
    return pxp_process_start(arguments, copy, PXP_NO_FILE, ffmpeg, error);
}

pxp_status pxp_decode_ffmpeg_still(pxp_bytes file, pxp_image *image, pxp_error *error) {
    PXP_SCOPED_PROCESS ffmpeg = {0};
    pxp_bytes exif = {0};
    bool ended;
    const bool is_webp = strcmp(decoder_of(file), "webp") == 0;
    PXP_TRY(inspect(file, &exif, error));
    const off_t exif_chunk = is_webp && exif.data ? exif.data - file.data - CHUNK_HEADER_BYTES : 0;
    if (HAS(exif, 0, "Exif\0\0"))
        exif = (pxp_bytes){exif.data + JPEG_EXIF_PREFIX_BYTES, exif.size - JPEG_EXIF_PREFIX_BYTES};
    PXP_TRY(start_ffmpeg(file, exif_chunk, &ffmpeg, error));
    pxp_status status = pxp_receive_frame(&ffmpeg, image, &ended, error);
    if (status == PXP_OK)
        status = pxp_process_check_log(&ffmpeg, error);
    if (status == PXP_OK && ended)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "ffmpeg finds no picture in it");
    if (status == PXP_ERROR_FORMAT)
        return pxp_prefix_failure(status, "it is damaged, truncated or unsupported: ", error);
    if (status == PXP_OK && is_webp)
        status = drop_unused_alpha(image, error);
    return status == PXP_OK ? pxp_exif_turn_upright(exif, image, error) : status;
}
