// The file library: images and fields, clouds, videos, metrics, pictures and rendered scenes.
#include "binding.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/unique_ptr.h>

#include <cstring>
#include <utility>

using VideoReader = Handle<pxp_video_reader, pxp_video_close>;

// The writer is declared last so that it is closed first.
struct VideoWriter {
    Handle<pxp_output, pxp_output_destroy> output;
    Handle<pxp_video_writer, pxp_video_writer_close> writer;
};

const char *path_of(const nb::bytes &path) {
    if (strlen(path.c_str()) != path.size())
        throw nb::value_error("a path cannot hold a null character");
    return path.c_str();
}

// An image that the library allocates, until a NumPy array takes it over.
struct NewImage {
    pxp_image image{};

    NewImage() = default;
    explicit NewImage(pxp_image &taken) : image(std::exchange(taken, {})) {}
    NewImage(const NewImage &) = delete;
    NewImage &operator=(const NewImage &) = delete;
    ~NewImage() {
        pxp_image_free(&image);
    }

    // (H, W) for one channel, and otherwise (H, W, C).
    nb::object to_array() {
        const nb::dlpack::dtype types[] = {nb::dtype<uint8_t>(), nb::dtype<uint16_t>(),
                                           nb::dtype<float>()};
        auto *owned = new NewImage(image);
        const nb::capsule owner(owned,
                                [](void *held) noexcept { delete static_cast<NewImage *>(held); });
        const pxp_image &view = owned->image;
        const size_t shape[] = {static_cast<size_t>(view.height), static_cast<size_t>(view.width),
                                static_cast<size_t>(pxp_format_channels(view.format))};
        return nb::ndarray<nb::numpy>(view.data, shape[2] == 1 ? 2 : 3, shape, owner, nullptr,
                                      types[view.type])
            .cast();
    }
};

// Calls a function whose last argument before the error is the image that it makes.
template <typename Function, typename... Args>
static nb::object make_array(Function function, Args... args) {
    NewImage made;
    call_without_gil(function, args..., &made.image);
    return made.to_array();
}

static nb::object read_file(const nb::bytes &path, pxp_content content) {
    return make_array(pxp_read, path_of(path), content);
}

static void write_file(const nb::bytes &path, const Image &image, int jpeg_quality, bool float16) {
    const pxp_write_options options = {jpeg_quality, float16};
    call_without_gil(pxp_write, path_of(path), &image.view, &options);
}

static size_t write_cloud(const nb::bytes &path, const Image &points, nb::handle normals,
                          nb::handle colors, float max_depth) {
    const pxp_cloud cloud = {points.view, view_of(normals), view_of(colors), max_depth};
    size_t count = 0;
    call_without_gil(pxp_write_cloud, path_of(path), &cloud, &count);
    return count;
}

static nb::tuple evaluate(const Image &estimate, const Image &truth, const Image *mask) {
    pxp_score score;
    call_without_gil(pxp_evaluate, &estimate.view, &truth.view, mask ? &mask->view : nullptr,
                     &score);
    return nb::make_tuple(score.mean_error, score.outliers, score.bad_half, score.bad_1,
                          score.bad_2, score.bad_4, score.pixels, score.missing);
}

static nb::object flow_picture(const Image &flow, float max_length) {
    return make_array(pxp_flow_picture, &flow.view, max_length);
}

static nb::object map_picture(const Image &map, float low, float high) {
    return make_array(pxp_map_picture, &map.view, pxp_range{low, high});
}

template <auto function> static nb::object compare(const Image &estimate, const Image &truth) {
    return make_array(function, &estimate.view, &truth.view);
}

template <size_t count> static nb::list list_of(const double (&values)[count]) {
    nb::list list;
    for (const double value : values)
        list.append(value);
    return list;
}

