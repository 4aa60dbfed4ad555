// Views of DLPack arrays as images.
#include "binding.h"

#include <nanobind/stl/array.h>

#include <climits>

// The array's dimension for each axis of an image, or -1 where the array leaves the axis out.
using Axes = std::array<int, 4>;
enum Axis {
    IMAGES,
    ROWS,
    COLUMNS,
    CHANNELS
};

struct SampleType {
    pxp_type type;
    nb::dlpack::dtype dtype;
    const char *name;
};

// In the order of pxp_type.
static constexpr SampleType SAMPLE_TYPES[] = {{PXP_UINT8, nb::dtype<uint8_t>(), "uint8"},
                                              {PXP_UINT16, nb::dtype<uint16_t>(), "uint16"},
                                              {PXP_FLOAT32, nb::dtype<float>(), "float32"},
                                              {PXP_FLOAT64, nb::dtype<double>(), "float64"}};

// As many channels as the array has. Only the operations that take those take float64.
static constexpr pxp_format ANY_CHANNELS = PXP_CHANNELS(1);

// An array of bool, which the library sees as grey bytes.
static constexpr pxp_format MASK = PXP_CHANNELS(2);

static pxp_type sample_type(const nb::ndarray<nb::ro> &array, bool with_float64) {
    for (const SampleType &candidate : SAMPLE_TYPES)
        if (candidate.dtype == array.dtype() && (with_float64 || candidate.type != PXP_FLOAT64))
            return candidate.type;
    throw nb::type_error(with_float64 ? "samples must be uint8, uint16, float32 or float64"
                                      : "samples must be uint8, uint16 or float32");
}

pxp_memory memory_of(int device_type) {
    const bool on_gpu =
        device_type == nb::device::cuda::value || device_type == nb::device::cuda_managed::value;
    if (on_gpu)
        return PXP_DEVICE;
    if (device_type == nb::device::cpu::value || device_type == nb::device::cuda_host::value)
        return PXP_HOST;
    throw nb::type_error("its memory is neither the CPU's nor a CUDA device's");
}

static int extent(const nb::ndarray<nb::ro> &array, int dimension) {
    const size_t size = dimension < 0 ? 1 : array.shape(dimension);
    if (size > INT_MAX)
        throw nb::value_error("an array has a dimension of 2^31 or more");
    return static_cast<int>(size);
}

// Frameworks report any stride at all for an axis that is never stepped along, so such an axis
// keeps the one it has.
static void take_stride(const nb::ndarray<nb::ro> &array, int dimension, ptrdiff_t &stride) {
    if (extent(array, dimension) <= 1 || array.size() == 0)
        return;
    // CuPy divides negative strides as unsigned numbers, which an unsigned product undoes.
    stride =
        static_cast<ptrdiff_t>(static_cast<size_t>(array.stride(dimension)) * array.itemsize());
}

static pxp_format plain_channels(int count) {
    if (count < 1 || count > PXP_MAX_CHANNELS)
        throw nb::value_error("an image must have from 1 to 65536 channels");
    return PXP_CHANNELS(count);
}

static void create_image(Image *self, nb::handle source, pxp_format format, Axes axes) {
    nb::ndarray<nb::ro> array;
    if (!nb::try_cast(source, array, false))
        throw nb::type_error("DLPack needs numbers in the machine's byte order, at strides that "
                             "are multiples of their size");

    const bool is_mask = format == MASK && array.dtype() == nb::dtype<bool>();
    const pxp_type type = is_mask ? PXP_UINT8 : sample_type(array, format == ANY_CHANNELS);
    if (format == MASK)
        format = PXP_GRAY;
    if (format == ANY_CHANNELS)
        format = plain_channels(extent(array, axes[CHANNELS]));
    pxp_image view = pxp_image_interleaved(const_cast<void *>(array.data()), type, format,
                                           extent(array, axes[COLUMNS]), extent(array, axes[ROWS]));
    view.count = extent(array, axes[IMAGES]);
    view.memory = memory_of(array.device_type());
    take_stride(array, axes[IMAGES], view.image_stride);
    take_stride(array, axes[ROWS], view.row_stride);
    take_stride(array, axes[COLUMNS], view.pixel_stride);
    take_stride(array, axes[CHANNELS], view.channel_stride);
    new (self) Image{std::move(array), view};
}

void bind_image(nb::module_ &module) {
    nb::enum_<pxp_format>(module, "Format")
        .value("GRAY", PXP_GRAY)
        .value("RGB", PXP_RGB)
        .value("BGR", PXP_BGR)
        .value("RGBA", PXP_RGBA)
        .value("BGRA", PXP_BGRA)
        .value("XY", PXP_XY)
        .value("ANY", ANY_CHANNELS)
        .value("MASK", MASK);

    nb::class_<Image>(module, "Image")
        .def("__init__", create_image)
        .def_prop_ro("dtype", [](const Image &self) {
            return self.array.dtype() == nb::dtype<bool>() ? "bool"
                                                           : SAMPLE_TYPES[self.view.type].name;
        });
}
