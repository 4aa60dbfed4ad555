#include "common/jpeg_tables.h"

#include "common/paths.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 1 << 16,
    MOST_STEPS = PXP_JPEG_TABLES * PXP_JPEG_TABLE_SIZE
};

static const char SEPARATORS[] = " \t\r\n,", BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static pxp_status read_text(const char *path, char text[MOST_BYTES + 1], pxp_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return CLI_FAIL_FILE(error, "read", path);
    const size_t size = fread(text, 1, MOST_BYTES, file);
    const pxp_status status = ferror(file) ? CLI_FAIL_FILE(error, "read", path) : PXP_OK;
    fclose(file);
    text[size] = '\0';
    if (status == PXP_OK && (size == MOST_BYTES || strlen(text) != size))
        return CLI_FAIL(error, PXP_ERROR_FORMAT, "\"%s\" is not UTF-8 text of under 64 KiB", path);
    return status;
}

pxp_status cli_read_jpeg_tables(const char *path, pxp_jpeg_options *options, pxp_error *error) {
    char text[MOST_BYTES + 1];
    CLI_TRY(read_text(path, text, error));
    for (char *comment = text; (comment = strchr(comment, '#'));)
        memset(comment, ' ', strcspn(comment, "\r\n"));
    const size_t mark = strlen(BYTE_ORDER_MARK);
    char *rest = text + (strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    int count = 0;
    for (char *word, *end; (word = strtok_r(rest, SEPARATORS, &rest)); count++) {
        const long step = strtol(word, &end, 10);
        if (*end || step < 1 || step > UINT8_MAX)
            return CLI_FAIL(error, PXP_ERROR_FORMAT,
                            "\"%s\" has \"%.20s\" where a step from 1 to 255 belongs", path, word);
        for (int table = count / PXP_JPEG_TABLE_SIZE; table < PXP_JPEG_TABLES; table++)
            options->tables[table][count % PXP_JPEG_TABLE_SIZE] = (uint8_t)step;
    }
    if (count != PXP_JPEG_TABLE_SIZE && count != MOST_STEPS)
        return CLI_FAIL(error, PXP_ERROR_FORMAT, "\"%s\" has %d steps, not 64 or 128", path, count);
    return PXP_OK;
}
