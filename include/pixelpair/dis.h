/* The settings of Dense Inverse Search. */
#ifndef PIXELPAIR_DIS_H
#define PIXELPAIR_DIS_H

typedef struct pxp_dis_options {
    int patch_size;
} pxp_dis_options;

#endif
