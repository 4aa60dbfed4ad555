#include "flow/clips.h"

#include "common/paths.h"
#include "flow/folder.h"
#include "flow/list.h"
#include "flow/store.h"

#include <stdlib.h>
#include <string.h>

/* A folder in a tree. */
typedef struct branch {
    const char *path, *results;
    const struct branch *parent;
} branch;

static pxp_status add_clip(cli_clips *clips, const char *path, const char *folder, bool is_video,
                           pxp_error *error) {
    if (clips->count == clips->capacity) {
        const int capacity = 2 * clips->capacity + 1;
        cli_clip *grown = reallocarray(clips->clips, (size_t)capacity, sizeof *grown);
        if (!grown)
            return CLI_FAIL_MEMORY(error);
        clips->clips = grown;
        clips->capacity = capacity;
    }
    cli_clip *clip = &clips->clips[clips->count++];
    *clip = (cli_clip){strdup(path), strdup(folder), .is_video = is_video};
    return clip->path && clip->folder ? PXP_OK : CLI_FAIL_MEMORY(error);
}

static void free_clip(cli_clip *clip) {
    free(clip->path);
    free(clip->folder);
    cli_names_free(&clip->frames);
}

/* Images are frames unless they look like the videos' thumbnails or a tree's cover. A folder that
 * cannot be read becomes a clip, to be reported in its turn. */
static pxp_status add_tree(cli_clips *clips, const branch *here, pxp_error *error) {
    for (const branch *above = here->parent; above; above = above->parent)
        if (cli_is_same_file(above->path, here->path))
            return PXP_OK; /* a link back up */
    CLI_SCOPED(cli_listing_free) cli_listing listing = {0};
    if (cli_list_folder(here->path, &listing, error) != PXP_OK)
        return add_clip(clips, here->path, here->results, false, error);
    const bool has_results = cli_has_manifest(here->path);
    const int images = listing.images.count;
    if (!has_results && images > listing.videos.count && (images > 1 || !listing.folders.count))
        CLI_TRY(add_clip(clips, here->path, here->results, false, error));
    for (int i = 0; i < listing.videos.count + listing.folders.count; i++) {
        const bool is_video = i < listing.videos.count;
        const char *name =
            is_video ? listing.videos.names[i] : listing.folders.names[i - listing.videos.count];
        cli_path path, results;
        CLI_TRY(cli_join(path, here->path, name, error));
        CLI_TRY(cli_join(results, here->results, name, error));
        if (!is_video)
            CLI_TRY(add_tree(clips, &(branch){path, results, here}, error));
        else if (!has_results || !cli_is_result_name(name))
            CLI_TRY(add_clip(clips, path, results, true, error));
    }
    return PXP_OK;
}

static pxp_status add_list(cli_clips *clips, const char *list, const char *folder,
                           pxp_error *error) {
    CLI_SCOPED(cli_names_free) cli_names paths = {0};
    CLI_SCOPED(cli_names_free) cli_names names = {0};
    CLI_TRY(cli_read_list(list, &paths, &names, error));
    int images = 0;
    for (int i = 0; i < paths.count; i++)
        images += cli_is_image_name(paths.names[i]) && !cli_is_folder(paths.names[i]);
    if (images && images == paths.count) {
        CLI_TRY(add_clip(clips, list, folder, false, error));
        clips->clips[0].frames = paths;
        paths = (cli_names){0};
    }
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.names[i];
        const int before = clips->count;
        cli_path results;
        CLI_TRY(cli_join(results, folder, names.names[i], error));
        if (cli_is_folder(path))
            CLI_TRY(add_tree(clips, &(branch){path, results, NULL}, error));
        if (clips->count == before) /* an empty folder is then reported, too */
            CLI_TRY(add_clip(clips, path, results, !cli_is_folder(path), error));
    }
    return PXP_OK;
}

/* A video's folder has the video's name, at first with its extension. */
static size_t length_without_extension(const cli_clip *clip) {
    const char *extension = cli_extension(clip->folder);
    return (size_t)(extension - clip->folder) + (clip->is_video ? 0 : strlen(extension));
}

static int compare_short_folders(const void *a, const void *b) {
    const cli_clip *x = a, *y = b;
    const size_t x_length = length_without_extension(x), y_length = length_without_extension(y);
    return x_length == y_length ? memcmp(x->folder, y->folder, x_length)
                                : (int)x_length - (int)y_length;
}

static int compare_folders(const void *a, const void *b) {
    return cli_compare_naturally(((const cli_clip *)a)->folder, ((const cli_clip *)b)->folder);
}

/* Sorts the clips, and keeps one of those that were named twice. */
static pxp_status sort_and_check(cli_clips *clips, pxp_error *error) {
    qsort(clips->clips, (size_t)clips->count, sizeof *clips->clips, compare_folders);
    pxp_status status = PXP_OK;
    int kept = 1;
    for (const cli_clip *end = clips->clips + clips->count, *next = clips->clips + 1; next < end;
         next++) {
        const cli_clip *last = &clips->clips[kept - 1];
        cli_clip clip = *next;
        if (compare_folders(last, &clip) != 0) {
            clips->clips[kept++] = clip;
            continue;
        }
        if (strcmp(last->path, clip.path) != 0 && !cli_is_same_file(last->path, clip.path))
            status = CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                              "the results of \"%s\" and of \"%s\" would both go to \"%s\"",
                              last->path, clip.path, clip.folder);
        free_clip(&clip);
    }
    clips->count = kept;
    return status;
}

