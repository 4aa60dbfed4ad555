#include "io/ffmpeg/containers.h"

#include "io/failure.h"
#include "io/formats/samples.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HEAD_BYTES = 512,
    CHUNK_HEAD_BYTES = 24,
    MAX_CHUNKS = 1 << 20,
    TS_PACKET_BYTES = 188,
    TS_STAMP_BYTES = 4, /* before each packet of a camcorder's or a Blu-ray's stream */
    TS_SYNC = 0x47,
    GIF_TRAILER = 0x3b
};

static const char ASF_HEADER[] = "\x30\x26\xb2\x75", ASF_DATA[] = "\x36\x26\xb2\x75";

typedef struct chunk {
    uint64_t bytes; /* with its header; 0 if unknown */
    bool essential; /* others may be a trailer that only looks like a chunk */
} chunk;

static bool starts(const uint8_t *bytes, const char *text) {
    return memcmp(bytes, text, strlen(text)) == 0;
}

static chunk mp4_box(const uint8_t *head) {
    const uint64_t size = pxp_load_unsigned(head, 4, true);
    return (chunk){size == 1 ? pxp_load_unsigned(head + 8, 8, true) : size,
                   starts(head + 4, "mdat") || starts(head + 4, "moov") ||
                       starts(head + 4, "moof")};
}

/* An AVI that was written to a pipe has all ones for its size. */
static chunk riff_chunk(const uint8_t *head) {
    const uint64_t size = pxp_load_unsigned(head + 4, 4, false);
    return (chunk){size == UINT32_MAX ? 0 : 8 + size, starts(head, "RIFF")};
}

static chunk asf_object(const uint8_t *head) {
    return (chunk){pxp_load_unsigned(head + 16, 8, false), starts(head, ASF_DATA)};
}

static bool chunks_fit(int file, uint64_t size, chunk (*parse)(const uint8_t *head)) {
    for (uint64_t offset = 0, count = 0; offset < size && count < MAX_CHUNKS; count++) {
        uint8_t head[CHUNK_HEAD_BYTES] = {0};
        const chunk next =
            pread(file, head, sizeof head, (off_t)offset) > 0 ? parse(head) : (chunk){0};
        if (next.bytes == 0 || next.bytes > size - offset)
            return next.bytes == 0 || !next.essential;
        offset += next.bytes;
    }
    return true;
}

static uint64_t number_after(const char *line, const char *tag) {
    const char *found = strstr(line, tag);
    return found ? strtoull(found + strlen(tag), NULL, 10) : 0;
}

/* A line such as "YUV4MPEG2 W640 H360 F25:1 C420p10", and then "FRAME\n" and the planes of each. */
static bool y4m_frames_fit(char *head, uint64_t size) {
    char *end = strstr(head, "\nFRAME\n");
    if (!end)
        return true;
    *end = '\0';
    const char *tag = strstr(head, " C"), *layout = tag ? tag + 2 : "420 ";
    const uint64_t width = number_after(head, " W"), height = number_after(head, " H");
    const uint64_t scheme = strtoull(layout, NULL, 10); /* 0 for "mono" */
    const uint64_t columns = scheme == 444 ? 1 : (scheme == 411 ? 4 : 2);
    const uint64_t rows = scheme == 420 ? 2 : 1;
    const uint64_t chroma = (width + columns - 1) / columns * ((height + rows - 1) / rows);
    const uint64_t full_planes = strncmp(layout, "444alpha", strlen("444alpha")) == 0 ? 2 : 1;
    const bool deep =
        strnlen(layout, 4) == 4 && strtoull(layout + 4, NULL, 10) > 8 && layout[3] != ' ';
    const uint64_t samples = full_planes * width * height + (scheme ? 2 * chroma : 0);
    const uint64_t frame = strlen("FRAME\n") + samples * (deep ? 2 : 1);
    return frame && (size - (uint64_t)(end + 1 - head)) % frame == 0;
}

static bool is_whole(int file, uint64_t size) {
    uint8_t head[HEAD_BYTES + sizeof(uint64_t)] = {0}, last;
    if (pread(file, head, HEAD_BYTES, 0) <= 0 || pread(file, &last, 1, (off_t)size - 1) <= 0)
        return true; /* ffmpeg will say why */
    if (starts(head + 4, "ftyp") || starts(head + 4, "moov"))
        return chunks_fit(file, size, mp4_box);
    if (starts(head, "RIFF"))
        return chunks_fit(file, size, riff_chunk);
    if (starts(head, ASF_HEADER))
        return chunks_fit(file, size, asf_object);
    if (starts(head, "YUV4MPEG2 "))
        return y4m_frames_fit((char *)head, size);
    if (starts(head, "GIF8"))
        return last == GIF_TRAILER;
    for (size_t stamp = 0; stamp <= TS_STAMP_BYTES; stamp += TS_STAMP_BYTES) {
        const size_t packet = stamp + TS_PACKET_BYTES;
        if (head[stamp] == TS_SYNC && head[stamp + packet] == TS_SYNC &&
            head[stamp + 2 * packet] == TS_SYNC)
            return size % packet == 0;
    }
    return true;
}

pxp_status pxp_container_check_whole(int file, pxp_error *error) {
    struct stat about;
    if (fstat(file, &about) != 0)
        return pxp_fail_system(error);
    if (is_whole(file, (uint64_t)about.st_size))
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_FORMAT, "it is truncated");
}

pxp_status pxp_container_open(const char *path, int *file, pxp_error *error) {
    struct stat about;
    *file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a named pipe would wait */
    if (*file < 0 || fstat(*file, &about) != 0)
        return pxp_fail_system(error);
    if (!S_ISREG(about.st_mode))
        return PXP_FAIL(error, PXP_ERROR_FILE, "a video must be a regular file");
    return about.st_size ? PXP_OK : PXP_FAIL(error, PXP_ERROR_FORMAT, "it is empty");
}
