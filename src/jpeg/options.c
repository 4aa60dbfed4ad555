/* The defaults of JPEG distortion, and the table of its settings. */
#include "pixelpair/jpeg.h"

#define FIELD(name) offsetof(pxp_jpeg_options, name)

static const char *const SUBSAMPLINGS[] = {"444", "422", "440", "420", NULL};

static const pxp_setting SETTINGS[] = {
    {"quality", "from 1 to 100; 0 counts as 1", PXP_SETTING_INT, FIELD(quality), 0, 100, NULL},
    {"subsampling", "the chroma's size: whole, half as wide, half as high, or both",
     PXP_SETTING_CHOICE, FIELD(subsampling), 0, 0, SUBSAMPLINGS},
    {"value_range", "black and white of float images; auto is 0,1", PXP_SETTING_RANGE,
     FIELD(value_range), 0, 0, NULL},
    {0}};

const pxp_setting *pxp_jpeg_settings(void) {
    return SETTINGS;
}

pxp_jpeg_options pxp_jpeg_defaults(void) {
    /* Tables K.1 and K.2 of ITU-T T.81. */
    /* clang-format off */
    return (pxp_jpeg_options){
        .quality = 50,
        .subsampling = PXP_SUBSAMPLING_420,
        .tables = {{16, 11, 10, 16,  24,  40,  51,  61,
                    12, 12, 14, 19,  26,  58,  60,  55,
                    14, 13, 16, 24,  40,  57,  69,  56,
                    14, 17, 22, 29,  51,  87,  80,  62,
                    18, 22, 37, 56,  68, 109, 103,  77,
                    24, 35, 55, 64,  81, 104, 113,  92,
                    49, 64, 78, 87, 103, 121, 120, 101,
                    72, 92, 95, 98, 112, 100, 103,  99},
                   {17, 18, 24, 47, 99, 99, 99, 99,
                    18, 21, 26, 66, 99, 99, 99, 99,
                    24, 26, 56, 99, 99, 99, 99, 99,
                    47, 66, 99, 99, 99, 99, 99, 99,
                    99, 99, 99, 99, 99, 99, 99, 99,
                    99, 99, 99, 99, 99, 99, 99, 99,
                    99, 99, 99, 99, 99, 99, 99, 99,
                    99, 99, 99, 99, 99, 99, 99, 99}}};
    /* clang-format on */
}
