#include "geometry/camera/cameras.h"

#include "geometry/camera/kernels/parameters.h"
#include "image/image.h"
#include "runtime/error.h"

static const struct {
    const char *name, *forms;
    unsigned row_lengths; /* a bit for each */
    bool matrix;
} KINDS[PXP_PARAMETERS] = {
    {"the intrinsics", "(fx, fy, cx, cy) or 3x3", 1 << 4, true},
    {"the second intrinsics", "(fx, fy, cx, cy) or 3x3", 1 << 4, true},
    {"the rotation", "3x3, a quaternion or an angle-axis vector", 1 << 3 | 1 << 4, true},
    {"the translation", "a row of 3", 1 << 3, false}};

static const char *const FAULTS[] = {
    [NOT_FINITE] = "a value is not finite",
    [ZERO_FOCAL_LENGTH] = "a focal length is zero",
    [NOT_INTRINSICS] = "the matrix must be [fx s cx; 0 fy cy; 0 0 1]; is it transposed?",
    [ZERO_QUATERNION] = "the quaternion is zero",
    [HUGE_ANGLE] = "the angle is more than 1e9 radians",
    [NOT_A_ROTATION] = "the matrix must be orthonormal, with determinant 1"};

static pxp_image view_of(const double *values, int rows, int columns) {
    return values ? pxp_image_interleaved((void *)values, PXP_FLOAT64, PXP_GRAY, columns, rows)
                  : (pxp_image){0};
}

pxp_cameras pxp_cameras_of(const double intrinsics[4], const double rotation[9],
                           const double translation[3]) {
    return (pxp_cameras){.intrinsics = view_of(intrinsics, 1, 4),
                         .rotation = view_of(rotation, 3, 3),
                         .translation = view_of(translation, 1, 3)};
}

const pxp_image *pxp_parameter_of(const pxp_cameras *cameras, pxp_parameter_kind kind) {
    const pxp_image *const fields[] = {&cameras->intrinsics, &cameras->second_intrinsics,
                                       &cameras->rotation, &cameras->translation};
    return fields[kind];
}

static pxp_status check_form(pxp_context *context, int kind, const pxp_image *array, int count,
                             pxp_error *error) {
    const char *name = KINDS[kind].name;
    if (!pxp_is_given(array))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "%s must be given", name);
    PXP_TRY(pxp_image_check_any(context, name, array, error));
    PXP_TRY(pxp_check_floating(name, array, error));
    const bool is_row =
        array->height == 1 && array->width <= 4 && KINDS[kind].row_lengths >> array->width & 1;
    const bool is_matrix = KINDS[kind].matrix && array->height == 3 && array->width == 3;
    if (pxp_format_channels(array->format) != 1 || !(is_row || is_matrix))
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "%s must be %s, in one channel, not %d rows of %d", name, KINDS[kind].forms,
                        array->height, array->width);
    if (array->count != 1 && array->count != count)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "the batch sizes differ: there are %d samples, but %d of %s", count,
                        array->count, name);
    return PXP_OK;
}

/* Leaves the last sample's values in `values`. */
static pxp_status check_values(int kind, const pxp_image *array, double *values, pxp_error *error) {
    for (int item = 0; item < array->count; item++) {
        read_values(array, item, values);
        const parameter_fault fault = fault_of(kind, count_values(array), values);
        if (fault != NO_FAULT && array->count == 1)
            return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "in %s, %s", KINDS[kind].name,
                            FAULTS[fault]);
        if (fault != NO_FAULT)
            return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "in %s of sample %d, %s", KINDS[kind].name,
                            item, FAULTS[fault]);
    }
    return PXP_OK;
}

static pxp_status add_parameter(pxp_call *call, int kind, const pxp_image *array, int count,
                                pxp_parameter *parameter, pxp_error *error) {
    PXP_TRY(check_form(call->context, kind, array, count, error));
    const bool fitted = kind >= PXP_ROTATION && call->geometry->fits_its_poses;
    const bool checked = array->memory == PXP_HOST && !fitted;
    if (checked)
        PXP_TRY(check_values(kind, array, parameter->values, error));
    if (!checked || array->count != 1)
        return pxp_call_read(call, KINDS[kind].name, array, NULL, &parameter->array, error);
    parameter->array = (pxp_image){.width = array->width, .height = array->height};
    return PXP_OK;
}

pxp_status pxp_call_read_cameras(pxp_call *call, const pxp_cameras *cameras, bool with_pose,
                                 bool normalized_intrinsics, const pxp_image *size,
                                 pxp_cameras_args *args, pxp_error *error) {
    if (!cameras)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT, "the cameras are NULL");
    *args = (pxp_cameras_args){.units = {{1, 1}, 0}};
    if (normalized_intrinsics)
        args->units = (pxp_intrinsic_units){{size->width, size->height}, 0.5};
    args->parameters[PXP_ROTATION].array = (pxp_image){.width = 3, .height = 1};
    for (int kind = 0; kind < (with_pose ? PXP_PARAMETERS : PXP_ROTATION); kind++) {
        const pxp_image *array = pxp_parameter_of(cameras, kind);
        if (kind != PXP_SECOND_INTRINSICS || pxp_is_given(array))
            PXP_TRY(add_parameter(call, kind, array, size->count, &args->parameters[kind], error));
    }
    return PXP_OK;
}

pxp_status pxp_call_write_parameter(pxp_call *call, const char *name, const pxp_image *output,
                                    int rows, int columns, int count, pxp_image *view,
                                    pxp_error *error) {
    if (!pxp_is_given(output))
        return PXP_OK;
    PXP_TRY(pxp_call_write(call, name, output, NULL, view, error));
    PXP_TRY(pxp_check_floating(name, output, error));
    if (pxp_format_channels(output->format) != 1 || output->height != rows ||
        output->width != columns || output->count != count)
        return PXP_FAIL(error, PXP_ERROR_ARGUMENT,
                        "%s must be %d rows of %d in one channel, with a count of %d", name, rows,
                        columns, count);
    return PXP_OK;
}

size_t pxp_plan_cameras(pxp_plan *plan, pxp_cameras_args *args) {
    args->pair = pxp_plan_reserve(plan, sizeof(pxp_view_pair));
    pxp_plan_add(plan, &pxp_prepare_cameras_kernel, args, 1, 1);
    return args->pair;
}
