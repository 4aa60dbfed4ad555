/* A subcommand's --help, from its declaration. */
#include "common/command.h"

#include <string.h>

enum {
    HELP_COLUMN = 30,
    LINE_WIDTH = 100,
    TEXT_SIZE = 512
};

/* Prints `text` from the help column on, in as many lines as it needs. */
static void print_wrapped(int column, const char *text) {
    for (bool first = true; *text; first = false) {
        const int length = (int)strcspn(text, " ");
        if (first ? column >= HELP_COLUMN - 1 : column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option(const cli_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value ? option->value : "");
    print_wrapped(column, option->help);
}

static void describe_values(const pxp_setting *setting, char text[TEXT_SIZE]) {
    static const char *const NAMES[] = {
        [PXP_SETTING_INT] = "N",          [PXP_SETTING_FLOAT] = "X",
        [PXP_SETTING_SWITCH] = "on|off",  [PXP_SETTING_CHOICE] = "",
        [PXP_SETTING_RANGE] = "LOW,HIGH", [PXP_SETTING_INT_OR_AUTO] = "N|auto"};
    snprintf(text, TEXT_SIZE, "%s", NAMES[setting->kind]);
    for (int i = 0; setting->kind == PXP_SETTING_CHOICE && setting->choices[i]; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, TEXT_SIZE - used, "%s%s", i ? "|" : "", setting->choices[i]);
    }
}

static void print_setting(const pxp_setting *setting, const void *defaults) {
    char name[CLI_NAME_SIZE], values[TEXT_SIZE], help[TEXT_SIZE];
    char preset[PXP_SETTING_TEXT_SIZE], limits[PXP_SETTING_TEXT_SIZE] = "";
    cli_option_name(setting->name, name);
    describe_values(setting, values);
    pxp_setting_format(setting, defaults, preset);
    const bool is_number = setting->kind == PXP_SETTING_INT || setting->kind == PXP_SETTING_FLOAT;
    if (is_number && setting->min > -PXP_SETTING_UNBOUNDED)
        snprintf(limits, sizeof limits, "%.10g to %.10g; ", setting->min, setting->max);
    snprintf(help, sizeof help, "%s (%sdefault: %s)", setting->help, limits, preset);
    print_option(&(cli_option){name, 0, values, help});
}

void cli_print_help(const cli_command *command) {
    printf("usage: pixelpair %s %s\n\n%s\noptions:\n", command->name, command->usage,
           command->description);
    for (int i = 0; i < CLI_MAX_TABLES && command->options[i]; i++)
        for (const cli_option *option = command->options[i]; option->name; option++)
            print_option(option);
    print_option(&(cli_option){"help", 'h', NULL, "print this help"});
    if (!command->settings)
        return;
    printf("\nsettings, which override any preset's:\n");
    for (const pxp_setting *setting = command->settings(); setting->name; setting++)
        print_setting(setting, command->setting_defaults());
}
