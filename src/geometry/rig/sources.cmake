set(rig_sources geometry/rig/calibration.c geometry/rig/operations.c geometry/rig/view.c)
target_sources(pixelpair PRIVATE ${rig_sources})
# They share the kernels' mathematics, whose vectors never cross a call.
set_source_files_properties(${rig_sources} PROPERTIES COMPILE_OPTIONS -Wno-psabi)
pixelpair_add_kernels(pixelpair geometry/rig/kernels.c)
