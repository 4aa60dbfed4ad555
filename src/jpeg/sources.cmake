target_sources(pixelpair PRIVATE
  jpeg/check.c
  jpeg/jpeg.c
  jpeg/options.c
  jpeg/plan.c)
pixelpair_add_kernels(pixelpair jpeg/kernels.c)
