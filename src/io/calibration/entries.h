/* The named values of a calibration file, whatever its syntax. */
#ifndef PXP_IO_CALIBRATION_ENTRIES_H
#define PXP_IO_CALIBRATION_ENTRIES_H

#include "pixelpair/error.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    PXP_ENTRY_TEXT_SIZE = 64,
    PXP_ENTRY_NUMBERS = 16
};

typedef struct pxp_entry {
    char name[PXP_ENTRY_TEXT_SIZE];
    char word[PXP_ENTRY_TEXT_SIZE]; /* the first value that is no finite number, or else empty */
    double numbers[PXP_ENTRY_NUMBERS];
    int count; /* of numbers, including those that did not fit */
    int line;
} pxp_entry;

/* A zeroed list is empty. */
typedef struct pxp_entries {
    pxp_entry *items;
    int count, capacity;
} pxp_entries;

/* Appends an entry with no values. */
pxp_status pxp_entries_add(pxp_entries *entries, const char *name, int line, pxp_error *error);

/* Gives the last entry another value. Numbers are read in the thread's locale. */
void pxp_entries_add_value(pxp_entries *entries, const char *text);

void pxp_entries_free(pxp_entries *entries);

/* Whether `name` is one of `names`, which are separated by blanks. Case and punctuation do not
 * count, so cameraMatrix1 is camera_matrix_1. */
bool pxp_is_one_of(const char *name, const char *names);

/* The first entry with one of `names`, or NULL. */
const pxp_entry *pxp_entries_find(const pxp_entries *entries, const char *names);

/* Finds an entry that must be there, hold only numbers, and agree with any that repeats it. */
pxp_status pxp_entries_require(const pxp_entries *entries, const char *names,
                               const pxp_entry **entry, pxp_error *error);

/* The same for an entry of exactly `count` numbers, which it copies. */
pxp_status pxp_entries_read(const pxp_entries *entries, const char *names, int count,
                            double *numbers, pxp_error *error);

/* Reads lines of "name=values" or "name: values", and passes over any others. */
pxp_status pxp_parse_lines(const char *text, pxp_entries *entries, pxp_error *error);

/* An entry's name is its keys, joined by dots. It holds all the scalars of its sequence, or of the
 * `data` of its matrix. */
pxp_status pxp_parse_yaml(const char *text, pxp_entries *entries, pxp_error *error);

#endif
