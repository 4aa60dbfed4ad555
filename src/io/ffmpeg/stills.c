#include "io/ffmpeg/stills.h"

#include "io/failure.h"
#include "io/ffmpeg/frames.h"
#include "io/formats/exif.h"
#include "io/formats/samples.h"
#include "io/formats/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    JPEG_EXIF_PREFIX_BYTES = 6 /* which many programs keep in a WebP */
};

enum {
    TIFF_WIDTH = 256,
    TIFF_HEIGHT = 257,
    TIFF_BITS = 258,
    TIFF_COMPRESSION = 259,
    TIFF_TILE_WIDTH = 322,
    TIFF_SAMPLE_FORMAT = 339,
    TIFF_UNCOMPRESSED = 1,
    TIFF_OLD_JPEG = 6,
    TIFF_JPEG = 7,
    TIFF_UNSIGNED = 1
};

enum {
    BMP_HEADER_SIZE_OFFSET = 14,
    BMP_WIDTH_OFFSET = 18,
    BMP_HEIGHT_OFFSET = 22,
    BMP_BITS_OFFSET = 28,
    BMP_COMPRESSION_OFFSET = 30,
    BMP_HEADER_SIZE = 40 /* an older one has other fields */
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

/* ffmpeg allocates what a header claims before it misses the pixels. `bits` is the least that a
 * pixel takes, or 0 if they are compressed. */
static pxp_status check_claim(pxp_bytes file, int64_t width, int64_t height, uint64_t bits,
                              pxp_error *error) {
    const uint64_t least_bytes = (uint64_t)width * (uint64_t)height * bits / 8;
    return pxp_check_compressed(width, height, least_bytes, file, error);
}

static int64_t bmp_field(pxp_bytes file, size_t offset, size_t bytes) {
    return (int32_t)pxp_load_unsigned(file.data + offset, bytes, false);
}

static pxp_status inspect_bmp(pxp_bytes file, pxp_error *error) {
    if (file.size < BMP_HEADER_SIZE || bmp_field(file, BMP_HEADER_SIZE_OFFSET, 4) < BMP_HEADER_SIZE)
        return PXP_OK;
    const bool compressed = bmp_field(file, BMP_COMPRESSION_OFFSET, 4) != 0;
    return check_claim(file, bmp_field(file, BMP_WIDTH_OFFSET, 4),
                       llabs(bmp_field(file, BMP_HEIGHT_OFFSET, 4)),
                       compressed ? 0 : (uint64_t)bmp_field(file, BMP_BITS_OFFSET, 2), error);
}

static bool scan_netpbm_number(pxp_scanner *text, int64_t *number) {
    while (pxp_scan_word(text, "#"))
        while (text->next < text->end && !pxp_scan_one_of(text, "\r\n"))
            text->next++;
    return pxp_scan_number(text, number);
}

static pxp_status inspect_netpbm(pxp_bytes file, pxp_error *error) {
    if (HAS(file, 0, "P5\r\n") || HAS(file, 0, "P6\r\n"))
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "its header has CRLF line ends, which in binary Netpbm shift the pixels; "
                        "write it in binary mode");
    pxp_scanner text = {file.data + 2, file.data + file.size};
    int64_t width, height;
    if (!scan_netpbm_number(&text, &width) || !scan_netpbm_number(&text, &height))
        return PXP_OK; /* PAM, or damage that ffmpeg will name */
    return check_claim(file, width, height, HAS(file, 0, "P4") ? 1 : 8, error);
}

/* For the kinds that are refused here, ffmpeg reports success and gives a black picture, or the
 * samples' raw bits. */
