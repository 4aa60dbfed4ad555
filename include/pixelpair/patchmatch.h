/* The settings of slanted PatchMatch. pxp_stereo_settings() gives each one's range, and
 * docs/stereo.md the presets' values. */
#ifndef PIXELPAIR_PATCHMATCH_H
#define PIXELPAIR_PATCHMATCH_H

#include <stdbool.h>

typedef struct pxp_patchmatch_options {
    int iterations;
    int seed;
} pxp_patchmatch_options;

#endif
