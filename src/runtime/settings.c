#include "runtime/settings.h"

#include "runtime/error.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef union setting_value {
    int integer; /* also a choice */
    float real;
    bool on;
    pxp_range range;
} setting_value;

static const char AUTOMATIC[] = "auto";
static const char *const SWITCH_NAMES[] = {"off", "on", NULL};

static size_t value_size(const pxp_setting *setting) {
    static const size_t SIZES[] = {
        [PXP_SETTING_INT] = sizeof(int),         [PXP_SETTING_FLOAT] = sizeof(float),
        [PXP_SETTING_SWITCH] = sizeof(bool),     [PXP_SETTING_CHOICE] = sizeof(int),
        [PXP_SETTING_RANGE] = sizeof(pxp_range), [PXP_SETTING_INT_OR_AUTO] = sizeof(int)};
    return SIZES[setting->kind];
}

static setting_value read_field(const pxp_setting *setting, const void *options) {
    setting_value value = {0};
    memcpy(&value, (const char *)options + setting->offset, value_size(setting));
    return value;
}

static int count_choices(const char *const *choices) {
    int count = 0;
    while (choices[count])
        count++;
    return count;
}

pxp_status pxp_find_choice(const char *what, const char *const *choices, const char *name,
                           int *index, pxp_error *error) {
    char list[PXP_MESSAGE_SIZE / 2] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], name) == 0) {
            *index = i;
            return PXP_OK;
        }
        const size_t used = strlen(list);
        const char *separator = choices[i + 1] ? ", " : " or ";
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? separator : "", choices[i]);
    }
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be %s, not \"%s\"", what, list, name);
}

static pxp_status check_number(const pxp_setting *setting, float number, pxp_error *error) {
    if (number >= (float)setting->min && number <= (float)setting->max)
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be from %.10g to %.10g, not %.8g",
                    setting->name, setting->min, setting->max, number);
}

static bool is_automatic(pxp_range range) {
    return range.low == 0 && range.high == 0;
}

static pxp_status check_range(const pxp_setting *setting, pxp_range range, pxp_error *error) {
    if (is_automatic(range) || (range.low < range.high && isfinite(range.high - range.low)))
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                    "%s must be two finite numbers, the lower first, not %g and %g", setting->name,
                    range.low, range.high);
}

static bool is_choice(const pxp_setting *setting, int index) {
    return index >= 0 && index < count_choices(setting->choices);
}

static pxp_status check_value(const pxp_setting *setting, setting_value value, pxp_error *error) {
    if (setting->kind == PXP_SETTING_INT || setting->kind == PXP_SETTING_INT_OR_AUTO)
        return check_number(setting, (float)value.integer, error);
    if (setting->kind == PXP_SETTING_FLOAT)
        return check_number(setting, value.real, error);
    if (setting->kind == PXP_SETTING_RANGE)
        return check_range(setting, value.range, error);
    if (setting->kind == PXP_SETTING_CHOICE && !is_choice(setting, value.integer))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s has no choice number %d", setting->name,
                        value.integer);
    return PXP_OK;
}

pxp_status pxp_settings_check(const pxp_setting *table, const void *options, pxp_error *error) {
    for (const pxp_setting *setting = table; setting->name; setting++)
        PXP_TRY(check_value(setting, read_field(setting, options), error));
    return PXP_OK;
}

/* Numbers are written with a point, whatever locale the program has chosen. */
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous) {
    const locale_t c_locale = uselocale(previous);
    if (c_locale != previous)
        freelocale(c_locale);
}

/* Reads a number that ends at `terminator`, and returns what follows, or NULL. */
static const char *parse_number(const char *text, char terminator, float *number) {
    char *end;
    const locale_t previous = enter_c_locale();
    *number = strtof(text, &end);
    leave_c_locale(previous);
    return end != text && *end == terminator ? end + 1 : NULL;
}

