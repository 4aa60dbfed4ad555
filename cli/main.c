/* The pixelpair program: finds the subcommand, runs it, and turns a failure into a message and an
 * exit status. */
#include "common/report.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the help. NAME is cli_NAME_command, in a file of commands/. */
// clang-format off
#define COMMANDS(X) \
    X(demo) \
    X(flow) \
    X(stereo) \
    X(jpeg) \
    X(scene) \
    X(depth_to_flow) \
    X(flow_to_depth) \
    X(warp) \
    X(eval) \
    X(show) \
    X(convert) \
    X(info)
// clang-format on

#define DECLARE(name) extern const cli_command cli_##name##_command;
#define LIST(name) &cli_##name##_command,
COMMANDS(DECLARE)
static const cli_command *const ALL_COMMANDS[] = {COMMANDS(LIST) NULL};

enum {
    EXIT_USAGE = 2
};

static void print_overview(FILE *stream) {
    fputs("usage: pixelpair COMMAND [ARGUMENTS]\n\n"
          "Finds where each pixel went, with the same result on any CPU or NVIDIA GPU.\n\n"
          "commands:\n",
          stream);
    for (const cli_command *const *command = ALL_COMMANDS; *command; command++)
        fprintf(stream, "  %-15s %s\n", (*command)->name, (*command)->summary);
    fputs("\nSee pixelpair COMMAND --help for its options, and pixelpair --version.\n", stream);
}

static pxp_status find_command(const char *name, const cli_command **found, pxp_error *error) {
    for (const cli_command *const *command = ALL_COMMANDS; *command; command++)
        if (strcmp((*command)->name, name) == 0) {
            *found = *command;
            return PXP_OK;
        }
    return CLI_FAIL(error, PXP_ERROR_ARGUMENT, "there is no command \"%s\"; see pixelpair --help",
                    name);
}

/* `argv` starts after the program's name. */
static pxp_status dispatch(int argc, char **argv, pxp_error *error) {
    if (strcmp(argv[0], "--version") == 0) {
        printf("pixelpair %s\n", pxp_version());
        return PXP_OK;
    }
    const bool wants_help = strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
                            strcmp(argv[0], "help") == 0;
    if (wants_help && argc == 1) {
        print_overview(stdout);
        return PXP_OK;
    }
    const cli_command *command;
    cli_arguments arguments;
    CLI_TRY(find_command(argv[wants_help], &command, error));
    if (!wants_help) {
        CLI_TRY(cli_parse(command, argc, argv, &arguments, error));
        if (!cli_flag(&arguments, "help"))
            return command->run(&arguments, error);
    }
    cli_print_help(command);
    return PXP_OK;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    signal(SIGCHLD, SIG_DFL); /* a parent that ignores it would hide how ffmpeg ended */
    pxp_error error;
    pxp_status status = dispatch(argc - 1, argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == PXP_OK)
        status = CLI_FAIL(&error, PXP_ERROR_FILE, "cannot write to standard output: %s",
                          strerror(errno));
    if (status == PXP_OK)
        return EXIT_SUCCESS;
    cli_print_failure(&error);
    return status == PXP_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
