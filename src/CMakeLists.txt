# The core library: it needs only libc, libm and threads.
add_library(pixelpair STATIC)
target_include_directories(pixelpair PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                     PRIVATE .)
target_compile_definitions(pixelpair PRIVATE PXP_HAS_CUDA=$<BOOL:${PIXELPAIR_HAS_CUDA}>
                                             PXP_VERSION="${PROJECT_VERSION}"
                                             ${PIXELPAIR_ISA_DEFINITIONS})
find_package(Threads REQUIRED)
target_link_libraries(pixelpair PRIVATE Threads::Threads m)
if(PIXELPAIR_SANITIZE MATCHES "undefined")
  # Kernels add zero to the NULL of an absent image, which CUDA C++ allows and Clang would report.
  target_compile_options(pixelpair PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-sanitize=pointer-overflow>)
endif()

# Each folder lists its own sources.
include(runtime/sources.cmake)
include(image/sources.cmake)
include(flow/sources.cmake)
include(stereo/sources.cmake)
include(geometry/sources.cmake)
include(geometry/rig/sources.cmake)
include(jpeg/sources.cmake)
