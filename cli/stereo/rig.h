/* The calibration that a command line gives, and the rectifying of a pair with it. */
#ifndef CLI_STEREO_RIG_H
#define CLI_STEREO_RIG_H

#include "common/frames.h"

/* --calib and --rectified, or --focal, --baseline, --cx, --cy and --doffs. */
extern const cli_option cli_rig_options[];

typedef struct cli_rig {
    bool known; /* whether there is a calibration */
    pxp_calibration calibration;
    pxp_image inside[2]; /* after rectifying, masks of the pixels that each camera saw */
} cli_rig;

pxp_status cli_read_rig(const cli_arguments *arguments, cli_rig *rig, pxp_error *error);

/* Completes the calibration for the pair's size, and rectifies the pair if it is raw. */
pxp_status cli_apply_rig(const cli_arguments *arguments, pxp_geometry *geometry, cli_rig *rig,
                         cli_pair *pair, pxp_error *error);

/* Makes the packed results of one view say that nothing was measured where its camera saw nothing.
 */
void cli_reject_unseen(const cli_rig *rig, pxp_side side, bool dense,
                       const pxp_stereo_result *matches);

void cli_rig_free(cli_rig *rig);

#endif
