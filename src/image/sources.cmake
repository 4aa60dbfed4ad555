target_sources(pixelpair PRIVATE
  image/image.c
  image/pyramid.c
  image/source.c
  image/transfer.c)
pixelpair_add_kernels(pixelpair image/kernels.c)
