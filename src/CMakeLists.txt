# The core library: it needs only libc, libm and threads.
add_library(pixelpair image/image.c)
target_include_directories(pixelpair PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
