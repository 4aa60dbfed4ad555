/* The parsers of the command line. */
#include "common/jpeg_tables.h"
#include "flow/list.h"
#include "flow/request.h"
#include "fuzz/targets.h"
#include "geometry/cameras.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const cli_command cli_flow_command;

static pxp_error error;

/* No name for results may lead out of the output folder. */
static bool parse_list(specimen input) {
    CLI_SCOPED(cli_names_free) cli_names paths = {0};
    CLI_SCOPED(cli_names_free) cli_names names = {0};
    fuzz_save("list.txt", input);
    if (cli_read_list("list.txt", &paths, &names, &error) != PXP_OK)
        return false;
    REQUIRE(paths.count == names.count);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.names[i];
        REQUIRE(*name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../"));
    }
    cli_names_sort(&names);
    return names.count > 0;
}

SEEDS(each_list, SPECIMEN("\xef\xbb\xbf# clips\r\n \"a 10.mp4\"\t\r\n\n../b/./a 09.mp4\n/c"))

static bool parse_tables(specimen input) {
    pxp_jpeg_options options = pxp_jpeg_defaults();
    fuzz_save("tables.txt", input);
    if (cli_read_jpeg_tables("tables.txt", &options, &error) != PXP_OK)
        return false;
    REQUIRE(!memchr(options.tables, 0, sizeof options.tables));
    return true;
}

#define FOUR(text) text text text text
SEEDS(each_tables, SPECIMEN("# luma\r\n" FOUR(FOUR("1 20, 255\t3\n"))),
      SPECIMEN(FOUR(FOUR(FOUR("1 2 ")))))

static bool parse(const cli_command *command, char **argv, cli_arguments *arguments) {
    int count = 0;
    while (argv[count])
        count++;
    optind = 0;
    return cli_parse(command, count, argv, arguments, &error) == PXP_OK &&
           !cli_flag(arguments, "help");
}

/* The first line is typed as the intrinsics, and the rest is a pose file. */
static bool parse_cameras(specimen input) {
    static const cli_command COMMAND = {.name = "cameras",
                                        .options = {cli_lens_options, cli_pose_options}};
    char *typed = strndup(input.bytes, input.size);
    const size_t length = strcspn(typed, "\n");
    typed[length] = '\0';
    fuzz_save("pose.txt", (specimen){input.bytes + length, input.size - length});
    char *argv[] = {"cameras", "--intrinsics", typed, "--pose=pose.txt", NULL};
    cli_arguments arguments;
    cli_cameras cameras;
    const bool good = parse(&COMMAND, argv, &arguments) &&
                      cli_read_cameras(&arguments, NULL, &cameras, &error) == PXP_OK;
    free(typed);
    return good;
}

SEEDS(each_cameras,
      SPECIMEN("50,50,3.5,2\n# R t\r\n[[1, 0, 0, 0.1], [0, 1, 0, 0],\r\n[0, 0, 1, 2e-3]]"))

/* A line for each word of a flow command, which is read and not run. */
static bool parse_request(specimen input) {
    char *text = strndup(input.bytes, input.size), *rest = text, *argv[32] = {"flow"};
    for (int i = 1; i < CLI_COUNT(argv) - 1 && rest; i++)
        argv[i] = strsep(&rest, "\n");
    cli_arguments arguments;
    cli_request request;
    const bool good = parse(&cli_flow_command, argv, &arguments) &&
                      cli_read_request(&arguments, &request, &error) == PXP_OK;
    if (good)
        REQUIRE(request.shard < request.shards && request.first_frame < request.end_frame);
    free(text);
    return good;
}

SEEDS(each_request,
      SPECIMEN("a.mp4\n-o\nout\n--frames=2:9\n--shard=1/3\n--resize=64x0\n--format=npy"),
      SPECIMEN("a.png\nb.png\n-oc.flo\n--preset\nfast\n--grid=4\n--direction=both"))

static bool extract_flow(void) {
    char *argv[] = {"flow", "clip", "-o", "out", "--device=cpu", "--preset=ultrafast", NULL};
    cli_arguments arguments;
    REQUIRE(parse(&cli_flow_command, argv, &arguments));
    return cli_flow_command.run(&arguments, &error) == PXP_OK;
}

enum {
    MANIFEST_SIZE = 4096
};

static specimen load_manifest(char text[MANIFEST_SIZE]) {
    FILE *file = fopen("out/manifest.json", "rbe");
    REQUIRE(file != NULL);
    const size_t size = fread(text, 1, MANIFEST_SIZE - 1, file);
    fclose(file);
    text[size] = '\0';
    return (specimen){text, size};
}

/* That of a finished clip of three frames. */
static specimen whole_manifest(void) {
    static char text[MANIFEST_SIZE];
    static specimen whole;
    if (whole.bytes)
        return whole;
    uint8_t pixel = 0;
    const pxp_image frame = pxp_image_interleaved(&pixel, PXP_UINT8, PXP_GRAY, 1, 1);
    const pxp_named_image frames[] = {
        {"clip/0.png", &frame}, {"clip/1.png", &frame}, {"clip/2.png", &frame}};
    REQUIRE(mkdir("clip", ACCESSPERMS) == 0 && pxp_write_all(frames, 3, NULL, NULL) == PXP_OK);
    REQUIRE(freopen("/dev/null", "we", stdout) && extract_flow());
    return whole = load_manifest(text);
}

/* A rerun finds the input as the record of a run that was stopped. */
static bool parse_manifest(specimen input) {
    whole_manifest();
    unlink("out/manifest.json");
    fuzz_save("out/manifest.unfinished", input);
    if (!extract_flow())
        return false;
    char text[MANIFEST_SIZE];
    REQUIRE(load_manifest(text).size > 0 && access("out/manifest.unfinished", F_OK) != 0);
    return true;
}

static void each_manifest(specimen_taker *take, void *context) {
    const specimen whole = whole_manifest();
    take(whole, context);
    take((specimen){whole.bytes,
                    (size_t)(strchr(strstr(whole.bytes, "\"bytes\""), '\n') - whole.bytes)},
         context);
}

const fuzz_target CLI_TARGETS[] = {{"list", parse_list, each_list},
                                   {"tables", parse_tables, each_tables},
                                   {"cameras", parse_cameras, each_cameras},
                                   {"request", parse_request, each_request},
                                   {"manifest", parse_manifest, each_manifest},
                                   {0}};
