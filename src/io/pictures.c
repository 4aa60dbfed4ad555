/* The colour wheel is that of the Middlebury flow benchmark. A vector (u, v), of length r relative
 * to the scale, takes the colour c at the place (atan2(-v, -u) / pi + 1) / 2 of the way from the
 * wheel's first entry to its last, and shows as 1 - r (1 - c), or as 0.75 c if r > 1. */
#include "pixelpair/io/pictures.h"

#include "io/raster.h"
#include "pixelpair/io/metrics.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    WHEEL_SIZE = 55,
    RAMP_STOPS = 5,
    SPAN = 256 /* pixels whose angles are found together, in a loop that is vectorised */
};

typedef float colour[3]; /* 0 to 255 */

static const float BEYOND_SCALE_SHADE = 0.75F;
static const colour MAP_RAMP[RAMP_STOPS] = {
    {24, 20, 92}, {32, 104, 190}, {40, 178, 160}, {190, 212, 70}, {255, 246, 190}};
static const colour ERROR_RAMP[RAMP_STOPS] = {
    {30, 60, 150}, {110, 165, 220}, {245, 245, 245}, {245, 150, 70}, {170, 15, 30}};
static const pxp_range ERROR_SCALE = {3.0F / 16, 3.0F * 16};

pxp_status pxp_known_range(const pxp_image *field, pxp_range *range, pxp_error *error) {
    PXP_TRY(pxp_raster_check_field("the field", field, error));
    const bool is_flow = field->format == PXP_XY;
    double low = INFINITY, high = -INFINITY;
    for (int y = 0; y < field->height; y++)
        for (int x = 0; x < field->width; x++) {
            const pxp_vector v = pxp_field_at(field, x, y);
            const double value = is_flow ? (double)v.x * v.x + (double)v.y * v.y : v.x;
            if (!isfinite(value))
                continue;
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    if (low > high)
        *range = (pxp_range){0, 0};
    else if (is_flow)
        *range = (pxp_range){(float)fmin(sqrt(low), FLT_MAX), (float)fmin(sqrt(high), FLT_MAX)};
    else
        *range = (pxp_range){(float)low, (float)high};
    return PXP_OK;
}

/* From red through yellow, green, cyan, blue and magenta. The entry past the end repeats red. */
static void make_wheel(colour wheel[WHEEL_SIZE + 1]) {
    static const struct {
        int steps, channel;
    } RAMPS[] = {{15, 1}, {6, 0}, {4, 2}, {11, 1}, {13, 0}, {6, 2}};
    colour corner = {UINT8_MAX, 0, 0};
    for (size_t r = 0; r < sizeof RAMPS / sizeof *RAMPS; r++) {
        const int channel = RAMPS[r].channel;
        for (int i = 0; i < RAMPS[r].steps; i++, wheel++) {
            const int change = UINT8_MAX * i / RAMPS[r].steps;
            memcpy(*wheel, corner, sizeof corner);
            (*wheel)[channel] = fabsf(corner[channel] - (float)change);
        }
        corner[channel] = UINT8_MAX - corner[channel];
    }
    memcpy(*wheel, corner, sizeof corner);
}

/* atan2(y, x) / pi to 1e-5, by an odd polynomial on one octant: libm's is many times slower. */
static inline float half_turns(float y, float x) {
    const float across = fabsf(x), up = fabsf(y);
    const float t = (up < across ? up : across) / ((up < across ? across : up) + FLT_MIN);
    const float s = t * t;
    const float radians =
        t *
        (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    const float octant = radians * (float)M_1_PI;
    const float quadrant = up > across ? 0.5F - octant : octant;
    return copysignf(x < 0 ? 1 - quadrant : quadrant, y);
}

/* Each pixel shows as base + gain * (the wheel's colour at `place`). */
typedef struct wheel_span {
    float u[SPAN], v[SPAN], place[SPAN], base[SPAN], gain[SPAN];
} wheel_span;

static void place_on_wheel(wheel_span *span, int count, float max_length) {
    const float rounding = 4 * FLT_EPSILON; /* must not darken the longest vector */
    for (int i = 0; i < count; i++) {
        const bool known = (fabsf(span->u[i]) <= FLT_MAX) & (fabsf(span->v[i]) <= FLT_MAX);
        const float u = known ? span->u[i] : 0, v = known ? span->v[i] : 0;
        const float x = u / max_length, y = v / max_length, radius = sqrtf(x * x + y * y);
        const bool beyond = radius > 1 + rounding;
        span->place[i] = (half_turns(-v, -u) + 1) * ((WHEEL_SIZE - 1) / 2.0F);
        span->base[i] = (known & !beyond) ? UINT8_MAX * (1 - radius) : 0;
        span->gain[i] = beyond ? BEYOND_SCALE_SHADE : radius;
    }
}

static inline float between(const colour *entries, float place, int channel) {
    const int entry = (int)place;
    const float low = entries[entry][channel];
    return low + (place - (float)entry) * (entries[entry + 1][channel] - low);
}

static void paint_flow_row(const pxp_image *flow, int y, float max_length, const colour *wheel,
                           uint8_t *restrict rgb) {
    wheel_span span;
    for (int start = 0; start < flow->width; start += SPAN) {
        const int count = flow->width - start < SPAN ? flow->width - start : SPAN;
        for (int i = 0; i < count; i++) {
            const pxp_vector vector = pxp_field_at(flow, start + i, y);
            span.u[i] = vector.x;
            span.v[i] = vector.y;
        }
        place_on_wheel(&span, count, max_length);
        for (int i = 0; i < count; i++)
            for (int c = 0; c < 3; c++)
                *rgb++ = (uint8_t)(span.base[i] + span.gain[i] * between(wheel, span.place[i], c));
    }
}

static pxp_status check_content(const pxp_image *field, pxp_content content, pxp_error *error) {
    PXP_TRY(pxp_raster_check("the field", field, error));
    if (pxp_content_of(field) == content)
        return PXP_OK;
    return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the field is %s, not %s",
                    pxp_raster_describe(field), content == PXP_CONTENT_FLOW ? "flow" : "a map");
}

pxp_status pxp_flow_picture(const pxp_image *flow, float max_length, pxp_image *picture,
                            pxp_error *error) {
    PXP_TRY(check_content(flow, PXP_CONTENT_FLOW, error));
    if (!isfinite(max_length) || max_length < 0)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "max_length must be 0 or more, not %g",
                        max_length);
    pxp_range lengths = {0, max_length};
    if (max_length == 0)
        PXP_TRY(pxp_known_range(flow, &lengths, error));
    PXP_TRY(pxp_raster_create(PXP_UINT8, PXP_RGB, flow->width, flow->height, picture, error));
    colour wheel[WHEEL_SIZE + 1];
    make_wheel(wheel);
    for (int y = 0; y < flow->height; y++)
        paint_flow_row(flow, y, fmaxf(lengths.high, FLT_MIN), (const colour *)wheel,
                       pxp_raster_at(picture, 0, y));
    return PXP_OK;
}

