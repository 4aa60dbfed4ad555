# What `cmake --install` gives: both libraries, shared and static, their headers, CMake and
# pkg-config files, and the program with its manual page and completion.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Until 1.0, each minor version may change the ABI.
set(abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pixelpair)
# The installed files find each other by relative paths, so the prefix may move.
file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs a static library, and a shared one made of the same objects. Both get the name
# pixelpair::NAME, the static one with _static after it. The other arguments are the libraries that
# the shared one passes on to its users.
function(pixelpair_install_library target name)
  add_library(${target}_shared SHARED $<TARGET_OBJECTS:${target}>)
  get_target_property(needed ${target} LINK_LIBRARIES)
  list(REMOVE_ITEM needed pixelpair)
  target_link_libraries(${target}_shared PUBLIC ${ARGN} PRIVATE ${needed})
  target_include_directories(${target}_shared
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_options(${target}_shared PRIVATE LINKER:--version-script=${templates}/exports.map)
  set_target_properties(${target}_shared PROPERTIES
    OUTPUT_NAME ${target} EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${abi}
    LINKER_LANGUAGE C INSTALL_RPATH $ORIGIN)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}_static)
  add_library(pixelpair::${name} ALIAS ${target}_shared)
  add_library(pixelpair::${name}_static ALIAS ${target})

  install(TARGETS ${target}_shared EXPORT shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(TARGETS ${target} EXPORT static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  configure_file(${templates}/${target}.pc.in ${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The other arguments go to each install().
function(pixelpair_install_program programs data)
  install(TARGETS pixelpair_cli DESTINATION ${programs} ${ARGN})
  install(FILES cli/completion.bash RENAME pixelpair
          DESTINATION ${data}/bash-completion/completions ${ARGN})
  if(NOT CMAKE_CROSSCOMPILING)
    install(FILES ${PROJECT_BINARY_DIR}/cli/pixelpair.1 DESTINATION ${data}/man/man1 ${ARGN})
  endif()
endfunction()

if(PIXELPAIR_HAS_CUDA)
  get_filename_component(cuda_folder ${CUDA_cudart_static_LIBRARY} DIRECTORY)
  set(cuda_link_flags "-L${cuda_folder} -lcudart_static -ldl -lrt")
endif()
find_package(Threads REQUIRED) # again, as imported targets stay in the folder that found them
pixelpair_install_library(pixelpair pixelpair)

if(TARGET pixelpair_io)
  if(PIXELPAIR_YAML AND YAML_INCLUDE_DIR AND YAML_LIBRARY)
    set(yaml_module yaml-0.1)
  endif()
  find_package(PNG REQUIRED QUIET)
  find_package(JPEG REQUIRED QUIET)
  pixelpair_install_library(pixelpair_io io pixelpair_shared)
endif()

install(DIRECTORY include/pixelpair TYPE INCLUDE)
foreach(kind shared static)
  install(EXPORT ${kind} FILE pixelpair-${kind}.cmake NAMESPACE pixelpair::
          DESTINATION ${package_folder})
endforeach()
configure_file(${templates}/pixelpair-config.cmake.in pixelpair-config.cmake @ONLY)
write_basic_package_version_file(pixelpair-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pixelpair-config.cmake
              ${PROJECT_BINARY_DIR}/pixelpair-config-version.cmake DESTINATION ${package_folder})

if(PIXELPAIR_TOOLS)
  pixelpair_install_program(${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_DATAROOTDIR})
  if(SKBUILD)
    # The wheel's command is the program itself, so it starts without Python.
    pixelpair_install_program(${SKBUILD_SCRIPTS_DIR} ${SKBUILD_DATA_DIR}/share
                              COMPONENT wheel EXCLUDE_FROM_ALL)
  endif()
endif()
