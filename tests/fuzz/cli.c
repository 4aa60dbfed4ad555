/* The parsers of the command line. */
#include "common/jpeg_tables.h"
#include "flow/list.h"
#include "fuzz/targets.h"

#include <getopt.h>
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

static bool extract_flow(void) {
    char *argv[] = {"flow", "clip", "-o", "out", "--device=cpu", "--preset=ultrafast", NULL};
    cli_arguments arguments;
    optind = 0;
    REQUIRE(cli_parse(&cli_flow_command, CLI_COUNT(argv) - 1, argv, &arguments, &error) == PXP_OK);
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
                                   {"manifest", parse_manifest, each_manifest},
                                   {0}};
