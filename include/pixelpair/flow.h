/* Dense optical flow: first(p) ~ second(p + flow(p)), x then y, in pixels of the input. */
#ifndef PIXELPAIR_FLOW_H
#define PIXELPAIR_FLOW_H

#include "pixelpair/context.h"
#include "pixelpair/dis.h"
#include "pixelpair/image.h"
#include "pixelpair/settings.h"
#include "pixelpair/timing.h"

typedef struct pxp_flow_options {
    /* The sample values that mean black and white. By default uint8 is 0...255, and other types
     * get one range per pair, which ignores hot and non-finite pixels. */
    pxp_range value_range;
    pxp_dis_options dis;
} pxp_flow_options;

/* The options of the default preset, "balanced". */
PXP_API pxp_flow_options pxp_flow_defaults(void);

/* Fills `options` from a preset: "ultrafast", "fast", "balanced" or "best", or one of the classic
 * method's operating points, "classic1" to "classic4". */
PXP_API pxp_status pxp_flow_preset(const char *name, pxp_flow_options *options, pxp_error *error);

/* The presets' names, ending with NULL. */
PXP_API const char *const *pxp_flow_preset_names(void);

/* Describes every field of pxp_flow_options. */
PXP_API const pxp_setting *pxp_flow_settings(void);

/* An estimator keeps its working memory between calls, but nothing that changes a result. */
typedef struct pxp_flow pxp_flow;

/* NULL options mean the defaults. The context must outlive the estimator. */
PXP_API pxp_status pxp_flow_create(pxp_context *context, const pxp_flow_options *options,
                                   pxp_flow **estimator, pxp_error *error);

/* Clears the pointer, which may hold NULL. */
PXP_API void pxp_flow_destroy(pxp_flow **estimator);

/* Estimates the flow from each image of `first` to the same image of `second`.
 *
 * The frames have one size, count and sample type, and any formats. `flow` is PXP_XY float32 of
 * that size and count, and every vector written to it is finite. `hint` is NULL or an initial flow
 * of the same shape, in which non-finite vectors mean "unknown"; it may be `flow` itself.
 *
 * On a CUDA context each image may be in host or device memory. With all of them on the device,
 * the call queues its work on the context's stream and returns at once; otherwise it waits. */
PXP_API pxp_status pxp_flow_compute(pxp_flow *estimator, const pxp_image *first,
                                    const pxp_image *second, const pxp_image *hint,
                                    const pxp_image *flow, pxp_error *error);

/* While this is on, each call times its stages one by one, which is slower and waits for the
 * GPU. */
PXP_API void pxp_flow_set_timing(pxp_flow *estimator, bool on);

/* The last call's timings in the order run, valid until the next call. Returns their count. */
PXP_API int pxp_flow_timings(const pxp_flow *estimator, const pxp_timing **timings);

/* The working memory that the estimator holds, on the context's device. */
PXP_API size_t pxp_flow_workspace_bytes(const pxp_flow *estimator);

#endif
