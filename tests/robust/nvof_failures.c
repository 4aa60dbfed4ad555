/* The linker sends the library's search for the driver's functions here, and so it gets a hardware
 * flow engine whose calls can fail. The driver's own requests for host memory never do. */
#include "flow/nvof/interface.h"
#include "robust/failures.h"
#include "runtime/cuda/driver.h"

#include <string.h>

static nvof_fill_functions *fill_real;
static nvof_functions real;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(name, objects_made, parameters, arguments)                                           \
    static int wrap_##name parameters {                                                           \
        RETURN_OR_FAIL(real.name arguments, objects_made >= 0, NVOF_OUT_OF_MEMORY, objects_made); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
WRAP(open, 1, (void *a, nvof_handle *b), (a, b))
WRAP(create_buffer, 1, (nvof_handle a, const nvof_buffer_shape *b, int c, nvof_buffer *d),
     (a, b, c, d))
WRAP(query, 0, (nvof_handle a, int b, uint32_t *c, uint32_t *d), (a, b, c, d))
WRAP(configure, 0, (nvof_handle a, const nvof_configuration *b), (a, b))
WRAP(buffer_strides, 0, (nvof_buffer a, nvof_strides *b), (a, b))
WRAP(set_streams, 0, (nvof_handle a, void *b, void *c), (a, b, c))
WRAP(execute, 0, (nvof_handle a, const nvof_inputs *b, nvof_outputs *c), (a, b, c))
WRAP(destroy_buffer, -1, (nvof_buffer a), (a))
WRAP(close, -1, (nvof_handle a), (a))
/* clang-format on */

static int fill_wrapped(uint32_t version, nvof_functions *functions) {
    const int left = suspend_failing();
    const int result = fill_real(version, &real);
    resume_failing(left);
    *functions = real;
    functions->open = wrap_open;
    functions->create_buffer = wrap_create_buffer;
    functions->query = wrap_query;
    functions->configure = wrap_configure;
    functions->buffer_strides = wrap_buffer_strides;
    functions->set_streams = wrap_set_streams;
    functions->execute = wrap_execute;
    functions->destroy_buffer = wrap_destroy_buffer;
    functions->close = wrap_close;
    return result;
}

__typeof__(pxp_driver_find) __real_pxp_driver_find, __wrap_pxp_driver_find;

bool __wrap_pxp_driver_find(const char *library, const char *name, void *function) {
    if (strcmp(name, "NvOFAPICreateInstanceCuda") != 0)
        return __real_pxp_driver_find(library, name, function);
    *(nvof_fill_functions **)function = fill_wrapped;
    return __real_pxp_driver_find(library, name, &fill_real);
}