static inline uint8_t bounded_code(float value, double bound) {
    const double no_fraction = 0x1.8p52; /* adding it rounds to the nearest, ties to even */
    const double known = fabsf(value) <= FLT_MAX ? value : 0;
    const double capped = known < bound ? known : bound;
    const double code = UINT8_MAX * ((capped > -bound ? capped : -bound) + bound) / (2 * bound);
    return (uint8_t)(int)(code + no_fraction - no_fraction);
}

static size_t bound_row(const pxp_image flow, int y, float bound, uint8_t *restrict xs,
                        uint8_t *restrict ys) {
    int clipped = 0;
    for (int x = 0; x < flow.width; x++) {
        const pxp_vector vector = pxp_field_at(&flow, x, y);
        xs[x] = bounded_code(vector.x, bound);
        ys[x] = bounded_code(vector.y, bound);
        clipped += (fabsf(vector.x) > bound) | (fabsf(vector.y) > bound);
    }
    return (size_t)clipped;
}

pxp_status pxp_flow_bounded(const pxp_image *flow, float bound, pxp_image planes[2],
                            size_t *clipped, pxp_error *error) {
    planes[0] = planes[1] = (pxp_image){0};
    PXP_TRY(check_content(flow, PXP_CONTENT_FLOW, error));
    if (!isfinite(bound) || bound <= 0)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the bound must be above 0, not %g", bound);
    for (int i = 0; i < 2; i++)
        PXP_TRY(
            pxp_raster_create(PXP_UINT8, PXP_GRAY, flow->width, flow->height, &planes[i], error));
    *clipped = 0;
    for (int y = 0; y < flow->height; y++)
        *clipped += bound_row(*flow, y, bound, pxp_raster_at(&planes[0], 0, y),
                              pxp_raster_at(&planes[1], 0, y));
    return PXP_OK;
}

static pxp_status paint_ramp(const pxp_image *map, pxp_range range, const colour *ramp,
                             pxp_image *picture, pxp_error *error) {
    PXP_TRY(pxp_raster_create(PXP_UINT8, PXP_RGB, map->width, map->height, picture, error));
    const float last_place = nextafterf(RAMP_STOPS - 1, 0);
    const double extent = (double)range.high - range.low;
    const double scale = extent > 0 ? last_place / extent : 0;
    uint8_t *rgb = picture->data;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++) {
            const double value = pxp_field_at(map, x, y).x;
            const float place = fminf(fmaxf((float)((value - range.low) * scale), 0), last_place);
            for (int c = 0; c < 3; c++)
                *rgb++ = isfinite(value) ? (uint8_t)lrintf(between(ramp, place, c)) : 0;
        }
    return PXP_OK;
}

pxp_status pxp_map_picture(const pxp_image *map, pxp_range range, pxp_image *picture,
                           pxp_error *error) {
    PXP_TRY(check_content(map, PXP_CONTENT_MAP, error));
    if (range.low == 0 && range.high == 0)
        PXP_TRY(pxp_known_range(map, &range, error));
    else if (!isfinite(range.low) || !isfinite(range.high) || range.low >= range.high)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the range must be two finite numbers, the lower first, not %g and %g",
                        range.low, range.high);
    return paint_ramp(map, range, MAP_RAMP, picture, error);
}

pxp_status pxp_error_picture(const pxp_image *estimate, const pxp_image *truth, pxp_image *picture,
                             pxp_error *error) {
    PXP_SCOPED_IMAGE map = {0};
    PXP_TRY(pxp_error_map(estimate, truth, &map, error));
    float *errors = map.data;
    for (size_t i = 0; i < pxp_raster_pixels(&map); i++)
        errors[i] = log2f(errors[i] + FLT_MIN);
    const pxp_range logarithms = {log2f(ERROR_SCALE.low), log2f(ERROR_SCALE.high)};
    return paint_ramp(&map, logarithms, ERROR_RAMP, picture, error);
}
