/* test_properties [TRIALS [OPERATION]]: for any size, format, options at their limits and wild
 * floats, each operation keeps its promises, and its bits depend on neither strides, threads, the
 * rubbish in its results, nor earlier calls. */
#include "robust/calls.h"
#include "support/test.h"

#include <stdlib.h>

static int trials = 40;

static void check(recipe wanted, const toolkit *kit, outcome *expected) {
    pxp_error error = {0};
    const outcome got = call_once(wanted, kit, &error);
    if (wanted.layout == LAYOUT_PACKED)
        *expected = got;
    if (got.status != PXP_OK || got.broken || got.digest != expected->digest)
        fail_msg("seed %d, %d of %dx%d in layout %d: %ld broken promises, %s bits; %s",
                 (int)wanted.seed, wanted.count, wanted.width, wanted.height, (int)wanted.layout,
                 got.broken, got.digest == expected->digest ? "the same" : "other", error.message);
}

static void run_trial(const operation *tested, uint64_t seed) {
    toolkit fresh = toolkit_choose(seed % 2 ? seed : 0), used = fresh;
    assert_ok(toolkit_open(&fresh, PXP_BACKEND_CPU, 1, &error));
    assert_ok(toolkit_open(&used, PXP_BACKEND_CPU, 3, &error));
    /* Settings at their limits can take a thousand times as long. */
    recipe wanted = recipe_draw(tested, seed, seed % 2 ? 24 : 70, seed % 2 ? 12 : 40);
    outcome expected = {0};
    check(recipe_draw(tested, ~seed, 9, 9), &used, &expected);
    check(wanted, &fresh, &expected);
    wanted.layout = LAYOUT_SCATTERED;
    check(wanted, &used, &expected);
    toolkit_close(&fresh);
    toolkit_close(&used);
}

static void check_far_layouts(const operation *tested, uint64_t seed) {
    toolkit kit = toolkit_choose(0);
    assert_ok(toolkit_open(&kit, PXP_BACKEND_CPU, 1, &error));
    recipe wanted = {.operation = tested, .seed = seed, .width = 35, .height = 9, .count = 2};
    outcome expected = {0};
    check(wanted, &kit, &expected);
    for (wanted.layout = LAYOUT_FAR_ROWS; wanted.layout <= LAYOUT_FAR_IMAGES; wanted.layout++)
        check(wanted, &kit, &expected);
    toolkit_close(&kit);
}

static void test_operation(void **state) {
    for (int seed = 0; seed < trials; seed++)
        run_trial(*state, (uint64_t)seed);
    for (int seed = 0; seed < trials / 4; seed++)
        check_far_layouts(*state, (uint64_t)seed);
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[OPERATION_COUNT];
    for (int i = 0; i < OPERATION_COUNT; i++)
        tests[i] = (struct CMUnitTest){OPERATIONS[i].name, test_operation,
                                       .initial_state = (void *)&OPERATIONS[i]};
    if (argc > 1)
        trials = (int)strtol(argv[1], NULL, 10);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
