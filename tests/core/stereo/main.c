/* test_stereo [cuda] runs the tests of stereo matching. */
#include "core/stereo/scenes.h"

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1 && !have_gpu())
        return EXIT_SKIPPED;
    context = argc > 1 ? open_gpu() : open_cpu(2);
    const int failures = run_surface_tests() + run_call_tests();
    pxp_context_destroy(&context);
    return failures != 0;
}
