/* Results for people, a line for each, or with --json one object on one line. */
#ifndef CLI_COMMON_REPORT_H
#define CLI_COMMON_REPORT_H

#include "common/command.h"

/* --json. */
extern const cli_option cli_report_options[];

typedef struct cli_report {
    FILE *stream;
    bool json;
    bool in_lines; /* JSON for a file: each entry of the two outer levels has its own line */
    int depth, entries;
} cli_report;

/* On standard output. */
cli_report cli_report_begin(const cli_arguments *arguments);

/* Inside a list, a key is NULL. */
void cli_report_text(cli_report *report, const char *key, const char *text);

/* JSON gets every digit and no unit, and null for a number that is not finite. */
void cli_report_number(cli_report *report, const char *key, double number, int decimals,
                       const char *unit);

void cli_report_switch(cli_report *report, const char *key, bool on);

/* The field of `options` that a setting describes. */
void cli_report_setting(cli_report *report, const pxp_setting *setting, const void *options);

/* Brackets of an object or a list, in JSON only. */
void cli_report_open(cli_report *report, const char *key, char bracket);
void cli_report_close(cli_report *report, char bracket);

void cli_report_end(const cli_report *report);

/* Adds a score under the names that benchmarks of flow, or else of disparity, use. */
void cli_report_score(cli_report *report, const pxp_score *score, pxp_content content);

/* A table of stages and levels, with their total. */
void cli_print_timings(const pxp_timing *timings, int count, const pxp_context *context);

/* Prints a user's text with its control characters escaped, so that a terminal obeys none. */
void cli_print_text(FILE *stream, const char *text);

/* One line on standard error. */
void cli_print_failure(const pxp_error *error);

#endif