static pxp_status inspect_tiff(pxp_bytes file, pxp_error *error) {
    const uint64_t compression = pxp_tiff_number(file, TIFF_COMPRESSION);
    if (pxp_tiff_number(file, TIFF_SAMPLE_FORMAT) > TIFF_UNSIGNED)
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "the TIFF has signed or floating-point samples; save them as .npy or PFM");
    if (pxp_tiff_number(file, TIFF_TILE_WIDTH))
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "the TIFF is tiled; save it in strips, or as PNG");
    if (compression == TIFF_OLD_JPEG || compression == TIFF_JPEG)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "the TIFF is JPEG-compressed; save it as PNG");
    const uint64_t width = pxp_tiff_number(file, TIFF_WIDTH);
    if (width == 0)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "the TIFF is damaged or truncated");
    const uint64_t bits = compression > TIFF_UNCOMPRESSED ? 0 : pxp_tiff_number(file, TIFF_BITS);
    return check_claim(file, (int64_t)width, (int64_t)pxp_tiff_number(file, TIFF_HEIGHT), bits,
                       error);
}

/* Finds the file's Exif, and refuses what ffmpeg would quietly get wrong. */
static pxp_status inspect(pxp_bytes file, pxp_bytes *exif, pxp_error *error) {
    const char *decoder = decoder_of(file);
    if (strcmp(decoder, "bmp") == 0)
        return inspect_bmp(file, error);
    if (strcmp(decoder, "ppm") == 0)
        return inspect_netpbm(file, error);
    if (strcmp(decoder, "webp") == 0)
        return inspect_webp(file, exif, error);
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

/* ffmpeg must be strict, or a TIFF is black from its first bad strip on. It then takes unknown TIFF
 * tags for damage, as it does some Exif of a WebP, so its copy has neither. */
static void hide_metadata(pxp_bytes file, pxp_bytes exif, uint8_t *copy) {
    /* Size, bits, compression, colour space, bit order, strips, planes, fax options, predictor,
     * palette and subsampling. */
    static const uint16_t PIXEL_TAGS[] = {256, 257, 258, 259, 262, 266, 273, 277, 278,
                                          279, 284, 292, 293, 317, 320, 530, 0};
    if (exif.data == file.data)
        pxp_tiff_keep_tags(copy, file.size, PIXEL_TAGS);
    else if (exif.data)
        memset(copy + (exif.data - file.data) - CHUNK_HEADER_BYTES, 'X', strlen("EXIF"));
}

static pxp_status start_ffmpeg(pxp_bytes file, pxp_bytes exif, pxp_process *ffmpeg,
                               pxp_error *error) {
    // clang-format off
    const char *const arguments[] = {
        PXP_FFMPEG, "-xerror", "-err_detect", "+explode", "-noautorotate",
        "-f", "image2", "-c:v", decoder_of(file), PXP_FFMPEG_INPUT,
        "-vf", PXP_FRAME_FILTER, "-frames:v", "1", PXP_FRAME_OUTPUT};
    // clang-format on
    PXP_SCOPED_DESCRIPTOR copy = memfd_create("image", MFD_CLOEXEC);
    for (ssize_t done = 0, now; (size_t)done < file.size; done += now)
        if (copy < 0 || (now = write(copy, file.data + done, file.size - (size_t)done)) < 0)
            return pxp_fail_system(error);
    void *bytes = mmap(NULL, file.size, PROT_READ | PROT_WRITE, MAP_SHARED, copy, 0);
    if (bytes == MAP_FAILED)
        return pxp_fail_system(error);
    hide_metadata(file, exif, bytes);
    munmap(bytes, file.size);
    return pxp_process_start(arguments, copy, PXP_NO_FILE, ffmpeg, error);
}

pxp_status pxp_decode_ffmpeg_still(pxp_bytes file, pxp_image *image, pxp_error *error) {
    PXP_SCOPED_PROCESS ffmpeg = {0};
    pxp_bytes exif = {0};
    bool ended;
    const bool is_webp = strcmp(decoder_of(file), "webp") == 0;
    PXP_TRY(inspect(file, &exif, error));
    PXP_TRY(start_ffmpeg(file, exif, &ffmpeg, error));
    if (HAS(exif, 0, "Exif\0\0"))
        exif = (pxp_bytes){exif.data + JPEG_EXIF_PREFIX_BYTES, exif.size - JPEG_EXIF_PREFIX_BYTES};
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
