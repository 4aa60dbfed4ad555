add_subdirectory(flow)
pixelpair_add_test(warp warp.c LIBRARIES test_support)
