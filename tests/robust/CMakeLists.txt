add_library(test_calls STATIC calls.c operations.c toolkit.c)
target_link_libraries(test_calls PUBLIC test_support)

add_executable(digests digests.c)
target_link_libraries(digests PRIVATE test_calls)

pixelpair_add_test(properties properties.c LIBRARIES test_calls)
pixelpair_add_test(large large.c LIBRARIES test_support)

find_package(Threads REQUIRED)
pixelpair_add_test(load load.c ALSO_ON_CUDA LIBRARIES test_calls Threads::Threads)
set_tests_properties(load_cuda PROPERTIES RUN_SERIAL ON)
if(PIXELPAIR_HAS_CUDA)
  target_compile_definitions(test_load PRIVATE TEST_HAS_CUDA)
  target_link_libraries(test_load PRIVATE CUDA::cudart_static)
endif()

find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
add_library(test_specimens STATIC specimens.c)
target_include_directories(test_specimens PUBLIC ..)
target_link_libraries(test_specimens PUBLIC pixelpair_io JPEG::JPEG ZLIB::ZLIB)

# The linker can reroute the calls of static libraries only.
if(NOT BUILD_SHARED_LIBS)
  pixelpair_add_test(faults faults.c failures.c
                     ALSO_ON_CUDA LIBRARIES test_calls -Wl,--wrap=pthread_create)
  if(PIXELPAIR_HAS_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
    file(STRINGS cuda_failures.c wrapped REGEX "^[A-Z]+\\(cuda")
    list(TRANSFORM wrapped REPLACE "^[A-Z]+\\(([A-Za-z]+).*" "-Wl,--wrap=\\1")
    target_sources(test_faults PRIVATE cuda_failures.c nvof_failures.c)
    target_compile_definitions(test_faults PRIVATE TEST_WRAPS_CUDA)
    target_include_directories(test_faults PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(test_faults PRIVATE CUDA::cudart_static ${wrapped}
                                              -Wl,--wrap=pxp_driver_find)
  endif()
  pixelpair_add_test(file_faults file_faults.c failures.c
                     LIBRARIES test_specimens -Wl,--wrap=pthread_create)
endif()
