/* One clip's way from its frames to its files, through four stages that overlap. */
#ifndef CLI_FLOW_EXTRACT_H
#define CLI_FLOW_EXTRACT_H

#include "flow/manifest.h"
#include "flow/progress.h"

enum {
    CLI_DECODE,
    CLI_ESTIMATE,
    CLI_WRITE,
    CLI_APPEND, /* to the manifest, stacks and videos, in order */
    CLI_STAGES
};

/* What works on one clip after another. */
typedef struct cli_extractor {
    const cli_request *request;
    pxp_flow *estimator;
    int threads; /* for decoding images, and as many for writing */
    int slots;   /* frames under way */
    cli_progress *progress;
} cli_extractor;

typedef struct cli_outcome {
    cli_totals totals; /* with those of earlier runs */
    int computed;      /* pairs, in this run */
    bool write_failed; /* as on a full disk, where other clips would fail too */
    double seconds[CLI_STAGES];
} cli_outcome;

/* Fills `outcome` even on failure. */
pxp_status cli_extract(const cli_extractor *extractor, const cli_clip *clip, cli_outcome *outcome,
                       pxp_error *error);

#endif
