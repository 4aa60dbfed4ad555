enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF) # which also spells out the standard, for clang-tidy
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS
  binding/calibration.cpp
  binding/context.cpp
  binding/flow.cpp
  binding/geometry.cpp
  binding/image.cpp
  binding/io.cpp
  binding/jpeg.cpp
  binding/module.cpp
  binding/stereo.cpp
  binding/scene.cpp
  binding/settings.cpp)
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${PIXELPAIR_WERROR}>:-Werror>)
target_link_libraries(_native PRIVATE pixelpair_io)
# The module keeps its copies of the core and of the CUDA runtime apart from any others loaded.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

# The prefix of this component is a site-packages folder, so a plain install leaves it out.
install(TARGETS _native LIBRARY DESTINATION pixelpair COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY pixelpair DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
        PATTERN __pycache__ EXCLUDE)
