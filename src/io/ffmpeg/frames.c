#include "io/ffmpeg/frames.h"

#include "io/formats/scanner.h"
#include "io/raster.h"

enum {
    HEADER_LINES = 7,
    HEADER_SIZE = 128
};

typedef struct pam_header {
    int64_t width, height, channels, white;
} pam_header;

static bool read_header(FILE *pipe, pam_header *header) {
    char text[HEADER_SIZE];
    size_t size = 0;
    for (int line = 0; line < HEADER_LINES; line++, size += strlen(text + size))
        if (!fgets(text + size, (int)(sizeof text - size), pipe))
            return false;
    pxp_scanner scanner = {(const uint8_t *)text, (const uint8_t *)text + size};
    return pxp_scan_word(&scanner, "P7") && pxp_scan_word(&scanner, "WIDTH") &&
           pxp_scan_number(&scanner, &header->width) && pxp_scan_word(&scanner, "HEIGHT") &&
           pxp_scan_number(&scanner, &header->height) && pxp_scan_word(&scanner, "DEPTH") &&
           pxp_scan_number(&scanner, &header->channels) && pxp_scan_word(&scanner, "MAXVAL") &&
           pxp_scan_number(&scanner, &header->white);
}

static pxp_status make_room(pam_header header, pxp_image *image, pxp_error *error) {
    PXP_TRY(pxp_raster_check_size(header.width, header.height, error));
    const pxp_type type = header.white > UINT8_MAX ? PXP_UINT16 : PXP_UINT8;
    const pxp_format colour = header.channels == 3 ? PXP_RGB : PXP_RGBA;
    const pxp_format format = header.channels == 1 ? PXP_GRAY : colour;
    if (image->data && image->type == type && image->format == format &&
        image->width == header.width && image->height == header.height)
        return PXP_OK;
    pxp_image_free(image);
    return pxp_raster_create(type, format, (int)header.width, (int)header.height, image, error);
}

static void swap_bytes(uint16_t *samples, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++)
        samples[i] = (uint16_t)(samples[i] << 8 | samples[i] >> 8);
}

pxp_status pxp_receive_frame(pxp_process *ffmpeg, pxp_image *image, bool *ended, pxp_error *error) {
    FILE *pipe = ffmpeg->pipes[0];
    pam_header header;
    *ended = ungetc(getc(pipe), pipe) == EOF && !ferror(pipe);
    if (*ended)
        return pxp_process_wait(ffmpeg, error);
    if (read_header(pipe, &header)) {
        PXP_TRY(make_room(header, image, error));
        if (fread(image->data, (size_t)image->image_stride, 1, pipe) == 1) {
            if (image->type == PXP_UINT16)
                swap_bytes(image->data, image->image_stride / 2);
            return PXP_OK;
        }
    }
    if (feof(pipe))
        PXP_TRY(pxp_process_wait(ffmpeg, error));
    return PXP_FAIL(error, PXP_ERROR_FILE, "ffmpeg did not send a whole frame");
}
