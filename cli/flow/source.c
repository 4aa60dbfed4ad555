#include "flow/source.h"

#include "common/paths.h"

#include <math.h>
#include <sys/stat.h>

pxp_status cli_source_open(cli_source *source, const cli_clip *clip, const cli_request *request,
                           pxp_error *error) {
    *source = (cli_source){.clip = clip, .request = request};
    return cli_clip_files(clip, &source->files, error);
}

pxp_status cli_source_probe(const cli_source *source, pxp_video_info *info, pxp_error *error) {
    const cli_request *request = source->request;
    *info = (pxp_video_info){.frames = source->files.count};
    if (source->clip->is_video) {
        CLI_TRY(pxp_video_probe(source->clip->path, info, error));
    } else if (source->files.count) {
        CLI_IMAGE first = {0};
        CLI_TRY(pxp_read(source->files.names[0], PXP_CONTENT_IMAGE, &first, error));
        info->width = first.width;
        info->height = first.height;
    }
    if (info->width)
        pxp_size_apply(request->size, &info->width, &info->height);
    info->frames = (int64_t)fmax(fmin(info->frames, request->end_frame) - request->first_frame, 0);
    return PXP_OK;
}

/* FNV-1a, on whole numbers in place of bytes. */
static void mix(uint64_t *hash, uint64_t number) {
    *hash = (*hash ^ number) * 0x100000001b3;
}

pxp_status cli_source_fingerprint(const cli_source *source, uint64_t *hash, pxp_error *error) {
    *hash = 0xcbf29ce484222325;
    for (int i = 0; i < source->files.count; i++) {
        const char *path = source->files.names[i], *name = cli_base_name(path);
        struct stat about;
        if (stat(path, &about) != 0)
            return CLI_FAIL_FILE(error, "read", path);
        while (*name)
            mix(hash, (unsigned char)*name++);
        mix(hash, (uint64_t)about.st_size);
        mix(hash, (uint64_t)about.st_mtim.tv_sec);
        mix(hash, (uint64_t)about.st_mtim.tv_nsec);
    }
    return PXP_OK;
}

pxp_status cli_source_start(cli_source *source, int first_frame, pxp_error *error) {
    const cli_request *request = source->request;
    const pxp_video_options options = {.first_frame = first_frame,
                                       .frame_count = request->end_frame - first_frame,
                                       .size = request->size,
                                       .allow_damage = request->allow_damage};
    if (!source->clip->is_video)
        return PXP_OK;
    return pxp_video_open(source->clip->path, &options, &source->video, error);
}

pxp_status cli_source_read(const cli_source *source, int number, pxp_video_frame *frame,
                           bool *ended, pxp_error *error) {
    if (source->video)
        return pxp_video_read(source->video, frame, ended, error);
    *ended = number >= source->files.count || number >= source->request->end_frame;
    if (*ended)
        return PXP_OK;
    pxp_image_free(&frame->image);
    CLI_TRY(pxp_read(source->files.names[number], PXP_CONTENT_IMAGE, &frame->image, error));
    return pxp_resize(&frame->image, source->request->size, error);
}

const char *cli_source_file(const cli_source *source, int number) {
    return source->files.names[source->clip->is_video ? 0 : number];
}

void cli_source_close(cli_source *source) {
    pxp_video_close(&source->video);
    cli_names_free(&source->files);
}
