/* Finding the picture that a site belongs to, and its place there. */
#ifndef PXP_JPEG_KERNELS_SITES_H
#define PXP_JPEG_KERNELS_SITES_H

#include "jpeg/shape.h"
#include "runtime/lanes/packed.h"

typedef struct site_place {
    pxp_jpeg_picture picture;
    char *scratch;   /* the picture's own */
    int column, row; /* in sites */
} site_place;

PXP_INLINE int search_list(const pxp_jpeg_sites *sites, pxp_jpeg_grid grid, int index) {
    int low = 0;
    for (int count = sites->list_length; count > 1; count -= count / 2)
        if (sites->list[low + count / 2].first_site[grid] <= index)
            low += count / 2;
    return low;
}

/* False for the few sites that only fill the stage's last row. */
PXP_INLINE bool place_site(const pxp_jpeg_sites *sites, pxp_jpeg_grid grid, pxp_site site,
                           site_place *place) {
    const int index = site.row * sites->columns + site.column;
    if (index >= sites->count)
        return false;
    if (sites->list)
        place->picture = sites->list[search_list(sites, grid, index)];
    else
        place->picture = sites->batch;
    const unsigned within = (unsigned)(index - place->picture.first_site[grid]);
    const unsigned across = (unsigned)sites_across(grid, place->picture.input.width);
    place->scratch = site.scratch + place->picture.scratch;
    place->column = (int)(within % across);
    place->row = (int)(within / across);
    return true;
}

#endif
