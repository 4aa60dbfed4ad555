/* What the options of pixelpair flow ask for. */
#ifndef CLI_FLOW_REQUEST_H
#define CLI_FLOW_REQUEST_H

#include "common/command.h"

/* What can be written about a pair, for each of its two sides. */
typedef enum cli_product {
    CLI_FLOW,
    CLI_CONFIDENCE,
    CLI_OCCLUSION,
    CLI_PICTURE,
    CLI_PRODUCTS
} cli_product;

typedef enum cli_direction {
    CLI_FORWARD,
    CLI_BACKWARD,
    CLI_BOTH,
    CLI_SIDES = CLI_BOTH
} cli_direction;

extern const char *const cli_product_names[], *const cli_direction_names[];

typedef enum cli_layout {
    CLI_FILES,   /* one for each pair */
    CLI_BOUNDED, /* two 8-bit images for each pair */
    CLI_STACK,   /* one array for the clip */
    CLI_VIDEO    /* one video for the clip */
} cli_layout;

/* A way to store a clip's product. */
typedef struct cli_format {
    const char *name, *extension;
    cli_layout layout;
    double bytes[CLI_PRODUCTS]; /* a pixel, and on the low side if compressed; 0 if it cannot */
} cli_format;

enum {
    CLI_MAX_JOBS = 64
};

typedef struct cli_request {
    pxp_flow_options options;
    cli_direction direction;
    bool wanted[CLI_PRODUCTS];
    pxp_size size;
    float max_length; /* of the pictures; 0 leaves it open */
    bool float16;

    /* For clips only */
    const char *folder;
    const cli_format *formats[CLI_PRODUCTS]; /* of those that are wanted */
    float bound;
    int first_frame, end_frame;
    int shard, shards;
    int jobs; /* 0 leaves it open */
    bool allow_damage, overwrite;
} cli_request;

extern const cli_option cli_pair_options[], cli_clip_options[];

/* Two operands are a pair, and one names clips. */
pxp_status cli_read_request(const cli_arguments *arguments, cli_request *request, pxp_error *error);

static inline bool cli_wants(const cli_request *request, int side, int product) {
    return request->wanted[product] &&
           (request->direction == CLI_BOTH || (int)request->direction == side);
}

/* The option that names a pair's file. */
static inline const char *cli_product_option(int product) {
    return product == CLI_FLOW ? "output" : cli_product_names[product];
}

/* Whether a clip's product is stored in float16. */
bool cli_is_half(const cli_request *request, int product);

bool cli_has_layout(const cli_request *request, cli_layout layout);

/* False if what is left of a clip depends on the pairs that are done, which are computed again. */
bool cli_resumes_midway(const cli_request *request);

/* 1 or 2: how many the estimator has to compute. */
int cli_directions_computed(const cli_request *request);

#endif
