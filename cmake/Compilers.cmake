# Languages, and the flags that all of the project's code shares.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
# Contraction would fuse a multiply and an add on one processor and not on another.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-math-errno>")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wvla;-Wstrict-prototypes>")
if(PIXELPAIR_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(PIXELPAIR_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-fsanitize=${PIXELPAIR_SANITIZE};-fno-sanitize-recover=all>")
  add_compile_definitions(PXP_SANITIZED)
  add_link_options(-fsanitize=${PIXELPAIR_SANITIZE})
endif()

set(PIXELPAIR_HAS_CUDA ${PIXELPAIR_CUDA})
if(PIXELPAIR_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit 12.0 QUIET)
  endif()
  if(NOT CUDAToolkit_FOUND)
    message(STATUS "Building without CUDA, which needs nvcc 12 or later")
    set(PIXELPAIR_HAS_CUDA OFF)
  endif()
endif()

if(PIXELPAIR_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code from Turing to Hopper, and PTX that the driver compiles for later GPUs.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.0 REQUIRED)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  # The two host flags keep the C++ runtime out of the library.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>")
endif()
