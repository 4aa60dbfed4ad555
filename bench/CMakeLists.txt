add_executable(pixelpair_bench main.c timing.c
  flow.c)
target_link_libraries(pixelpair_bench PRIVATE pixelpair_io)
