/* The flow of a still point.
 *
 * With D and b of pxp_view_pair, pixel p is seen at h = alpha (p + D p) + beta b, where
 * (alpha, beta) is (depth, 1) or (1, inverse depth). With e = alpha D p + beta b,
 *
 *     flow = (e.xy - p.xy e.z) / (alpha + e.z),
 *
 * which never subtracts two positions, so a small flow is exact even far from the origin. */
#ifndef PXP_GEOMETRY_CAMERA_KERNELS_PROJECT_H
#define PXP_GEOMETRY_CAMERA_KERNELS_PROJECT_H

#include "geometry/camera/kernels/algebra.h"
#include "geometry/kernels/rows.h"

/* A greater depth, such as the largest float for the sky, has the same flow but would overflow. */
#define FARTHEST ((real)(sizeof(real) == sizeof(float) ? 1e30 : 1e290))

#define LEAST_POSITIVE ((real)(sizeof(real) == sizeof(float) ? 0x1p-149 : 0x1p-1074))

/* Of a field that is kept in both precisions. */
#ifdef PXP_REAL_IS_DOUBLE
#define OF_REAL(field) field##64
#else
#define OF_REAL(field) field
#endif

/* The projection along one row: D p = slope x + start. */
typedef struct row_camera {
    real slope[3], start[3], shift[3]; /* `shift` is b */
    real y;
    real flow_scale[2];
} row_camera;

PXP_INLINE row_camera row_camera_at(const pxp_depth_args *args, pxp_site site) {
    const pxp_view_pair *pair = (const pxp_view_pair *)(site.scratch + args->pair);
    row_camera camera;
    camera.y = (real)site.row;
    camera.flow_scale[0] = args->OF_REAL(flow_scale)[0];
    camera.flow_scale[1] = args->OF_REAL(flow_scale)[1];
    EACH_AXIS(i) {
        camera.slope[i] = pair->OF_REAL(projection)[i][0];
        camera.start[i] =
            pair->OF_REAL(projection)[i][1] * camera.y + pair->OF_REAL(projection)[i][2];
        camera.shift[i] = pair->OF_REAL(projection)[i][3];
    }
    return camera;
}

PXP_INLINE vreal turn_of(const row_camera *camera, int axis, vreal x) {
    return vr_fma(vr_set(camera->slope[axis]), x, vr_set(camera->start[axis]));
}

typedef struct projected {
    vreal flow[2];
    vreal alpha, beta, inverse_z; /* the last is 1 / h.z */
    vmask valid;
} projected;

/* Up to the division, which leaves the flow times h.z. */
PXP_INLINE projected begin_projection(const row_camera *camera, vreal x, vreal depth,
                                      bool inverse_depth) {
    projected point;
    const vreal bounded = vr_min(depth, vr_set(FARTHEST));
    point.alpha = inverse_depth ? vr_set(1) : bounded;
    point.beta = inverse_depth ? bounded : vr_set(1);
    vreal e[3];
    EACH_AXIS(i) {
        e[i] = vr_fma(point.alpha, turn_of(camera, i, x), point.beta * vr_set(camera->shift[i]));
    }
    const vreal z = point.alpha + e[2];
    point.inverse_z = 1 / z;
    point.flow[0] = vr_fma(-x, e[2], e[0]);
    point.flow[1] = vr_fma(vr_set(-camera->y), e[2], e[1]);
    const vmask ahead = vr_less(vr_set(inverse_depth ? -LEAST_POSITIVE : 0), depth);
    point.valid = ahead & vr_less(depth, vr_infinity()) & vr_is_positive(z);
    return point;
}

PXP_INLINE projected end_projection(projected point) {
    point.flow[0] *= point.inverse_z;
    point.flow[1] *= point.inverse_z;
    point.valid = point.valid & vr_is_finite(point.flow[0] + point.flow[1]);
    return point;
}

PXP_INLINE vreal columns_from(int x) {
    return vi_to_real(vi_lanes() + x);
}

/* What an invalid pixel gets. */
PXP_INLINE vreal invalid_result(const pxp_depth_args *args) {
    return args->valid.data ? vr_zero() : vr_nan();
}

/* A CPU begins a whole set before it ends any, or it would wait for each division. On CUDA that
 * would take registers from other threads. */
PXP_INLINE void project_set(const pxp_depth_args *args, pxp_site site, pxp_packing packing,
                            const row_camera *camera, int first,
                            const vreal depths[PXP_SWEEP_GROUPS], bool inverse_depth) {
    const row_view flow = swept_row(&args->flow, 2, packing, site);
    const vreal invalid = invalid_result(args);
    projected points[PXP_SWEEP_GROUPS];
    if (ON_CPU)
        EACH_OF_SET(i) {
            points[i] = begin_projection(camera, columns_from(first) + (real)(i * GROUP_SPACING),
                                         depths[i], inverse_depth);
        }
    EACH_OF_SET(i) {
        const int x = first + i * GROUP_SPACING;
        points[i] = end_projection(
            ON_CPU ? points[i]
                   : begin_projection(camera, columns_from(x), depths[i], inverse_depth));
        const vreal vector[2] = {
            vr_select(points[i].valid, points[i].flow[0] * vr_set(camera->flow_scale[0]), invalid),
            vr_select(points[i].valid, points[i].flow[1] * vr_set(camera->flow_scale[1]), invalid)};
        row_store(flow, x, vector);
    }
    if (args->valid.data)
        EACH_OF_SET(i) {
            store_mask(mask_row(&args->valid, packing, site), first + i * GROUP_SPACING,
                       points[i].valid);
        }
}

/* An early kernel: the first depths are on their way while the cameras are prepared. */
PXP_INLINE void project_row(const pxp_depth_args *args, pxp_site site, pxp_packing packing,
                            bool inverse_depth) {
    const row_view depth = swept_row(&args->depth, 1, packing, site);
    const int first = sweep_start(site);
    vreal depths[PXP_SWEEP_GROUPS];
    EACH_OF_SET(i) depths[i] = row_load_one(depth, first + i * GROUP_SPACING);
    pxp_await_previous_stage();
    const row_camera camera = row_camera_at(args, site);
    EACH_SET(x, site, depth.width) {
        if (!PXP_STAGES_OVERLAP || x != first)
            EACH_OF_SET(i) depths[i] = row_load_one(depth, x + i * GROUP_SPACING);
        if (inverse_depth)
            project_set(args, site, packing, &camera, x, depths, true);
        else
            project_set(args, site, packing, &camera, x, depths, false);
    }
}

/* On a CPU each kind of depth has its own loop, or what the two share would leave the registers. */
PXP_INLINE void project_site(const pxp_depth_args *args, pxp_site site, pxp_packing packing) {
    if (sweep_is_idle(site))
        return;
    if (ON_CPU && !args->inverse_depth)
        project_row(args, site, packing, false);
    else
        project_row(args, site, packing, args->inverse_depth);
}

PXP_INLINE void project_depth(const pxp_depth_args *args, pxp_site site) {
    project_site(args, site, PXP_ANY_STRIDES);
}

#endif