static pxp_status parse_integer(const pxp_setting *setting, const char *text, int *integer,
                                pxp_error *error) {
    const bool has_auto = setting->kind == PXP_SETTING_INT_OR_AUTO;
    float number = (float)setting->max;
    const bool is_auto = has_auto && strcmp(text, AUTOMATIC) == 0;
    if (!is_auto && (!parse_number(text, '\0', &number) || number != floorf(number)))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be a whole number%s, not \"%s\"",
                        setting->name, has_auto ? " or auto" : "", text);
    PXP_TRY(check_number(setting, number, error));
    *integer = (int)number;
    return PXP_OK;
}

static pxp_status parse_range(const pxp_setting *setting, const char *text, pxp_range *range,
                              pxp_error *error) {
    *range = (pxp_range){0, 0};
    if (strcmp(text, AUTOMATIC) == 0)
        return PXP_OK;
    const char *rest = parse_number(text, ',', &range->low);
    if (rest && parse_number(rest, '\0', &range->high) && !is_automatic(*range))
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                    "%s must be LOW,HIGH with LOW below HIGH, or auto, not \"%s\"", setting->name,
                    text);
}

static pxp_status parse_value(const pxp_setting *setting, const char *text, setting_value *value,
                              pxp_error *error) {
    int index = 0;
    switch (setting->kind) {
    case PXP_SETTING_INT:
    case PXP_SETTING_INT_OR_AUTO:
        return parse_integer(setting, text, &value->integer, error);
    case PXP_SETTING_RANGE:
        return parse_range(setting, text, &value->range, error);
    case PXP_SETTING_CHOICE:
        return pxp_find_choice(setting->name, setting->choices, text, &value->integer, error);
    case PXP_SETTING_SWITCH:
        PXP_TRY(pxp_find_choice(setting->name, SWITCH_NAMES, text, &index, error));
        value->on = index;
        return PXP_OK;
    case PXP_SETTING_FLOAT:
        break;
    }
    if (parse_number(text, '\0', &value->real))
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be a number, not \"%s\"", setting->name,
                    text);
}

pxp_status pxp_settings_set(const pxp_setting *table, void *options, const char *name,
                            const char *value, pxp_error *error) {
    const pxp_setting *setting = table;
    while (setting->name && strcmp(setting->name, name) != 0)
        setting++;
    if (!setting->name)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "there is no setting called \"%s\"", name);
    setting_value parsed = {0};
    PXP_TRY(parse_value(setting, value, &parsed, error));
    PXP_TRY(check_value(setting, parsed, error));
    memcpy((char *)options + setting->offset, &parsed, value_size(setting));
    return PXP_OK;
}

/* Prints the fewest digits that read back the same, and returns their length. */
static size_t format_number(float number, char *text, size_t size) {
    const locale_t previous = enter_c_locale();
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        (void)snprintf(text, size, "%.*g", digits, number);
        if (strtof(text, NULL) == number)
            break;
    }
    leave_c_locale(previous);
    return strlen(text);
}

static bool is_left_to_library(const pxp_setting *setting, setting_value value) {
    if (setting->kind == PXP_SETTING_INT_OR_AUTO)
        return value.integer == setting->max;
    return setting->kind == PXP_SETTING_RANGE && is_automatic(value.range);
}

void pxp_setting_format(const pxp_setting *setting, const void *options,
                        char text[PXP_SETTING_TEXT_SIZE]) {
    const size_t size = PXP_SETTING_TEXT_SIZE;
    const setting_value value = read_field(setting, options);
    if (is_left_to_library(setting, value)) {
        (void)snprintf(text, size, "%s", AUTOMATIC);
    } else if (setting->kind == PXP_SETTING_FLOAT) {
        format_number(value.real, text, size);
    } else if (setting->kind == PXP_SETTING_SWITCH) {
        (void)snprintf(text, size, "%s", SWITCH_NAMES[value.on]);
    } else if (setting->kind == PXP_SETTING_CHOICE && is_choice(setting, value.integer)) {
        (void)snprintf(text, size, "%s", setting->choices[value.integer]);
    } else if (setting->kind != PXP_SETTING_RANGE) {
        (void)snprintf(text, size, "%d", value.integer);
    } else {
        size_t length = format_number(value.range.low, text, size);
        text[length++] = ',';
        format_number(value.range.high, text + length, size - length);
    }
}
