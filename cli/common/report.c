#include "common/report.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    KEY_WIDTH = 12,
    LINED_LEVELS = 2,
    NUMBER_SIZE = 32
};

const cli_option cli_report_options[] = {{"json", 0, NULL, "print JSON, for scripts"}, {0}};

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
static int character_length(const unsigned char *text) {
    static const unsigned LEAST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const int length = __builtin_clz(~((unsigned)*text << 24)); /* its leading ones */
    if (length < 2 || length > 4)
        return length == 0;
    unsigned code = *text & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if (text[i] >> 6 != 2)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= LEAST[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* In JSON, a byte that is not UTF-8 becomes the lone surrogate that Python gives it in a name. */
static void print_escaped(FILE *stream, const char *text, bool json) {
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const int length = json ? character_length(next) : 1;
        if (length == 0)
            fprintf(stream, "\\udc%02x", *next);
        else if (iscntrl(*next))
            fprintf(stream, json ? "\\u%04x" : "\\x%02x", *next);
        else if (json && (*next == '"' || *next == '\\'))
            fprintf(stream, "\\%c", *next);
        else
            fwrite(next, 1, (size_t)length, stream);
        next += length ? length : 1;
    }
}

void cli_print_text(FILE *stream, const char *text) {
    print_escaped(stream, text, false);
}

void cli_print_failure(const pxp_error *error) {
    fputs("pixelpair: ", stderr);
    cli_print_text(stderr, error->message);
    fputc('\n', stderr);
}

cli_report cli_report_begin(const cli_arguments *arguments) {
    return (cli_report){.stream = stdout, .json = cli_flag(arguments, "json")};
}

static bool breaks_lines(const cli_report *report) {
    return report->in_lines && report->depth < LINED_LEVELS;
}

static void print_key(cli_report *report, const char *key) {
    const bool first = report->entries++ == 0;
    if (!report->json) {
        fprintf(report->stream, "%-*s ", KEY_WIDTH, key);
        return;
    }
    if (!first || report->depth == 0)
        fputc(first ? '{' : ',', report->stream);
    if (breaks_lines(report))
        fprintf(report->stream, "\n%*s", 2 * (report->depth + 1), "");
    else if (!first)
        fputc(' ', report->stream);
    if (key)
        fprintf(report->stream, "\"%s\": ", key);
}

static void print_bare(cli_report *report, const char *key, const char *value) {
    print_key(report, key);
    fprintf(report->stream, report->json ? "%s" : "%s\n", value);
}

void cli_report_text(cli_report *report, const char *key, const char *text) {
    print_key(report, key);
    if (report->json)
        fputc('"', report->stream);
    print_escaped(report->stream, text, report->json);
    fputc(report->json ? '"' : '\n', report->stream);
}

void cli_report_number(cli_report *report, const char *key, double number, int decimals,
                       const char *unit) {
    if (!isfinite(number)) {
        print_bare(report, key, report->json ? "null" : "none");
    } else if (report->json) {
        char brief[NUMBER_SIZE], full[NUMBER_SIZE];
        snprintf(brief, sizeof brief, "%.*g", DBL_DIG, number);
        snprintf(full, sizeof full, "%.*g", DBL_DECIMAL_DIG, number);
        print_bare(report, key, strtod(brief, NULL) == number ? brief : full);
    } else {
        print_key(report, key);
        fprintf(report->stream, "%.*f%s%s\n", decimals, number, *unit ? " " : "", unit);
    }
}

void cli_report_switch(cli_report *report, const char *key, bool on) {
    static const char *const WORDS[2][2] = {{"off", "on"}, {"false", "true"}};
    print_bare(report, key, WORDS[report->json][on]);
}

void cli_report_setting(cli_report *report, const pxp_setting *setting, const void *options) {
    char text[PXP_SETTING_TEXT_SIZE];
    pxp_setting_format(setting, options, text);
    if (setting->kind == PXP_SETTING_SWITCH)
        cli_report_switch(report, setting->name, *((const bool *)options + setting->offset));
    else if (setting->kind == PXP_SETTING_INT || setting->kind == PXP_SETTING_FLOAT)
        print_bare(report, setting->name, text);
    else
        cli_report_text(report, setting->name, text);
}

void cli_report_open(cli_report *report, const char *key, char bracket) {
    if (!report->json)
        return;
    print_key(report, key);
    fputc(bracket, report->stream);
    report->depth++;
    report->entries = 0;
}

void cli_report_close(cli_report *report, char bracket) {
    if (!report->json)
        return;
    if (breaks_lines(report) && report->entries)
        fprintf(report->stream, "\n%*s", 2 * report->depth, "");
    fputc(bracket, report->stream);
    report->depth--;
    report->entries = 1;
}

void cli_report_end(const cli_report *report) {
    if (report->json)
        fprintf(report->stream, "%s%s}\n", report->entries ? "" : "{",
                report->in_lines ? "\n" : "");
}

void cli_report_score(cli_report *report, const pxp_score *score, pxp_content content) {
    const bool is_flow = content == PXP_CONTENT_FLOW;
    cli_report_number(report, is_flow ? "epe" : "mae", score->mean_error, 4, "px");
    cli_report_number(report, is_flow ? "fl" : "d1", score->outliers, 2, "%");
    cli_report_number(report, "bad0.5", score->bad_half, 2, "%");
    cli_report_number(report, "bad1", score->bad_1, 2, "%");
    cli_report_number(report, "bad2", score->bad_2, 2, "%");
    cli_report_number(report, "bad4", score->bad_4, 2, "%");
    cli_report_number(report, "pixels", (double)score->pixels, 0, "");
    cli_report_number(report, "missing", (double)score->missing, 0, "");
}

void cli_print_timings(const pxp_timing *timings, int count, const pxp_context *context) {
    double total = 0;
    printf("%-16s %5s %10s\n", "stage", "level", "ms");
    for (int i = 0; i < count; i++) {
        printf("%-16s %5d %10.3f\n", timings[i].stage, timings[i].level, timings[i].milliseconds);
        total += timings[i].milliseconds;
    }
    printf("%-16s %5s %10.3f on %s\n", "total", "", total, pxp_context_isa(context));
}
