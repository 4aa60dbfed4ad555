#include "common/report.h"

#include <ctype.h>
#include <math.h>

enum {
    KEY_WIDTH = 12
};

const cli_option cli_report_options[] = {{"json", 0, NULL, "print JSON, for scripts"}, {0}};

static void print_escaped(FILE *stream, const char *text, bool json) {
    for (const unsigned char *next = (const unsigned char *)text; *next; next++)
        if (iscntrl(*next))
            fprintf(stream, json ? "\\u%04x" : "\\x%02x", *next);
        else if (json && (*next == '"' || *next == '\\'))
            fprintf(stream, "\\%c", *next);
        else
            fputc(*next, stream);
}

void cli_print_text(FILE *stream, const char *text) {
    print_escaped(stream, text, false);
}

cli_report cli_report_begin(const cli_arguments *arguments) {
    return (cli_report){.json = cli_flag(arguments, "json")};
}

static void print_key(cli_report *report, const char *key) {
    if (report->json)
        printf("%s\"%s\": ", report->entries ? ", " : "{", key);
    else
        printf("%-*s ", KEY_WIDTH, key);
    report->entries++;
}

void cli_report_text(cli_report *report, const char *key, const char *text) {
    print_key(report, key);
    if (report->json)
        putchar('"');
    print_escaped(stdout, text, report->json);
    putchar(report->json ? '"' : '\n');
}

void cli_report_number(cli_report *report, const char *key, double number, int decimals,
                       const char *unit) {
    print_key(report, key);
    if (!isfinite(number))
        fputs(report->json ? "null" : "none\n", stdout);
    else if (report->json)
        printf("%.17g", number);
    else
        printf("%.*f%s%s\n", decimals, number, *unit ? " " : "", unit);
}

void cli_report_end(const cli_report *report) {
    if (report->json)
        puts(report->entries ? "}" : "{}");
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
