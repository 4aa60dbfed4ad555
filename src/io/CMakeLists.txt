# The second library: files, metrics, pictures and rendered scenes, on the core's public API.
find_package(PNG 1.6.32 REQUIRED)
find_package(JPEG REQUIRED)

add_library(pixelpair_io
  ffmpeg/containers.c
  ffmpeg/frames.c
  ffmpeg/probe.c
  ffmpeg/process.c
  ffmpeg/reader.c
  ffmpeg/stills.c
  ffmpeg/writer.c
  formats/exif.c
  formats/flo.c
  formats/formats.c
  formats/jpeg.c
  formats/npy.c
  formats/pfm.c
  formats/png.c
  formats/samples.c
  interpret.c
  metrics.c
  output.c
  pictures.c
  raster.c
  read.c
  resize.c
  rows.c
  stack.c
  write.c
  ../render/render.c
  ../render/texture.c
  ../render/trace.c
  ../render/world.c)
target_include_directories(pixelpair_io PRIVATE ..)
# Nothing reads the floating-point flags, and loops that compare floats can then be vectorised.
target_compile_options(pixelpair_io PRIVATE -fno-trapping-math)
target_link_libraries(pixelpair_io PUBLIC pixelpair PRIVATE PNG::PNG JPEG::JPEG m)
