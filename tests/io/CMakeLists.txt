pixelpair_add_test(codecs codecs.c LIBRARIES pixelpair_io m)
pixelpair_add_test(output output.c LIBRARIES pixelpair_io)
pixelpair_add_test(render render.c LIBRARIES pixelpair_io m)
pixelpair_add_test(video video.c LIBRARIES pixelpair_io m)
