target_sources(pixelpair PRIVATE
  stereo/matcher.c
  stereo/options.c
  stereo/plan.c
  stereo/presets.c)
pixelpair_add_kernels(pixelpair stereo/kernels.c)
