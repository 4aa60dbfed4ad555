add_executable(example_flow flow.c)
target_link_libraries(example_flow PRIVATE pixelpair m)
add_test(NAME example_flow COMMAND example_flow)
set_tests_properties(example_flow PROPERTIES PASS_REGULAR_EXPRESSION "moved by \\(4\\.0, -2\\.0\\)")
