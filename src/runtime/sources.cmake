target_sources(pixelpair PRIVATE
  runtime/context.c
  runtime/plan.c
  runtime/runner.c
  runtime/settings.c
  runtime/store.c
  runtime/cpu/backend.c
  runtime/cpu/isa.c
  runtime/cpu/pool.c
  runtime/cpu/schedule.c
  runtime/cuda/driver.c)
target_link_libraries(pixelpair PRIVATE ${CMAKE_DL_LIBS})

if(PIXELPAIR_HAS_CUDA)
  target_sources(pixelpair PRIVATE
    runtime/cuda/backend.c
    runtime/cuda/copy.c
    runtime/cuda/devices.c
    runtime/cuda/graph.c
    runtime/cuda/launch.c)
  target_link_libraries(pixelpair PRIVATE CUDA::cudart_static)
else()
  target_sources(pixelpair PRIVATE runtime/cuda/absent.c)
endif()
