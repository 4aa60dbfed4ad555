add_executable(test_checkasm checkasm.c main.c
  stereo.c
  geometry.c
  jpeg.c
  flow.c)
target_include_directories(test_checkasm PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_checkasm PRIVATE test_support)
foreach(backend cpu cuda)
  add_test(NAME checkasm_${backend} COMMAND test_checkasm ${backend})
  set_tests_properties(checkasm_${backend} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
