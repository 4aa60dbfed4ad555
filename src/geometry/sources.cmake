target_sources(pixelpair PRIVATE
  geometry/call.c
  geometry/warp/warp.c)
pixelpair_add_kernels(pixelpair
  geometry/warp/kernels.c
  geometry/warp/kernels64.c)
