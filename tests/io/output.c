/* Outputs appear whole or not at all. Each test runs in an empty folder, and must leave it so. */
#include "support.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <glob.h>

static int enter_new_folder(void **state) {
    *state = strdup("io-test-XXXXXX");
    return *state && mkdtemp(*state) ? chdir(*state) : -1;
}

static int remove_empty_folder(void **state) {
    const int result = chdir("..") == 0 ? rmdir(*state) : -1;
    free(*state);
    return result;
}

/* -1 if there is no such file. */
static off_t size_of(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? about.st_size : -1;
}

static pxp_output *open_with(const char *path, const char *text) {
    pxp_output *output;
    assert_ok(pxp_output_open(path, &output, &error));
    fputs(text, pxp_output_stream(output));
    fflush(pxp_output_stream(output));
    return output;
}

TEST(a_file_appears_only_when_committed) {
    pxp_output *output = open_with("a.txt", "four");
    assert_int_equal(size_of("a.txt"), -1);
    assert_ok(pxp_output_commit(&output, 1, &error));
    pxp_output_destroy(&output);
    assert_null(output);
    assert_int_equal(size_of("a.txt"), 4);

    output = open_with("a.txt", "abandoned");
    pxp_output_destroy(&output);
    assert_int_equal(size_of("a.txt"), 4);
    unlink("a.txt");
}

TEST(no_file_appears_unless_all_can_be_written) {
    float far[] = {600, 0};
    const pxp_image flow = pxp_image_interleaved(far, PXP_FLOAT32, PXP_XY, 1, 1);
    const pxp_named_image files[] = {{"a.flo", &flow}, {NULL, NULL}, {"a.png", &flow}};
    assert_fails(pxp_write_all(files, 3, NULL, &error), PXP_ERROR_FORMAT, "(600, 0)");
    assert_int_equal(size_of("a.flo"), -1);
    assert_ok(pxp_write_all(files, 2, NULL, &error));
    assert_int_equal(size_of("a.flo"), 20);
    unlink("a.flo");
}

TEST(a_killed_writer_leaves_only_a_hidden_file) {
    const pid_t child = fork();
    if (child == 0) {
        open_with("a.txt", "half");
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(size_of("a.txt"), -1);
    glob_t left;
    assert_int_equal(glob(".pixelpair-*.part", 0, NULL, &left), 0);
    unlink(left.gl_pathv[0]);
    globfree(&left);
}

TEST(two_names_for_one_new_output_are_refused) {
    assert_int_equal(symlink(".", "here"), 0);
    const char *const outputs[] = {"a.flo", NULL, "b.flo", "here/a.flo"};
    assert_ok(pxp_check_outputs(NULL, 0, outputs, 3, &error));
    assert_fails(pxp_check_outputs(NULL, 0, outputs, 4, &error), PXP_ERROR_ARGUMENT,
                 "also the output \"a.flo\"");
    unlink("here");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_empty_folder)

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(a_file_appears_only_when_committed),
                                       IN_FOLDER(no_file_appears_unless_all_can_be_written),
                                       IN_FOLDER(a_killed_writer_leaves_only_a_hidden_file),
                                       IN_FOLDER(two_names_for_one_new_output_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
