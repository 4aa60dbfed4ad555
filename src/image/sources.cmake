target_sources(pixelpair PRIVATE
  image/image.c
  image/transfer.c)
