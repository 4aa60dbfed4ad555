#include "robust/specimens.h"

#include "pixelpair/io.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    WIDTH = 9,
    HEIGHT = 5,
    PNG_HEADER_BYTES = 33,
    JPEG_HEADER_BYTES = 2
};

/* Passes on the file with `extra` inserted. */
static void take_with(specimen file, size_t at, specimen extra, specimen_taker *take,
                      void *context) {
    char bytes[4096];
    memcpy(mempcpy(mempcpy(bytes, file.bytes, at), extra.bytes, extra.size), file.bytes + at,
           file.size - at);
    take((specimen){bytes, file.size + extra.size}, context);
}

static void take_turned(specimen file, pxp_file_format format, specimen_taker *take,
                        void *context) {
    char chunk[] = "\0\0\0\x1a"
                   "eXIf" TURNING_EXIF "CRC.";
    const size_t size = sizeof chunk - 1;
    const uint32_t crc = __builtin_bswap32((uint32_t)crc32(0, (Bytef *)chunk + 4, size - 8));
    memcpy(chunk + size - sizeof crc, &crc, sizeof crc);
    if (format == PXP_FILE_PNG)
        take_with(file, PNG_HEADER_BYTES, (specimen){chunk, size}, take, context);
    if (format == PXP_FILE_JPEG)
        take_with(file, JPEG_HEADER_BYTES,
                  (specimen)SPECIMEN("\xff\xe1\0\x22"
                                     "Exif\0\0" TURNING_EXIF),
                  take, context);
}

/* In each format that can hold it. */
static void take_encoded(const pxp_image *image, specimen_taker *take, void *context) {
    for (pxp_file_format format = PXP_FILE_PNG; format <= PXP_FILE_NPY; format++) {
        char *bytes = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&bytes, &size);
        const bool encoded = pxp_encode(stream, format, image, NULL, NULL) == PXP_OK;
        fclose(stream);
        if (encoded) {
            take((specimen){bytes, size}, context);
            take_turned((specimen){bytes, size}, format, take, context);
        }
        free(bytes);
    }
}

void each_image(specimen_taker *take, void *context) {
    static const specimen BY_HAND[] = {
        SPECIMEN(
            "\x93NUMPY\x01\0\x3e\0{'descr': '>f2', 'fortran_order': True, 'shape': (2, 1, 2), }\n"
            "<\0<\1<\2<\3"),
        SPECIMEN("Pf\r\n1 1\r\n1.0\r\n?\x80\0\0")};
    float samples[WIDTH * HEIGHT * 2];
    for (int i = 0; i < WIDTH * HEIGHT * 2; i++)
        samples[i] = 1 + (float)(i * 37 % 101) / 7;
    const pxp_image images[] = {
        pxp_image_interleaved(samples, PXP_UINT8, PXP_RGB, WIDTH, HEIGHT),
        pxp_image_interleaved(samples, PXP_UINT16, PXP_GRAY, WIDTH, HEIGHT),
        pxp_image_interleaved(samples, PXP_FLOAT32, PXP_GRAY, WIDTH, HEIGHT),
        pxp_image_interleaved(samples, PXP_FLOAT32, PXP_XY, WIDTH, HEIGHT)};
    for (size_t i = 0; i < sizeof images / sizeof *images; i++)
        take_encoded(&images[i], take, context);
    for (size_t i = 0; i < sizeof BY_HAND / sizeof *BY_HAND; i++)
        take(BY_HAND[i], context);
}

void each_calibration(specimen_taker *take, void *context) {
    static const specimen FILES[] = {
        SPECIMEN("cam0=[90 0 30; 0 90 20; 0 0 1]\r\ncam1=[90 0 34; 0 90 20; 0 0 1]\r\ndoffs=4\r\n"
                 "baseline=250\r\nwidth=67\r\nheight=45\r\nndisp=30\r\n"),
        SPECIMEN("\xef\xbb\xbfS_rect_02: 64 48\nP_rect_02: 70 0 32 4 0 70 24 0 0 0 1 0\n"
                 "P_rect_03: 70 0 32 -33 0 70 24 0 0 0 1 0\n"),
        SPECIMEN(
            "%YAML:1.0\n---\nimage_size: [64, 48]\ndistortion_model: plumb_bob\n"
            "M1: !!opencv-matrix\n  rows: 3\n  dt: d\n  data:[70, 0, 32, 0, 70, 24, 0, 0, 1]\n"
            "M2: [71, 0, 31, 0, 71, 25, 0, 0, 1]\nD1: [-0.1, 0.02, 0, 0, 0]\n"
            "D2: [-0.1, 0.02, 0.001, 0]\nR: [1, 0, 0, 0, 1, 0, 0, 0, 1]\nT: [-0.2, 0.01, 0]\n"),
        SPECIMEN("Q: [1, 0, 0, -32, 0, 1, 0, -24, 0, 0, 0, 70, 0, 0, 5, 0]\n")};
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
        take(FILES[i], context);
}
