/* Loading a calibration file, making plain text of it, and telling its kind. */
#include "pixelpair/io/calibration.h"

#include "io/calibration/dialects.h"
#include "io/failure.h"

#include <iconv.h>
#include <locale.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    MOST_BYTES = 16 << 20 /* a file may also list every corner that was detected */
};

/* Leaves one kind of blank and of line end, and no byte-order marks. None of this grows. */
static void tidy_text(char *text) {
    static const char *const SWAPS[][2] = {{"\r\n", "\n"},    {"\r", "\n"},         {"\t", " "},
                                           {"\xc2\xa0", " "}, {"\xef\xbb\xbf", ""}, {NULL, NULL}};
    char *to = text;
    while (*text) {
        const char *const(*swap)[2] = SWAPS;
        while ((*swap)[0] && strncmp(text, (*swap)[0], strlen((*swap)[0])) != 0)
            swap++;
        if (!(*swap)[0]) {
            *to++ = *text++;
            continue;
        }
        text += strlen((*swap)[0]);
        to = mempcpy(to, (*swap)[1], strlen((*swap)[1]));
    }
    *to = '\0';
}

/* Copies the file, from UTF-16 if it starts with that mark. `text` has room for twice its size. */
static pxp_status decode_text(const char *bytes, size_t size, char *text, pxp_error *error) {
    char *end = text;
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        size_t room = 2 * size;
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1)
            return pxp_fail_system(error);
        iconv(converter, (char **)&bytes, &size, &end, &room);
        iconv_close(converter);
    } else {
        end = mempcpy(text, bytes, size);
        size = 0;
    }
    *end = '\0';
    if (size || text + strlen(text) != end)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "it is not text, so it is not a calibration");
    tidy_text(text);
    return PXP_OK;
}

static bool has_numbers(const pxp_entries *entries, const char *names) {
    const pxp_entry *entry = pxp_entries_find(entries, names);
    return entry && entry->count > 0;
}

static pxp_status interpret(const char *text, pxp_entries *entries, pxp_calibration *calibration,
                            pxp_error *error) {
    const char first = text[strspn(text, " \n")];
    if (!first)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "it is empty");
    if (first == '<')
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "it is XML; have OpenCV write YAML, by a name that ends in .yml");
    PXP_TRY(pxp_parse_lines(text, entries, error));
    if (has_numbers(entries, "cam0 cam1"))
        return pxp_interpret_middlebury(entries, calibration, error);
    if (has_numbers(entries, "P_rect_00 P_rect_02 P_rect_03 P0 P3"))
        return pxp_interpret_kitti(entries, calibration, error);
    if (!strchr(text, ':'))
        return PXP_FAIL(error, PXP_ERROR_FORMAT,
                        "it is not Middlebury's calib.txt, KITTI's calibration or OpenCV's YAML");
    pxp_entries_free(entries);
    PXP_TRY(pxp_parse_yaml(text, entries, error));
    return pxp_interpret_opencv(entries, calibration, error);
}

static pxp_status decode(const char *bytes, size_t size, pxp_calibration *calibration,
                         pxp_error *error) {
    if (size > MOST_BYTES)
        return PXP_FAIL(error, PXP_ERROR_FORMAT, "it is past the limit of %d MiB for a calibration",
                        MOST_BYTES >> 20);
    __attribute__((cleanup(pxp_entries_free))) pxp_entries entries = {0};
    char *text = calloc(2 * size + 1, 1);
    if (!text)
        return pxp_fail_system(error);
    pxp_status status = decode_text(bytes, size, text, error);
    if (status == PXP_OK)
        status = interpret(text, &entries, calibration, error);
    free(text);
    PXP_TRY(status);
    PXP_TRY(pxp_interpret_size(&entries, calibration, error));
    return pxp_calibration_check(calibration, error);
}

pxp_status pxp_decode_calibration(const void *bytes, size_t size, pxp_calibration *calibration,
                                  pxp_error *error) {
    if (!bytes || !calibration)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the bytes or the place for the calibration is NULL");
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return pxp_fail_system(error);
    const locale_t previous = uselocale(c_locale);
    pxp_calibration decoded = {0};
    pxp_status status = decode(bytes, size, &decoded, error);
    uselocale(previous);
    freelocale(c_locale);
    if (status == PXP_OK)
        *calibration = decoded;
    if (status == PXP_ERROR_ARGUMENT) /* the impossible value is the file's, not the caller's */
        status = pxp_prefix_failure(PXP_ERROR_FORMAT, "", error);
    return status;
}

static pxp_status read_stream(FILE *file, pxp_calibration *calibration, pxp_error *error) {
    char *bytes = malloc(MOST_BYTES + 1);
    if (!bytes)
        return pxp_fail_system(error);
    const size_t size = fread(bytes, 1, MOST_BYTES + 1, file);
    const pxp_status status = ferror(file)
                                  ? pxp_fail_system(error)
                                  : pxp_decode_calibration(bytes, size, calibration, error);
    free(bytes);
    return status;
}

pxp_status pxp_read_calibration(const char *path, pxp_calibration *calibration, pxp_error *error) {
    if (!path)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the path is NULL");
    FILE *file = fopen(path, "rbe");
    const pxp_status status = file ? read_stream(file, calibration, error) : pxp_fail_system(error);
    if (file)
        fclose(file);
    return pxp_name_file(status, "read", path, error);
}