static nb::list render(int width, int height, uint32_t seed, int frame, bool plane) {
    pxp_render_options options = pxp_render_defaults(width, height, seed);
    options.frame = frame;
    options.layout = plane ? PXP_RENDER_PLANE : PXP_RENDER_ROOM;
    pxp_rendering scene;
    call_without_gil(pxp_render, &options, &scene);
    const std::unique_ptr<pxp_rendering, void (*)(pxp_rendering *)> rest(&scene,
                                                                         pxp_rendering_free);
    nb::list parts;
    for (pxp_image *image :
         {&scene.first, &scene.second, &scene.right, &scene.flow, &scene.disparity, &scene.depth,
          &scene.occluded, &scene.occluded_right, &scene.moving})
        parts.append(NewImage(*image).to_array());
    parts.append(list_of(scene.intrinsics));
    parts.append(list_of(scene.rotation));
    parts.append(list_of(scene.translation));
    parts.append(options.baseline);
    return parts;
}

static std::unique_ptr<VideoReader> open_video(const nb::bytes &path, int first_frame,
                                               int frame_count, std::array<int, 2> size,
                                               bool allow_damage) {
    const pxp_video_options options = {
        first_frame, frame_count, {size[0], size[1], 0}, allow_damage};
    auto reader = std::make_unique<VideoReader>();
    call_without_gil(pxp_video_open, path_of(path), &options, &reader->pointer);
    return reader;
}

static pxp_status read_frame(pxp_video_reader *reader, bool *ended, pxp_image *image,
                             pxp_error *error) {
    pxp_video_frame frame = {};
    const pxp_status status = pxp_video_read(reader, &frame, ended, error);
    *image = frame.image;
    return status;
}

static nb::object next_frame(VideoReader &self) {
    NewImage made;
    bool ended = false;
    call_without_gil(read_frame, self.pointer, &ended, &made.image);
    return ended ? nb::none() : made.to_array();
}

static std::unique_ptr<VideoWriter> create_video(const nb::bytes &path, int width, int height,
                                                 double rate) {
    auto video = std::make_unique<VideoWriter>();
    call_without_gil(pxp_output_open, path_of(path), &video->output.pointer);
    call_without_gil(pxp_video_writer_open, video->output.pointer, width, height, rate,
                     &video->writer.pointer);
    return video;
}

static void bind_video(nb::module_ &module) {
    module.def("open_video", open_video);
    module.def("create_video", create_video);
    nb::class_<VideoReader>(module, "VideoReader")
        .def("read", next_frame)
        .def("close", [](VideoReader &self) { pxp_video_close(&self.pointer); });
    nb::class_<VideoWriter>(module, "VideoWriter")
        .def("write",
             [](VideoWriter &self, const Image &picture) {
                 call_without_gil(pxp_video_write, self.writer.pointer, &picture.view);
             })
        .def("commit",
             [](VideoWriter &self) {
                 call_without_gil(pxp_video_writer_finish, self.writer.pointer);
                 call_without_gil(pxp_output_commit, &self.output.pointer, 1);
             })
        .def("close", [](VideoWriter &self) {
            pxp_video_writer_close(&self.writer.pointer);
            pxp_output_destroy(&self.output.pointer);
        });
}

void bind_io(nb::module_ &module) {
    nb::enum_<pxp_content>(module, "Content")
        .value("IMAGE", PXP_CONTENT_IMAGE)
        .value("FLOW", PXP_CONTENT_FLOW)
        .value("MAP", PXP_CONTENT_MAP)
        .value("ANY", PXP_CONTENT_ANY);
    module.def("read", read_file);
    module.def("write", write_file);
    module.def("write_cloud", write_cloud, GIVEN, GIVEN, OPTIONAL, OPTIONAL, GIVEN);
    module.def("evaluate", evaluate, GIVEN, GIVEN, OPTIONAL);
    module.def("error_map", compare<pxp_error_map>);
    module.def("error_picture", compare<pxp_error_picture>);
    module.def("flow_picture", flow_picture);
    module.def("map_picture", map_picture);
    module.def("render", render);
    bind_video(module);
}
