/* One call of JPEG distortion or chroma subsampling, as the caller made it. */
#ifndef PXP_JPEG_CALL_H
#define PXP_JPEG_CALL_H

#include "pixelpair/jpeg.h"

typedef struct pxp_jpeg_call {
    pxp_jpeg_options options;
    const pxp_qualities *qualities; /* or NULL */
    const pxp_image *inputs, *outputs;
    int length;    /* of both; 1 unless this is a list */
    bool is_list;  /* a quality then belongs to an entry, not to an image */
    bool compress; /* false for chroma subsampling */
} pxp_jpeg_call;

pxp_status pxp_jpeg_check_call(pxp_context *context, const pxp_jpeg_call *call, pxp_error *error);

/* Of qualities in host memory. */
static inline int64_t pxp_quality_at(const pxp_qualities *qualities, int index) {
    return qualities->is_int64 ? ((const int64_t *)qualities->values)[index]
                               : ((const int32_t *)qualities->values)[index];
}

/* How many images, or entries of a list, share each of the qualities. */
static inline int pxp_quality_span(const pxp_qualities *qualities) {
    return qualities && qualities->sequence_length ? qualities->sequence_length : 1;
}

/* Black and white of floats. */
static inline pxp_range pxp_jpeg_range(const pxp_jpeg_options *options) {
    const pxp_range range = options->value_range;
    return range.low < range.high ? range : (pxp_range){0, 1};
}

#endif
