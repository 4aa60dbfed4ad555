target_sources(pixelpair PRIVATE
  flow/estimator.c
  flow/field.c
  flow/options.c
  flow/presets.c
  flow/dis/plan.c)
pixelpair_add_kernels(pixelpair flow/kernels.c flow/dis/kernels.c)
