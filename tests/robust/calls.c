#include "robust/calls.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    AXES = 4
};

static const ptrdiff_t FAR = (ptrdiff_t)5 << 30;

static void require(bool holds, const char *message) {
    if (holds)
        return;
    fprintf(stderr, "cannot prepare a call: %s\n", message);
    abort();
}

static int draw_side(uint64_t *random, int most) {
    return 1 + random_below(random, random_below(random, 4) ? most : 4);
}

recipe recipe_draw(const operation *chosen, uint64_t seed, int most_width, int most_height) {
    recipe drawn = {.operation = chosen, .seed = seed};
    seed = ~seed;
    drawn.width = draw_side(&seed, most_width);
    drawn.height = draw_side(&seed, most_height);
    drawn.count = random_below(&seed, 3) ? 1 : 2 + random_below(&seed, 2);
    drawn.wild = random_below(&seed, 2);
    return drawn;
}

static bool is_far(call_layout layout) {
    return layout >= LAYOUT_FAR_ROWS && layout <= LAYOUT_FAR_IMAGES;
}

/* Gives the image strides, and memory that ends with its last sample. Of a far image's memory, only
 * the pages that hold samples ever exist. */
static void lay_out(call_image *image, call_layout layout, uint64_t random) {
    pxp_image *host = &image->host;
    const ptrdiff_t sample = (ptrdiff_t)pxp_type_size(host->type);
    const bool scattered = layout == LAYOUT_SCATTERED;
    const bool planar = layout == LAYOUT_FAR_PLANES || (scattered && random_below(&random, 2));
    const struct axis {
        ptrdiff_t *stride;
        int length;
        bool far;
    } channel = {&host->channel_stride, pxp_format_channels(host->format),
                 is_far(layout) && planar},
      x = {&host->pixel_stride, host->width, false},
      y = {&host->row_stride, host->height, layout == LAYOUT_FAR_ROWS},
      item = {&host->image_stride, host->count, layout == LAYOUT_FAR_IMAGES},
      axes[AXES] = {planar ? x : channel, planar ? y : x, planar ? channel : y, item};
    ptrdiff_t extent = sample, start = 0;
    for (const struct axis *axis = axes; axis < axes + AXES; axis++) {
        const int steps = axis->length - 1;
        const ptrdiff_t far_gap = axis->far && steps ? FAR / steps / sample : 0;
        const ptrdiff_t stride = extent + sample * (scattered ? random_below(&random, 3) : far_gap);
        const bool backwards = (scattered || axis->far) && random_below(&random, 4) == 0;
        *axis->stride = backwards ? -stride : stride;
        start += backwards ? stride * steps : 0;
        extent += stride * steps;
    }
    image->bytes = (size_t)extent;
    image->memory = is_far(layout) ? mmap(NULL, image->bytes, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                   : malloc(image->bytes);
    require(image->memory && image->memory != MAP_FAILED, "out of memory");
    if (is_far(layout))
        (void)madvise(image->memory, image->bytes, MADV_NOHUGEPAGE);
    else
        memset(image->memory, scattered ? 0xff : 0x7b, image->bytes);
    host->data = image->memory + start;
}

static call_image *add_image(call *made, sample_kind kind) {
    require(made->image_count < MOST_IMAGES, "too many images");
    const recipe *wanted = &made->recipe;
    const int grid = kind.grid ? kind.grid : 1;
    call_image *image = &made->images[made->image_count++];
    *image = (call_image){.grid = kind.rows ? 0 : grid};
    image->host =
        (pxp_image){.type = kind.type,
                    .format = kind.format,
                    .width = kind.rows ? kind.columns : pxp_grid_side(wanted->width, grid),
                    .height = kind.rows ? kind.rows : pxp_grid_side(wanted->height, grid),
                    .count = wanted->count + kind.extra_images};
    lay_out(image, wanted->layout, wanted->seed * MOST_IMAGES + (uint64_t)made->image_count);
    return image;
}

#define EACH_SAMPLE(image)                            \
    for (int item = 0; item < (image)->count; item++) \
        for (int y = 0; y < (image)->height; y++)     \
            for (int x = 0; x < (image)->width; x++)  \
                for (int c = 0; c < pxp_format_channels((image)->format); c++)

const pxp_image *call_add_input(call *made, sample_kind kind, double low, double high) {
    static const double WILD[] = {NAN, -NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX,
                                  3e9, -3e9, 1e20,     1e-42,     0,       -0.0};
    static const int RARITIES[] = {1, 3, 40, 400};
    const pxp_image *host = &add_image(made, kind)->host;
    const bool wild = made->recipe.wild && kind.type >= PXP_FLOAT32;
    const int rarity = RARITIES[random_below(&made->random, 4)];
    const int seed = (int)(made->recipe.seed % 1000);
    EACH_SAMPLE(host) {
        const double share = texture(seed + c, x + 2.3 * (made->image_count + item), y);
        const bool spoilt = wild && random_below(&made->random, rarity) == 0;
        set_sample(host, item, x, y, c,
                   spoilt ? WILD[random_below(&made->random, sizeof WILD / sizeof *WILD)]
                          : low + share * (high - low));
    }
    return host;
}

void call_add_result(call *made, sample_kind kind, promise promised) {
    call_image *image = add_image(made, kind);
    image->is_result = true;
    image->promised = promised;
}

void call_prepare(call *made, recipe wanted, const toolkit *kit) {
    *made = (call){.recipe = wanted, .kit = kit, .random = wanted.seed};
    wanted.operation->prepare(made);
    for (call_image *image = made->images; image < made->images + made->image_count; image++) {
        image->view = image->host;
        if (wanted.layout != LAYOUT_DEVICE)
            continue;
        pxp_error error;
        image->view.memory = PXP_DEVICE;
        require(pxp_image_allocate(kit->context, &image->view, &error) == PXP_OK &&
                    pxp_image_copy(kit->context, &image->host, &image->view, &error) == PXP_OK,
                error.message);
    }
}

void call_crop(call *made, int width, int height) {
    for (call_image *image = made->images; image < made->images + made->image_count; image++)
        if (image->grid) {
            image->view.width = pxp_grid_side(width, image->grid);
            image->view.height = pxp_grid_side(height, image->grid);
        }
}

static bool is_as_promised(promise promised, double value) {
    switch (promised) {
    case FINITE:
        return isfinite(value);
    case ZERO_TO_ONE:
        return value >= 0 && value <= 1;
    case MASK:
        return value == 0 || value == UINT8_MAX;
    default:
        return true;
    }
}

static void add_to_outcome(const call_image *image, outcome *sum) {
    EACH_SAMPLE(&image->host) {
        uint64_t bits = 0;
        memcpy(&bits, sample_at(&image->host, item, x, y, c), pxp_type_size(image->host.type));
        sum->digest = (sum->digest << 23 | sum->digest >> 41) * 0x9e3779b97f4a7c15U + bits + 1;
        sum->broken += !is_as_promised(image->promised, get_sample(&image->host, item, x, y, c));
    }
}

outcome call_results(const call *made) {
    outcome sum = {0};
    for (int i = 0; i < made->image_count && sum.status == PXP_OK; i++) {
        const call_image *image = &made->images[i];
        if (!image->is_result)
            continue;
        if (image->view.memory == PXP_DEVICE)
            sum.status = pxp_image_copy(made->kit->context, &image->view, &image->host, NULL);
        add_to_outcome(image, &sum);
    }
    return sum;
}

void call_release(call *made) {
    for (call_image *image = made->images; image < made->images + made->image_count; image++) {
        if (image->view.memory == PXP_DEVICE)
            pxp_image_free(&image->view);
        if (is_far(made->recipe.layout))
            munmap(image->memory, image->bytes);
        else
            free(image->memory);
    }
}

outcome call_once(recipe wanted, const toolkit *kit, pxp_error *error) {
    call made;
    call_prepare(&made, wanted, kit);
    outcome result = {.status = wanted.operation->run(&made, kit, error)};
    if (made.must_refuse)
        result = (outcome){.broken = result.status != PXP_ERROR_ARGUMENT};
    else if (result.status == PXP_OK)
        result = call_results(&made);
    call_release(&made);
    return result;
}
