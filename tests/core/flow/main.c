/* test_flow cpu|cuda [PATTERN] runs the tests of optical flow whose names match. */
#include "core/flow/support.h"

#include <string.h>

int main(int argc, char **argv) {
    on_gpu = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (on_gpu && !have_gpu())
        return EXIT_SKIPPED;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    context = on_gpu ? open_gpu() : open_cpu(3);
    int failures = run_motion_tests();
    failures += run_input_tests();
    failures += run_map_tests();
    failures += run_sequence_tests();
    failures += run_nvof_tests();
    pxp_context_destroy(&context);
    return failures != 0;
}
