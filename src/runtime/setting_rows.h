/* Rows of a table of settings that are named after their fields. The table's file defines
 * METHOD_FIELD(name) as a field's offset in the options. */
#ifndef PXP_RUNTIME_SETTING_ROWS_H
#define PXP_RUNTIME_SETTING_ROWS_H

#include "pixelpair/settings.h"

#define NUMBER(kind, name, min, max, help) \
    { #name, help, kind, METHOD_FIELD(name), min, max, NULL }
#define INT(name, min, max, help) NUMBER(PXP_SETTING_INT, name, min, max, help)
#define FLOAT(name, min, max, help) NUMBER(PXP_SETTING_FLOAT, name, min, max, help)
#define SWITCH(name, help) NUMBER(PXP_SETTING_SWITCH, name, 0, 1, help)
#define CHOICE(name, choices, help) \
    { #name, help, PXP_SETTING_CHOICE, METHOD_FIELD(name), 0, 0, choices }

#endif
