#include "io/calibration/entries.h"

#include "io/failure.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64,
    MOST_ENTRIES = 1 << 16
};

pxp_status pxp_entries_add(pxp_entries *entries, const char *name, int line, pxp_error *error) {
    if (entries->count == MOST_ENTRIES)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "it is past the limit of %d entries",
                        MOST_ENTRIES);
    if (entries->count == entries->capacity) {
        const int capacity = entries->capacity ? 2 * entries->capacity : FIRST_CAPACITY;
        pxp_entry *grown = realloc(entries->items, (size_t)capacity * sizeof *grown);
        if (!grown)
            return pxp_fail_system(error);
        entries->items = grown;
        entries->capacity = capacity;
    }
    pxp_entry *entry = &entries->items[entries->count++];
    *entry = (pxp_entry){.line = line};
    (void)snprintf(entry->name, sizeof entry->name, "%s", name);
    return PXP_OK;
}

void pxp_entries_add_value(pxp_entries *entries, const char *text) {
    pxp_entry *entry = &entries->items[entries->count - 1];
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number)) {
        if (!*entry->word)
            (void)snprintf(entry->word, sizeof entry->word, "%s", text);
    } else if (entry->count++ < PXP_ENTRY_NUMBERS) {
        entry->numbers[entry->count - 1] = number;
    }
}

void pxp_entries_free(pxp_entries *entries) {
    free(entries->items);
    *entries = (pxp_entries){0};
}

/* Whether `name` is the first of `names`. */
static bool is_first_of(const char *name, const char *names) {
    for (;; name++, names++) {
        name += strspn(name, " ._-\"'");
        names += strspn(names, "._-");
        if (!*name || !*names || *names == ' ')
            return !*name && (!*names || *names == ' ');
        if (tolower((unsigned char)*name) != tolower((unsigned char)*names))
            return false;
    }
}

bool pxp_is_one_of(const char *name, const char *names) {
    for (; *names; names += strspn(names, " ")) {
        if (is_first_of(name, names))
            return true;
        names += strcspn(names, " ");
    }
    return false;
}

const pxp_entry *pxp_entries_find(const pxp_entries *entries, const char *names) {
    for (int i = 0; i < entries->count; i++)
        if (pxp_is_one_of(entries->items[i].name, names))
            return &entries->items[i];
    return NULL;
}

static bool have_same_values(const pxp_entry *a, const pxp_entry *b) {
    bool same = a->count == b->count;
    for (int i = 0; i < PXP_ENTRY_NUMBERS; i++)
        same &= a->numbers[i] == b->numbers[i];
    return same;
}

pxp_status pxp_entries_require(const pxp_entries *entries, const char *names,
                               const pxp_entry **entry, pxp_error *error) {
    const pxp_entry *first = *entry = pxp_entries_find(entries, names);
    if (!first)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "it has no %.*s", (int)strcspn(names, " "), names);
    for (const pxp_entry *other = first; other < entries->items + entries->count; other++) {
        if (!pxp_is_one_of(other->name, names))
            continue;
        if (*other->word)
            return PXP_FAIL(error, PXP_ERROR_FORMAT,
                            "%s on line %d holds \"%s\", which is not a finite number", other->name,
                            other->line, other->word);
        if (!have_same_values(first, other))
            return PXP_FAIL(error, PXP_ERROR_FORMAT, "%s on line %d contradicts %s on line %d",
                            other->name, other->line, first->name, first->line);
    }
    return PXP_OK;
}

pxp_status pxp_entries_read(const pxp_entries *entries, const char *names, int count,
                            double *numbers, pxp_error *error) {
    const pxp_entry *entry;
    PXP_TRY(pxp_entries_require(entries, names, &entry, error));
    if (entry->count != count)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "%s on line %d must have %d number%s, not %d%s",
                        entry->name, entry->line, count, count == 1 ? "" : "s", entry->count,
                        entry->count > count ? " (decimals take a point, not a comma)" : "");
    memcpy(numbers, entry->numbers, (size_t)count * sizeof *numbers);
    return PXP_OK;
}

/* Takes the line apart in place. */
static pxp_status parse_line(char *line, int number, pxp_entries *entries, pxp_error *error) {
    static const char SEPARATORS[] = " ,;[]";
    line[strcspn(line, "#")] = '\0';
    char *values = strpbrk(line, "=:"), *rest;
    if (!values)
        return PXP_OK;
    char *name = line + strspn(line, " "), *end = values++;
    while (end > name && end[-1] == ' ')
        end--;
    *end = '\0';
    PXP_TRY(pxp_entries_add(entries, name, number, error));
    for (const char *value; (value = strtok_r(values, SEPARATORS, &rest)); values = NULL)
        pxp_entries_add_value(entries, value);
    return PXP_OK;
}

pxp_status pxp_parse_lines(const char *text, pxp_entries *entries, pxp_error *error) {
    char *copy = strdup(text), *rest = copy;
    if (!copy)
        return pxp_fail_system(error);
    pxp_status status = PXP_OK;
    for (int number = 1; rest && status == PXP_OK; number++)
        status = parse_line(strsep(&rest, "\n"), number, entries, error);
    free(copy);
    return status;
}
