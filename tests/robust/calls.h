/* Seeded calls of every operation through the public API, and digests of their results. The tests
 * of this folder make the same call in different circumstances. This needs no cmocka, so that it
 * can be cross-built with only a compiler. */
#ifndef PXP_TESTS_ROBUST_CALLS_H
#define PXP_TESTS_ROBUST_CALLS_H

#include "pixelpair/pixelpair.h"
#include "support/samples.h"

/* One of each object that keeps memory, and the options of every operation. */
typedef struct toolkit {
    pxp_context *context;
    pxp_flow *flow;
    pxp_stereo *stereo;
    pxp_geometry *geometry;
    pxp_jpeg *jpeg;
    pxp_flow_options flow_options;
    pxp_stereo_options stereo_options;
    pxp_warp_options warp_options;
    pxp_camera_options camera_options;
    pxp_scene_options scene_options;
    pxp_jpeg_options jpeg_options;
} toolkit;

/* Seed 0 gives the default options. Others give presets with some settings at their limits. */
toolkit toolkit_choose(uint64_t seed);

/* Close it even after a failure. */
pxp_status toolkit_open(toolkit *kit, pxp_backend backend, int threads, pxp_error *error);
void toolkit_close(toolkit *kit);

typedef enum call_layout {
    LAYOUT_PACKED,
    LAYOUT_SCATTERED, /* planar or not, with gaps, and some axes backwards */
    LAYOUT_FAR_ROWS,  /* these three put samples more than 2^32 bytes apart */
    LAYOUT_FAR_PLANES,
    LAYOUT_FAR_IMAGES,
    LAYOUT_DEVICE
} call_layout;

typedef struct call call;

typedef struct operation {
    const char *name;
    void (*prepare)(call *made);
    pxp_status (*run)(const call *made, const toolkit *kit, pxp_error *error);
} operation;

enum {
    OPERATION_COUNT = 15,
    MOST_IMAGES = 12
};

extern const operation OPERATIONS[OPERATION_COUNT];

/* NULL if there is none. */
const operation *operation_named(const char *name);

/* The layout changes no sample of the inputs, and so should change none of the results. */
typedef struct recipe {
    const operation *operation;
    uint64_t seed;
    int width, height, count;
    bool wild; /* floats may be NaN, infinite, huge or subnormal */
    call_layout layout;
} recipe;

/* What the API promises of every sample of a result. */
typedef enum promise {
    ANY_VALUE,
    FINITE,
    ZERO_TO_ONE,
    MASK
} promise;

typedef struct call_image {
    pxp_image view; /* as the operation gets it */
    pxp_image host;
    char *memory;
    size_t bytes;
    int grid; /* 0 if its size is not the frames' */
    bool is_result;
    promise promised;
} call_image;

struct call {
    recipe recipe;
    const toolkit *kit;
    uint64_t random;
    bool must_refuse;
    call_image images[MOST_IMAGES];
    int image_count;
};

/* A size from 1x1 up to this one, and a count from 1 to 3. */
recipe recipe_draw(const operation *chosen, uint64_t seed, int most_width, int most_height);

/* Makes the inputs, and results full of rubbish. Ends the program if it cannot. */
void call_prepare(call *made, recipe wanted, const toolkit *kit);

/* Makes the call use only the top left corner of its images. */
void call_crop(call *made, int width, int height);

typedef struct outcome {
    pxp_status status;
    uint64_t digest; /* of the bits of all results */
    long broken;     /* samples that are not as promised */
} outcome;

outcome call_results(const call *made);
void call_release(call *made);

/* All the steps at once. */
outcome call_once(recipe wanted, const toolkit *kit, pxp_error *error);

/* For an operation's `prepare`: each adds an image of the recipe's size and count. Later inputs
 * show the same pattern, a little moved, with samples from `low` to `high`. */
typedef struct sample_kind {
    pxp_type type;
    pxp_format format;
    int grid; /* 0 means 1 */
    int extra_images;
    int columns, rows; /* if not 0, the size in place of the recipe's */
} sample_kind;

const pxp_image *call_add_input(call *made, sample_kind kind, double low, double high);
void call_add_result(call *made, sample_kind kind, promise promised);

#endif
