/* digests ISA TRIALS prints a digest of each result of seeded calls. Every build, on every
 * processor, must print the same. So must the ISA "cuda". */
#include "robust/calls.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pxp_status print_trial(const toolkit *kit, uint64_t seed, pxp_error *error) {
    for (int i = 0; i < OPERATION_COUNT; i++) {
        recipe wanted = recipe_draw(&OPERATIONS[i], seed, seed % 2 ? 24 : 90, seed % 2 ? 16 : 50);
        wanted.layout = seed % 3 ? LAYOUT_PACKED : LAYOUT_SCATTERED;
        const outcome got = call_once(wanted, kit, error);
        if (got.status != PXP_OK)
            return got.status;
        printf("%s %" PRIu64 " %016" PRIx64 "\n", OPERATIONS[i].name, seed, got.digest);
    }
    return PXP_OK;
}

int main(int argc, char **argv) {
    pxp_error error = {.message = "usage: digests ISA TRIALS, with an ISA that can run here"};
    const bool on_gpu = argc == 3 && strcmp(argv[1], "cuda") == 0;
    bool failed = argc != 3 || (!on_gpu && setenv("PIXELPAIR_ISA", argv[1], 1) != 0);
    for (uint64_t seed = 0; !failed && seed < strtoull(argv[2], NULL, 10); seed++) {
        toolkit kit = toolkit_choose(seed % 2 ? seed : 0);
        failed =
            toolkit_open(&kit, on_gpu ? PXP_BACKEND_CUDA : PXP_BACKEND_CPU, 2, &error) != PXP_OK ||
            strcmp(pxp_context_isa(kit.context), argv[1]) != 0 ||
            print_trial(&kit, seed, &error) != PXP_OK;
        toolkit_close(&kit);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    return failed;
}
