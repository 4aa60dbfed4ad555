/* Where an operation spent its time. */
#ifndef PIXELPAIR_TIMING_H
#define PIXELPAIR_TIMING_H

typedef struct pxp_timing {
    const char *stage; /* such as "pyramid" or "search"; a static string */
    int level;         /* of the pyramid; 0 is the full size */
    double milliseconds;
} pxp_timing;

#endif
