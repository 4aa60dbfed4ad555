# pixelpair_add_kernels(TARGET FILE...) compiles each file of kernels once for the baseline,
# once for each of PIXELPAIR_ISAS, and once more with nvcc. See src/runtime/kernel.h.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(known_isas avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(known_isas neon)
endif()
set(PIXELPAIR_ISAS "${known_isas}" CACHE STRING "Instruction sets to compile beside the baseline")
foreach(isa IN LISTS PIXELPAIR_ISAS)
  if(NOT isa IN_LIST known_isas)
    message(FATAL_ERROR "PIXELPAIR_ISAS names ${isa}, but this processor has only: ${known_isas}")
  endif()
  string(TOUPPER PXP_HAS_${isa} definition)
  list(APPEND PIXELPAIR_ISA_DEFINITIONS ${definition})
endforeach()
set(PIXELPAIR_FLAGS_avx2 -mavx2 -mfma -mbmi -mtune=haswell)
set(PIXELPAIR_FLAGS_avx512 -mavx2 -mfma -mbmi -mavx512f -mavx512vl -mavx512bw -mavx512dq
                           -mtune=skylake-avx512)

function(pixelpair_add_kernels target)
  foreach(file IN LISTS ARGN)
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/kernels/${file})
    set(body "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${file}\"\n")
    # Vectors never leave their file, so their ABI does not matter.
    set_source_files_properties(${file} PROPERTIES
                                COMPILE_OPTIONS "-Wno-psabi;$<$<CONFIG:Release>:-O2>")
    target_sources(${target} PRIVATE ${file})
    foreach(isa IN LISTS PIXELPAIR_ISAS)
      file(CONFIGURE OUTPUT ${copy}.${isa}.c CONTENT "#define PXP_KERNEL_ISA ${isa}\n${body}")
      set_source_files_properties(${copy}.${isa}.c PROPERTIES
                                  COMPILE_OPTIONS "-Wno-psabi;${PIXELPAIR_FLAGS_${isa}}")
      target_sources(${target} PRIVATE ${copy}.${isa}.c)
    endforeach()
    if(PIXELPAIR_HAS_CUDA)
      file(CONFIGURE OUTPUT ${copy}.cu CONTENT "${body}")
      target_sources(${target} PRIVATE ${copy}.cu)
    endif()
  endforeach()
endfunction()
