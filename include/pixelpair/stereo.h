/* Dense stereo matching of rectified pairs, by slanted PatchMatch.
 *
 * Disparity is signed, in pixels, and means the same in both views: x_right = x_left - d. */
#ifndef PIXELPAIR_STEREO_H
#define PIXELPAIR_STEREO_H

#include "pixelpair/context.h"
#include "pixelpair/image.h"
#include "pixelpair/patchmatch.h"
#include "pixelpair/settings.h"
#include "pixelpair/timing.h"

enum {
    PXP_AUTO_DISPARITY = PXP_SETTING_UNBOUNDED
};

typedef struct pxp_stereo_options {
    /* The range to search, inclusive. What is wider than the image is clipped to it. */
    int min_disparity; /* default: 0 */
    int max_disparity; /* default: PXP_AUTO_DISPARITY, which finds it for each pair */
    /* The sample values that mean black and white. By default uint8 is 0...255, and other types
     * get one range per pair, which ignores hot and non-finite pixels. */
    pxp_range value_range;
    /* Default: true. If false, disparity, slopes and normals are NaN where `valid` is 0. */
    bool dense;
    pxp_patchmatch_options patchmatch;
} pxp_stereo_options;

/* The options of the default preset, "balanced". */
PXP_API pxp_stereo_options pxp_stereo_defaults(void);

/* Fills `options` from a preset: "fast", "balanced" or "best", or "classic" for the settings of
 * the method's first paper. */
PXP_API pxp_status pxp_stereo_preset(const char *name, pxp_stereo_options *options,
                                     pxp_error *error);

/* The presets' names, ending with NULL. */
PXP_API const char *const *pxp_stereo_preset_names(void);

/* Describes every field of pxp_stereo_options. */
PXP_API const pxp_setting *pxp_stereo_settings(void);

/* Where to write the results for one view. Each image has the size and count of the pair. One that
 * is left zeroed is not computed. */
typedef struct pxp_stereo_result {
    pxp_image disparity;  /* PXP_GRAY float32 */
    pxp_image valid;      /* PXP_GRAY uint8: 255 where measured, 0 where filled in */
    pxp_image confidence; /* PXP_GRAY float32, up to 1; it is 0 exactly where `valid` is */
    /* PXP_XY float32: the change of disparity per pixel along x and y. With the disparity, these
     * are the pixel's plane. In the camera's frame, that plane's normal is along
     * -(fx * slope_x, fy * slope_y, d - slope_x * (x - cx) - slope_y * (y - cy)). */
    pxp_image slopes;
    /* PXP_RGB float32: the plane's unit normal in (x, y, d), along (-slope_x, -slope_y, 1). */
    pxp_image normals;
} pxp_stereo_result;

/* A matcher keeps its working memory between calls, but nothing that changes a result. */
typedef struct pxp_stereo pxp_stereo;

/* NULL options mean the defaults. The context must outlive the matcher. */
PXP_API pxp_status pxp_stereo_create(pxp_context *context, const pxp_stereo_options *options,
                                     pxp_stereo **matcher, pxp_error *error);

/* Clears the pointer, which may hold NULL. */
PXP_API void pxp_stereo_destroy(pxp_stereo **matcher);

/* Matches each image of `left` with the same image of `right`.
 *
 * The two have one size, count and sample type, and any formats. Either result may be NULL. Every
 * pixel of each image asked for is written.
 *
 * On a CUDA context each image may be in host or device memory. With all of them on the device,
 * the call queues its work on the context's stream and returns at once; otherwise it waits. */
PXP_API pxp_status pxp_stereo_compute(pxp_stereo *matcher, const pxp_image *left,
                                      const pxp_image *right, const pxp_stereo_result *left_result,
                                      const pxp_stereo_result *right_result, pxp_error *error);

/* While this is on, each call times its stages one by one, which is slower and waits for the
 * GPU. */
PXP_API void pxp_stereo_set_timing(pxp_stereo *matcher, bool on);

/* The last call's timings in the order run, valid until the next call. Returns their count. */
PXP_API int pxp_stereo_timings(const pxp_stereo *matcher, const pxp_timing **timings);

/* The working memory that the matcher holds, on the context's device, with its copies of host
 * images. */
PXP_API size_t pxp_stereo_workspace_bytes(const pxp_stereo *matcher);

#endif
