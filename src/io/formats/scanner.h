/* Reading the text headers of binary files, which end with no NUL and obey no locale. */
#ifndef PXP_IO_FORMATS_SCANNER_H
#define PXP_IO_FORMATS_SCANNER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct pxp_scanner {
    const uint8_t *next, *end;
} pxp_scanner;

#define PXP_BLANKS " \t\r\n"

/* Takes one character, if it is in `set`. */
static inline bool pxp_scan_one_of(pxp_scanner *text, const char *set) {
    const bool found = text->next < text->end && *text->next && strchr(set, *text->next);
    text->next += found;
    return found;
}

/* Takes all the next characters that are in `set`, and returns whether there were any. */
static inline bool pxp_scan_run_of(pxp_scanner *text, const char *set) {
    bool found = false;
    while (pxp_scan_one_of(text, set))
        found = true;
    return found;
}

/* Skips blanks, and takes `word` if it is next. */
static inline bool pxp_scan_word(pxp_scanner *text, const char *word) {
    pxp_scan_run_of(text, PXP_BLANKS);
    const size_t length = strlen(word);
    const bool found =
        (size_t)(text->end - text->next) >= length && memcmp(text->next, word, length) == 0;
    text->next += found ? length : 0;
    return found;
}

/* Skips blanks, and takes a whole number that fits in 63 bits. */
static inline bool pxp_scan_number(pxp_scanner *text, int64_t *number) {
    pxp_scan_run_of(text, PXP_BLANKS);
    const uint8_t *start = text->next;
    for (*number = 0; pxp_scan_one_of(text, "0123456789");) {
        if (*number >= INT64_MAX / 10)
            return false;
        *number = *number * 10 + (text->next[-1] - '0');
    }
    return text->next != start;
}

#endif
