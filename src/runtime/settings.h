/* Checking options against their table, and listing names in messages. */
#ifndef PXP_RUNTIME_SETTINGS_H
#define PXP_RUNTIME_SETTINGS_H

#include "pixelpair/settings.h"

/* Fails on the first field that is out of its range. */
pxp_status pxp_settings_check(const pxp_setting *table, const void *options, pxp_error *error);

/* Finds `name` in a list that ends with NULL, or fails with a message that lists the choices. */
pxp_status pxp_find_choice(const char *what, const char *const *choices, const char *name,
                           int *index, pxp_error *error);

#endif
