/* Tables that describe the fields of an options struct. Each setting's name, meaning and range is
 * declared once; the library checks options against the table, and the command line and the
 * Python package build their own options from it. */
#ifndef PIXELPAIR_SETTINGS_H
#define PIXELPAIR_SETTINGS_H

#include "pixelpair/error.h"

#include <stddef.h>

typedef enum pxp_setting_kind {
    PXP_SETTING_INT,
    PXP_SETTING_FLOAT,
    PXP_SETTING_SWITCH,     /* a bool; "on" or "off" as text */
    PXP_SETTING_CHOICE,     /* an enum, whose values index `choices` */
    PXP_SETTING_RANGE,      /* a pxp_range; "LOW,HIGH" or "auto" as text */
    PXP_SETTING_INT_OR_AUTO /* an int, whose `max` leaves it to the library and is "auto" as text */
} pxp_setting_kind;

enum {
    PXP_SETTING_UNBOUNDED = 1 << 24 /* as `max`, or negated as `min`: no limit worth showing */
};

/* Two zeros leave the range to the library. */
typedef struct pxp_range {
    float low, high;
} pxp_range;

/* A table ends with an entry whose name is NULL. */
typedef struct pxp_setting {
    const char *name; /* in snake_case */
    const char *help; /* one line */
    pxp_setting_kind kind;
    size_t offset;              /* of the field in the options */
    double min, max;            /* for numbers, inclusive */
    const char *const *choices; /* for a choice, ending with NULL */
} pxp_setting;

/* Sets the field called `name` from text. An unknown name or a bad value changes nothing. */
PXP_API pxp_status pxp_settings_set(const pxp_setting *table, void *options, const char *name,
                                    const char *value, pxp_error *error);

enum {
    PXP_SETTING_TEXT_SIZE = 48
};

/* Writes a field as text that pxp_settings_set reads back to the same value. */
PXP_API void pxp_setting_format(const pxp_setting *setting, const void *options,
                                char text[PXP_SETTING_TEXT_SIZE]);

#endif
