/* What a subcommand declares. Parsing, checking and --help all follow from it, so a new one is a
 * file in commands/ and its name in main.c. */
#ifndef CLI_COMMON_COMMAND_H
#define CLI_COMMON_COMMAND_H

#include "pixelpair/io.h"
#include "pixelpair/pixelpair.h"

/* A table ends with an entry whose name is NULL. */
typedef struct cli_option {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its name in the help; NULL for a flag */
    const char *help;
} cli_option;

enum {
    CLI_MAX_TABLES = 6,
    CLI_MAX_OPTIONS = 96,
    CLI_NAME_SIZE = 48
};

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *summary;     /* one line */
    const char *usage;       /* what follows the name */
    const char *description; /* lines that end in a newline */
    int least_operands, most_operands;
    const cli_option *options[CLI_MAX_TABLES];
    /* Both NULL, or a library's settings, each of which becomes an option, and their defaults. */
    const pxp_setting *(*settings)(void);
    const void *(*setting_defaults)(void);
    pxp_status (*run)(const cli_arguments *arguments, pxp_error *error);
} cli_command;

struct cli_arguments {
    const cli_command *command;
    const char *const *operands;
    int operand_count;
    int option_count;
    struct cli_given {
        char name[CLI_NAME_SIZE];
        char letter;
        bool takes_value;
        const char *text; /* the last value given; "" for a flag; NULL if absent */
    } options[CLI_MAX_OPTIONS];
};

/* `argv` starts at the subcommand's name. With --help, the operands are not checked. */
pxp_status cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *arguments,
                     pxp_error *error);

/* An option's value, or NULL if it was not given. */
const char *cli_text(const cli_arguments *arguments, const char *name);

bool cli_flag(const cli_arguments *arguments, const char *name);

/* If the option that `setting` names was given, checks it and stores it at the setting's offset in
 * `target`. */
pxp_status cli_value(const cli_arguments *arguments, pxp_setting setting, void *target,
                     pxp_error *error);

/* The same for all of a table. */
pxp_status cli_apply_settings(const cli_arguments *arguments, const pxp_setting *table,
                              void *options, pxp_error *error);

/* A setting's name with dashes for underscores. */
void cli_option_name(const char *setting_name, char name[CLI_NAME_SIZE]);

void cli_print_help(const cli_command *command);

/* The message may be made from the one that it replaces. */
__attribute__((format(printf, 3, 4))) void cli_describe(pxp_error *error, pxp_status status,
                                                        const char *format, ...);

/* Fills `error` and evaluates to `status`. PXP_ERROR_ARGUMENT exits with 2, and the rest with 1. */
#define CLI_FAIL(error, status, ...) (cli_describe(error, status, __VA_ARGS__), (status))

#define CLI_FAIL_MEMORY(error) CLI_FAIL(error, PXP_ERROR_MEMORY, "out of memory")

/* Returns from the calling function if `call` fails. */
#define CLI_TRY(call)                      \
    do {                                   \
        const pxp_status outcome = (call); \
        if (outcome != PXP_OK)             \
            return outcome;                \
    } while (0)

/* A variable that is passed to `release` when it goes out of scope. */
#define CLI_SCOPED(release) __attribute__((cleanup(release)))
#define CLI_IMAGE CLI_SCOPED(pxp_image_free) pxp_image

#define CLI_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
