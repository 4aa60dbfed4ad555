add_subdirectory(flow)
pixelpair_add_test(warp warp.c LIBRARIES test_support)

find_package(JPEG REQUIRED)
foreach(name jpeg_exact jpeg_calls)
  pixelpair_add_test(${name} ${name}.c ../support/libjpeg.c LIBRARIES test_support JPEG::JPEG)
  add_test(NAME ${name}_cuda COMMAND test_${name} cuda)
  set_tests_properties(${name}_cuda PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
