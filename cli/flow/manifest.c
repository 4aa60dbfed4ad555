#include "flow/manifest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MANIFEST_VERSION = 1,
    LINE_SIZE = 4096 /* two names of 255 bytes, all escaped, and the numbers */
};

static void report_value(cli_report *report, const char *key, double value) {
    cli_report_number(report, key, value, 0, "");
}

static bool engine_reads(const pxp_setting *setting, const pxp_flow_options *options) {
    if (setting->offset - offsetof(pxp_flow_options, nvof) < sizeof options->nvof)
        return options->engine == PXP_ENGINE_NVOF;
    if (setting->offset - offsetof(pxp_flow_options, dis) < sizeof options->dis)
        return options->engine == PXP_ENGINE_DIS || options->nvof.refine;
    return true;
}

static void describe_request(cli_report *report, const cli_request *request) {
    report_value(report, "first_frame", request->first_frame);
    report_value(report, "end_frame",
                 request->end_frame == INT_MAX ? NAN : (double)request->end_frame);
    report_value(report, "resize_width", request->size.width);
    report_value(report, "resize_height", request->size.height);
    report_value(report, "short_side", request->size.short_side);
    cli_report_switch(report, "allow_damage", request->allow_damage);
    cli_report_text(report, "direction", cli_direction_names[request->direction]);
    for (int product = 0; product < CLI_PRODUCTS; product++)
        cli_report_text(report, cli_product_names[product],
                        request->wanted[product] ? request->formats[product]->name : "none");
    cli_report_switch(report, "float16", request->float16);
    if (cli_has_layout(request, CLI_BOUNDED))
        report_value(report, "bound", request->bound);
    if (request->wanted[CLI_PICTURE])
        report_value(report, "max_length", request->max_length);
    for (const pxp_setting *setting = pxp_flow_settings(); setting->name; setting++)
        if (engine_reads(setting, &request->options))
            cli_report_setting(report, setting, &request->options);
}

/* All that comes before the pairs. Free the text even on failure. */
static pxp_status make_header(const cli_source *source, char **text, pxp_error *error) {
    uint64_t hash;
    char fingerprint[CLI_NAME_SIZE];
    size_t size;
    CLI_TRY(cli_source_fingerprint(source, &hash, error));
    snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64, hash);
    cli_report report = {open_memstream(text, &size), .json = true, .in_lines = true};
    if (!report.stream)
        return CLI_FAIL_MEMORY(error);
    report_value(&report, "pixelpair_manifest", MANIFEST_VERSION);
    cli_report_text(&report, "pixelpair_version", pxp_version());
    if (source->clip->is_video)
        cli_report_text(&report, "video", cli_base_name(source->clip->path));
    cli_report_text(&report, "input_fingerprint", fingerprint);
    cli_report_open(&report, "settings", '{');
    describe_request(&report, source->request);
    cli_report_close(&report, '}');
    cli_report_open(&report, "pairs", '[');
    return fclose(report.stream) == 0 && *text ? PXP_OK : CLI_FAIL_MEMORY(error);
}

/* Reads the file's header, and fails with the first line in which it differs. */
static pxp_status check_header(const cli_manifest *manifest, FILE *file, const char *header,
                               pxp_error *error) {
    while (*header) {
        char line[LINE_SIZE] = "";
        const int length = (int)strcspn(header, "\n"), indent = (int)strspn(header, " ");
        const bool is_last = !header[length];
        if (!fgets(line, is_last ? length + 1 : LINE_SIZE, file) ||
            strncmp(line, header, (size_t)length + !is_last) != 0) {
            const char *old = line + strspn(line, " ");
            const char *cause = strstr(old, "\"video\"") || strstr(old, "\"input_fingerprint\"")
                                    ? "another input, or one that has changed"
                                    : "other settings";
            return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                            "\"%s\" holds results of %s (%.*s, not %.*s); add --overwrite to "
                            "replace them, or choose another --output",
                            manifest->folder.path, cause, (int)strcspn(old, ",\n"), old,
                            (int)strcspn(header + indent, ",\n"), header + indent);
        }
        header += length + !is_last;
    }
    return PXP_OK;
}

