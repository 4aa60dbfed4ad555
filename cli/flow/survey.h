/* A guess at the work that is left, before any starts. */
#ifndef CLI_FLOW_SURVEY_H
#define CLI_FLOW_SURVEY_H

#include "flow/clips.h"

typedef struct cli_survey {
    double pairs, pixels; /* to compute */
    double bytes;         /* to write */
    double clip_pixels;   /* of the clip with the most */
    double frame_pixels;  /* of the largest frame */
} cli_survey;

/* Probes a sample of the unfinished clips, and sets each one's `expected_pairs`. */
cli_survey cli_survey_clips(cli_clips *clips, const cli_request *request);

/* Fails if `folder`, which need not exist yet, has no room for `bytes`. */
pxp_status cli_check_space(const char *folder, double bytes, pxp_error *error);

#endif
