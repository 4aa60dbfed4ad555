pixelpair_add_test(stereo calls.c main.c scenes.c surfaces.c LIBRARIES test_support pixelpair_io)
add_test(NAME stereo_cuda COMMAND test_stereo cuda)
set_tests_properties(stereo_cuda PROPERTIES SKIP_RETURN_CODE 77)
