/* Finding the clips that a name stands for, and giving each a folder of its own. */
#ifndef CLI_FLOW_CLIPS_H
#define CLI_FLOW_CLIPS_H

#include "common/listing.h"
#include "flow/request.h"

typedef struct cli_clip {
    char *path;   /* a video, a folder of frames, or the list that named `frames` */
    char *folder; /* for its results */
    bool is_video;
    cli_names frames;
    double expected_pairs; /* still to compute, as the survey guesses */
} cli_clip;

/* Zeroed, it is empty. */
typedef struct cli_clips {
    cli_clip *clips;
    int count, capacity;
} cli_clips;

/* Gives the request's shard of the clips, in natural order. Fails if any two of all the clips would
 * share a folder, or if results could land on an input. Free the clips even on failure. */
pxp_status cli_find_clips(const char *input, const cli_request *request, cli_clips *clips,
                          pxp_error *error);

void cli_clips_free(cli_clips *clips);

/* The paths of a clip's frames in order, or that of its video. Free them even on failure. */
pxp_status cli_clip_files(const cli_clip *clip, cli_names *paths, pxp_error *error);

#endif