/* NaN if the line lacks the key. No name can imitate one, as the quotes in names are escaped. */
static double number_in(const char *line, const char *key) {
    const char *found = strstr(line, key);
    return found ? strtod(found + strlen(key), NULL) : NAN;
}

static bool is_scene_cut(const char *line) {
    return strstr(line, "\"scene_cut\": true");
}

static int next_pair(const cli_manifest *manifest) {
    return manifest->source->request->first_frame + manifest->totals.pairs;
}

/* Counts the pairs that follow the header while their files have the size recorded, and sets `end`
 * behind the last. Returns whether the whole clip is there. */
static bool check_pairs(cli_manifest *manifest, FILE *file, off_t *end) {
    char line[LINE_SIZE] = "";
    *end = ftello(file);
    if (getc(file) != '\n')
        return false;
    for (off_t start = ftello(file); fgets(line, sizeof line, file); start = ftello(file)) {
        const char *bytes = strstr(line, "\"bytes\": "), *brace = bytes ? strchr(bytes, '}') : NULL;
        if (!brace)
            break;
        if (number_in(bytes, ": ") != cli_stored_bytes(manifest->store, next_pair(manifest)))
            return false;
        manifest->totals.pairs++;
        manifest->totals.scene_cuts += is_scene_cut(line);
        manifest->totals.clipped += fmax(number_in(line, "\"clipped\": "), 0);
        *end = start + (brace + 1 - line);
    }
    if (strcmp(line, "  ],\n") != 0)
        return false;
    double clip_bytes = NAN;
    while (fgets(line, sizeof line, file) && strcmp(line, "}\n") != 0)
        clip_bytes = number_in(line, "\"clip_bytes\": ");
    return !feof(file) && clip_bytes == cli_stored_bytes(manifest->store, CLI_WHOLE_CLIP);
}

static const char *path_of(const cli_manifest *manifest) {
    return manifest->folder.manifests[manifest->folder.state];
}

/* Sets `end` behind what can be kept of the manifest that is there, or leaves it 0. */
static pxp_status resume(cli_manifest *manifest, const char *header, off_t *end, pxp_error *error) {
    CLI_SCOPED(cli_close_file) FILE *file = fopen(path_of(manifest), "rbe");
    if (!file)
        return CLI_FAIL_FILE(error, "read", path_of(manifest));
    const bool matches = check_header(manifest, file, header, error) == PXP_OK;
    if (!matches && !manifest->source->request->overwrite)
        return error->status;
    if (matches && check_pairs(manifest, file, end))
        return cli_folder_set_state(&manifest->folder, CLI_FINISHED, error);
    CLI_TRY(cli_folder_set_state(&manifest->folder, CLI_UNFINISHED, error));
    return cli_folder_clear(&manifest->folder, !matches, error);
}

static pxp_status begin(cli_manifest *manifest, const char *header, pxp_error *error) {
    CLI_SCOPED(pxp_output_destroy) pxp_output *output = NULL;
    CLI_TRY(pxp_output_open(manifest->folder.manifests[CLI_UNFINISHED], &output, error));
    fputs(header, pxp_output_stream(output));
    CLI_TRY(pxp_output_commit(&output, 1, error));
    manifest->folder.state = CLI_UNFINISHED;
    manifest->is_new = true;
    return PXP_OK;
}

static void free_text(char **text) {
    free(*text);
}

pxp_status cli_manifest_open(cli_manifest *manifest, const cli_source *source,
                             const cli_store *store, pxp_error *error) {
    CLI_SCOPED(free_text) char *header = NULL;
    off_t end = 0;
    *manifest = (cli_manifest){.source = source, .store = store};
    CLI_TRY(make_header(source, &header, error));
    CLI_TRY(cli_folder_claim(&manifest->folder, store->folder, error));
    if (manifest->folder.state != CLI_UNUSED)
        CLI_TRY(resume(manifest, header, &end, error));
    if (manifest->folder.state == CLI_FINISHED)
        return PXP_OK;
    if (end == 0)
        CLI_TRY(begin(manifest, header, error));
    else if (truncate(path_of(manifest), end) != 0)
        return CLI_FAIL_FILE(error, "write", path_of(manifest));
    manifest->report = (cli_report){fopen(path_of(manifest), "abe"), .json = true, .in_lines = true,
                                    .depth = 1, .entries = manifest->totals.pairs};
    return manifest->report.stream ? PXP_OK : CLI_FAIL_FILE(error, "write", path_of(manifest));
}

