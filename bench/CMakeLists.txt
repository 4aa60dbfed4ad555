add_executable(pixelpair_bench main.c streaming.c timing.c
  stereo.c
  flow.c
  jpeg.c
  geometry.c)
target_link_libraries(pixelpair_bench PRIVATE pixelpair_io)
if(PIXELPAIR_HAS_CUDA)
  target_compile_definitions(pixelpair_bench PRIVATE BENCH_HAS_CUDA)
  target_link_libraries(pixelpair_bench PRIVATE CUDA::cudart_static)
endif()

find_package(Threads REQUIRED)
add_executable(pixelpair_bench_video timing.c video.c)
target_link_libraries(pixelpair_bench_video PRIVATE pixelpair_io Threads::Threads m)
add_dependencies(pixelpair_bench_video pixelpair_cli)
