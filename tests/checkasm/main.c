/* test_checkasm cpu|cuda [PATTERN] compares the operations whose names match. */
#include "checkasm/checkasm.h"

#include <string.h>

#define OPERATION(name) \
    { #name, checkasm_test, NULL, NULL, &checkasm_##name }

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        OPERATION(flow),           OPERATION(nvof),           OPERATION(geometry_warp),
        OPERATION(geometry_depth), OPERATION(geometry_rig),   OPERATION(jpeg),
        OPERATION(stereo),         OPERATION(geometry_scene),
    };
    checkasm_on_gpu = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (checkasm_on_gpu && !have_gpu())
        return EXIT_SKIPPED;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
