/* The results of a scene, for the subcommands that compute one. */
#ifndef CLI_GEOMETRY_ANALYSIS_H
#define CLI_GEOMETRY_ANALYSIS_H

#include "common/command.h"

/* The results point at the pose's values, so this must not be copied. */
typedef struct cli_analysis {
    pxp_scene_results results;
    double rotation[9], translation[3], inliers;
} cli_analysis;

/* Makes room for every result that the scene can give. Free it even on failure. */
pxp_status cli_analysis_allocate(const pxp_scene *scene, cli_analysis *analysis, pxp_error *error);

void cli_analysis_free(cli_analysis *analysis);

/* Four panels: the packed first frame with what moves in red, the flow, the rigid flow and the
 * residual flow. The flows have one scale. */
pxp_status cli_analysis_picture(const pxp_image *first, const cli_analysis *analysis,
                                pxp_image *picture, pxp_error *error);

/* In percent of the pixels. */
double cli_moving_share(const cli_analysis *analysis);

/* Of the turn from one rotation to the other; `from` may be NULL. */
double cli_degrees_between(const double from[9], const double to[9]);

#endif