/* a.mp4 goes to a/, unless there is also a.avi or a folder of frames called a. */
static pxp_status name_folders(cli_clips *clips, pxp_error *error) {
    CLI_TRY(sort_and_check(clips, error));
    cli_clip *all = clips->clips;
    qsort(all, (size_t)clips->count, sizeof *all, compare_short_folders);
    for (int first = 0, end = 1; first < clips->count; first = end++) {
        while (end < clips->count && compare_short_folders(&all[first], &all[end]) == 0)
            end++;
        if (end == first + 1)
            all[first].folder[length_without_extension(&all[first])] = '\0';
    }
    return sort_and_check(clips, error);
}

static pxp_status gather(const char *input, const char *folder, cli_clips *clips,
                         pxp_error *error) {
    if (cli_is_folder(input))
        CLI_TRY(add_tree(clips, &(branch){input, folder, NULL}, error));
    else if (cli_is_image_name(input))
        return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                        "too few names: \"%s\" is one image; give a second, or their folder",
                        input);
    else if (cli_is_list(input))
        CLI_TRY(add_list(clips, input, folder, error));
    else
        return add_clip(clips, input, folder, true, error);
    if (clips->count == 0)
        return CLI_FAIL(error, PXP_ERROR_FILE, "there are no videos or frames in \"%s\"", input);
    return name_folders(clips, error);
}

/* `folders` are the sorted, real paths of the folders for results that exist. */
static bool lies_among_results(const char *path, const cli_names *folders) {
    cli_path real;
    if (!realpath(path, real))
        return false;
    if (cli_is_folder(real))
        return cli_names_has(folders, real);
    char *slash = strrchr(real, '/');
    *slash = '\0';
    return cli_is_result_name(slash + 1) && cli_names_has(folders, real);
}

/* Only --overwrite could harm a file that a frame links to, so only then is each one followed. */
static pxp_status check_inputs(const cli_clips *clips, bool overwrite, pxp_error *error) {
    CLI_SCOPED(cli_names_free) cli_names folders = {0};
    cli_path real;
    for (int i = 0; i < clips->count; i++)
        if (realpath(clips->clips[i].folder, real))
            CLI_TRY(cli_names_add(&folders, real, error));
    cli_names_sort(&folders);
    for (int i = 0; folders.count && i < clips->count; i++) {
        const cli_clip *clip = &clips->clips[i];
        CLI_SCOPED(cli_names_free) cli_names inputs = {0};
        if (overwrite || clip->frames.count)
            cli_clip_files(clip, &inputs, error); /* a failure is reported in the clip's turn */
        CLI_TRY(cli_names_add(&inputs, clip->path, error));
        for (int j = 0; j < inputs.count; j++)
            if (lies_among_results(inputs.names[j], &folders))
                return CLI_FAIL(error, PXP_ERROR_ARGUMENT,
                                "results could overwrite the input \"%s\"; choose another --output",
                                inputs.names[j]);
    }
    return PXP_OK;
}

pxp_status cli_find_clips(const char *input, const cli_request *request, cli_clips *clips,
                          pxp_error *error) {
    CLI_TRY(gather(input, request->folder, clips, error));
    CLI_TRY(check_inputs(clips, request->overwrite, error));
    int kept = 0;
    for (int i = 0; i < clips->count; i++)
        if (i % request->shards == request->shard)
            clips->clips[kept++] = clips->clips[i];
        else
            free_clip(&clips->clips[i]);
    clips->count = kept;
    return PXP_OK;
}

void cli_clips_free(cli_clips *clips) {
    for (int i = 0; i < clips->count; i++)
        free_clip(&clips->clips[i]);
    free(clips->clips);
    *clips = (cli_clips){0};
}

static bool share_stem(const char *a, const char *b) {
    const ptrdiff_t length = cli_extension(a) - a;
    return cli_extension(b) - b == length && memcmp(a, b, (size_t)length) == 0;
}

pxp_status cli_clip_files(const cli_clip *clip, cli_names *paths, pxp_error *error) {
    if (clip->is_video)
        return cli_names_add(paths, clip->path, error);
    for (int i = 0; i < clip->frames.count; i++)
        CLI_TRY(cli_names_add(paths, clip->frames.names[i], error));
    CLI_SCOPED(cli_listing_free) cli_listing listing = {0};
    if (clip->frames.count == 0)
        CLI_TRY(cli_list_folder(clip->path, &listing, error));
    char **names = listing.images.names;
    for (int i = 0; i < listing.images.count; i++) {
        cli_path path;
        CLI_TRY(cli_join(path, clip->path, names[i], error));
        CLI_TRY(cli_names_add(paths, path, error));
        if (i > 0 && share_stem(names[i - 1], names[i]))
            return CLI_FAIL(
                error, PXP_ERROR_ARGUMENT,
                "\"%s\" and \"%s\" seem to be one frame twice; move one, or give a list "
                "of the frames",
                path, names[i - 1]);
    }
    return PXP_OK;
}