static pxp_status flush(const cli_manifest *manifest, pxp_error *error) {
    if (fflush(manifest->report.stream) == 0 && !ferror(manifest->report.stream))
        return PXP_OK;
    return CLI_FAIL_FILE(error, "write", path_of(manifest));
}

pxp_status cli_manifest_add(cli_manifest *manifest, const cli_record *record, pxp_error *error) {
    const cli_source *source = manifest->source;
    const int pair = next_pair(manifest), frames[] = {pair, pair + source->request->options.step};
    const double decimals = 1e4;
    const bool is_cut = record->match < PXP_SCENE_CUT;
    cli_report *report = &manifest->report;
    cli_report_open(report, NULL, '{');
    cli_report_open(report, "frames", '[');
    for (int i = 0; i < 2; i++)
        report_value(report, NULL, frames[i]);
    cli_report_close(report, ']');
    cli_report_open(report, source->clip->is_video ? "seconds" : "files", '[');
    for (int i = 0; i < 2; i++)
        if (source->clip->is_video)
            report_value(report, NULL, record->seconds[i]);
        else
            cli_report_text(report, NULL, cli_base_name(cli_source_file(source, frames[i])));
    cli_report_close(report, ']');
    report_value(report, "match", floor(record->match * decimals) / decimals);
    cli_report_switch(report, "scene_cut", is_cut);
    if (cli_has_layout(source->request, CLI_BOUNDED))
        report_value(report, "clipped", record->clipped);
    report_value(report, "bytes", cli_stored_bytes(manifest->store, pair));
    cli_report_close(report, '}');
    CLI_TRY(flush(manifest, error));
    manifest->totals.pairs++;
    manifest->totals.scene_cuts += is_cut;
    manifest->totals.clipped += record->clipped;
    return PXP_OK;
}

/* They are read back, so that memory does not grow with the clip. */
static pxp_status list_scene_cuts(cli_manifest *manifest, pxp_error *error) {
    CLI_SCOPED(cli_close_file) FILE *file = fopen(path_of(manifest), "rbe");
    cli_report_open(&manifest->report, "scene_cuts", '[');
    for (char line[LINE_SIZE]; file && fgets(line, sizeof line, file);)
        if (is_scene_cut(line))
            report_value(&manifest->report, NULL, number_in(line, "\"frames\": ["));
    cli_report_close(&manifest->report, ']');
    return file && !ferror(file) ? PXP_OK : CLI_FAIL_FILE(error, "read", path_of(manifest));
}

pxp_status cli_manifest_finish(cli_manifest *manifest, const pxp_image *frame, double max_length,
                               pxp_error *error) {
    const cli_request *request = manifest->source->request;
    cli_report *report = &manifest->report;
    cli_report_close(report, ']');
    CLI_TRY(list_scene_cuts(manifest, error));
    report_value(report, "width", frame->width);
    report_value(report, "height", frame->height);
    if (cli_has_layout(request, CLI_BOUNDED))
        report_value(report, "clipped", manifest->totals.clipped / manifest->totals.pairs);
    if (request->wanted[CLI_PICTURE])
        report_value(report, "max_length", max_length);
    report_value(report, "clip_bytes", cli_stored_bytes(manifest->store, CLI_WHOLE_CLIP));
    cli_report_end(report);
    CLI_TRY(flush(manifest, error));
    FILE *stream = report->stream;
    report->stream = NULL;
    if (fclose(stream) != 0)
        return CLI_FAIL_FILE(error, "write", path_of(manifest));
    return cli_folder_set_state(&manifest->folder, CLI_FINISHED, error);
}

void cli_manifest_close(cli_manifest *manifest) {
    pxp_error ignored;
    cli_close_file(&manifest->report.stream);
    if (manifest->is_new && manifest->totals.pairs == 0 &&
        cli_folder_clear(&manifest->folder, true, &ignored) == PXP_OK)
        cli_folder_set_state(&manifest->folder, CLI_UNUSED, &ignored);
    cli_folder_release(&manifest->folder);
}
