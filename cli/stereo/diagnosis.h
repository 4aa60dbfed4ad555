/* Telling whether a pair was fit for stereo matching, and if not, why. */
#ifndef CLI_STEREO_DIAGNOSIS_H
#define CLI_STEREO_DIAGNOSIS_H

#include "common/frames.h"

typedef struct cli_diagnosis {
    double valid_share;             /* of the pixels, from 0 to 1 */
    double vertical_offset;         /* the median distance between the rows of a point, in pixels */
    char warning[PXP_MESSAGE_SIZE]; /* empty if nothing seems wrong */
} cli_diagnosis;

typedef struct cli_matched_pair {
    const cli_pair *pair; /* as it was matched */
    const pxp_stereo_options *options;
    const pxp_image *valid;  /* the left view's, packed */
    const pxp_image *inside; /* has data if the pair was rectified here */
} cli_matched_pair;

pxp_status cli_diagnose(pxp_context *context, const cli_matched_pair *matched,
                        cli_diagnosis *diagnosis, pxp_error *error);

#endif
