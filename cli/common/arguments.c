#include "common/command.h"

#include <assert.h>
#include <getopt.h>
#include <stdarg.h>
#include <string.h>

enum {
    FIRST_CODE = 256 /* getopt_long returns this plus an option's index, or its letter */
};

void cli_describe(pxp_error *error, pxp_status status, const char *format, ...) {
    pxp_error described = {.status = status};
    va_list values;
    va_start(values, format);
    vsnprintf(described.message, sizeof described.message, format, values);
    va_end(values);
    *error = described;
}

void cli_option_name(const char *setting_name, char name[CLI_NAME_SIZE]) {
    snprintf(name, CLI_NAME_SIZE, "%s", setting_name);
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
}

static void declare(cli_arguments *arguments, const char *name, char letter, bool takes_value) {
    assert(arguments->option_count < CLI_MAX_OPTIONS);
    struct cli_given *option = &arguments->options[arguments->option_count++];
    *option = (struct cli_given){.letter = letter, .takes_value = takes_value};
    cli_option_name(name, option->name);
}

static void declare_all(const cli_command *command, cli_arguments *arguments) {
    *arguments = (cli_arguments){.command = command};
    declare(arguments, "help", 'h', false);
    for (int i = 0; i < CLI_MAX_TABLES && command->options[i]; i++)
        for (const cli_option *option = command->options[i]; option->name; option++)
            declare(arguments, option->name, option->letter, option->value);
    if (command->settings)
        for (const pxp_setting *setting = command->settings(); setting->name; setting++)
            declare(arguments, setting->name, 0, true);
}

typedef struct getopt_tables {
    char letters[2 * CLI_MAX_OPTIONS + 2];
    struct option names[CLI_MAX_OPTIONS + 1];
} getopt_tables;

static void make_tables(const cli_arguments *arguments, getopt_tables *tables) {
    *tables = (getopt_tables){.letters = ":"}; /* the colon tells a missing value from a bad name */
    char *next = tables->letters + 1;
    for (int i = 0; i < arguments->option_count; i++) {
        const struct cli_given *option = &arguments->options[i];
        tables->names[i] =
            (struct option){option->name, option->takes_value ? required_argument : no_argument,
                            NULL, FIRST_CODE + i};
        if (option->letter)
            *next++ = option->letter;
        if (option->letter && option->takes_value)
            *next++ = ':';
    }
}

static struct cli_given *find_code(cli_arguments *arguments, int code) {
    for (int i = 0; code && i < arguments->option_count; i++)
        if (code == FIRST_CODE + i || code == arguments->options[i].letter)
            return &arguments->options[i];
    return NULL;
}

static pxp_status refuse(cli_arguments *arguments, const char *word, pxp_error *error) {
    const struct cli_given *option = find_code(arguments, optopt);
    if (option)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "--%s %s value", option->name,
                        option->takes_value ? "needs a" : "takes no");
    if (optopt)
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "there is no option -%c; put -- before names that start with a dash",
                        optopt);
    return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "there is no option %s; see pixelpair %s --help",
                    word, arguments->command->name);
}

pxp_status cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *arguments,
                     pxp_error *error) {
    getopt_tables tables;
    declare_all(command, arguments);
    make_tables(arguments, &tables);
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        struct cli_given *option = find_code(arguments, code);
        if (!option)
            return refuse(arguments, argv[optind - 1], error);
        option->text = option->takes_value ? optarg : "";
    }
    const int count = argc - optind;
    arguments->operands = (const char *const *)argv + optind;
    arguments->operand_count = count;
    if (cli_flag(arguments, "help") ||
        (count >= command->least_operands && count <= command->most_operands))
        return PXP_OK;
    return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "too %s names; usage: pixelpair %s %s",
                    count < command->least_operands ? "few" : "many", command->name,
                    command->usage);
}

const char *cli_text(const cli_arguments *arguments, const char *name) {
    for (int i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].name, name) == 0)
            return arguments->options[i].text;
    return NULL;
}

bool cli_flag(const cli_arguments *arguments, const char *name) {
    return cli_text(arguments, name);
}

pxp_status cli_value(const cli_arguments *arguments, pxp_setting setting, void *target,
                     pxp_error *error) {
    char dashed[CLI_NAME_SIZE + 2] = "--"; /* messages name the option as it was typed */
    cli_option_name(setting.name, dashed + 2);
    setting.name = dashed;
    const char *text = cli_text(arguments, dashed + 2);
    const pxp_setting table[] = {setting, {0}};
    return text ? pxp_settings_set(table, target, dashed, text, error) : PXP_OK;
}

pxp_status cli_apply_settings(const cli_arguments *arguments, const pxp_setting *table,
                              void *options, pxp_error *error) {
    for (const pxp_setting *setting = table; setting->name; setting++)
        CLI_TRY(cli_value(arguments, *setting, options, error));
    return PXP_OK;
}
