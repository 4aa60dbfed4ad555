target_sources(pixelpair PRIVATE
  geometry/call.c
  geometry/camera/cameras.c
  geometry/camera/depth.c
  geometry/scene/scene.c
  geometry/scene/steps.c
  geometry/warp/warp.c)
pixelpair_add_kernels(pixelpair
  geometry/camera/kernels.c
  geometry/camera/kernels64.c
  geometry/scene/kernels.c
  geometry/warp/kernels.c
  geometry/warp/kernels64.c)
# It shares the kernels' scalar checks, and so sees their vector types, which it never passes.
set_source_files_properties(geometry/camera/cameras.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
