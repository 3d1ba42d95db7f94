#include "io/folder.h"
#include "support/support.h"

#include <unistd.h>

/* Runs a line of sh in a new scratch folder, which becomes the current one. */
static void lay_out(const char *name, const char *commands)
{
    const char *folder = tsm_test_path(name);
    tsm_test_clean_output(tsm_test_shell("mkdir '%s' && cd '%s' && %s", folder, folder, commands));
    assert_int_equal(chdir(folder), 0);
}

/* `paths` are separated by spaces. In `expected`, a star marks the files that were found in a folder. */
static void assert_listed(const char *paths, const char *expected, size_t passed_over)
{
    tsm_file_list list = {0};
    tsm_error err;
    for (tsm_str rest = tsm_str_of(paths), path; tsm_str_split(&rest, ' ', &path);)
        tsm_assert_ok(tsm_file_list_add(&list, tsm_test_printf("%.*s", TSM_STR_ARG(path)), &err), &err);
    tsm_buf text = {0};
    for (size_t i = 0; i < list.files.count; i++)
        tsm_buf_printf(&text, "%s%s%s", i ? " " : "", list.files.items[i].path,
                       list.files.items[i].from_folder ? "*" : "");
    assert_string_equal(tsm_test_keep(&text).data, expected);
    assert_int_equal(list.passed_over + list.repeated, passed_over);
    tsm_file_list_free(&list);
}

TSM_TEST(files_come_in_natural_order_at_every_depth)
{
    lay_out("order", "mkdir -p d/n10 d/n9 d/empty && touch d/r10 d/r2 d/a d/n10/x d/n9/x");
    assert_listed("d", "d/a* d/n9/x* d/n10/x* d/r2* d/r10*", 0);
    assert_listed("d/n9/", "d/n9/x*", 0);
    assert_listed("d/empty", "", 0);
}

TSM_TEST(named_paths_are_taken_as_they_are)
{
    lay_out("named", "mkdir ./- && touch b a ./-/x && mkfifo pipe");
    assert_listed("b a missing - pipe", "b a missing - pipe", 0);
}

TSM_TEST(links_are_followed_but_nothing_is_taken_twice)
{
    lay_out("links", "mkdir d other && touch d/a other/z && ln d/a d/hard && ln -s a d/soft && ln -s . d/loop && "
                     "ln -s ../other d/out");
    assert_listed("d", "d/a* d/out/z*", 2);
    assert_listed("other other", "other/z*", 0);
    assert_listed("other/z other", "other/z", 1);
}

TSM_TEST(a_file_named_after_its_folder_must_be_a_trace)
{
    lay_out("both", "mkdir d && touch d/a d/b");
    assert_listed("d d/b", "d/a* d/b", 1);
}

TSM_TEST(pipes_and_broken_links_in_a_folder_are_counted)
{
    lay_out("odd", "mkdir d && touch d/a && mkfifo d/pipe && ln -s nowhere d/broken && ln -s self d/self");
    assert_listed("d", "d/a*", 3);
}

TSM_TEST(an_unreadable_folder_is_named)
{
    if (geteuid() == 0)
        skip(); /* Nothing is unreadable to root. */
    lay_out("locked", "mkdir -p d/locked && chmod 0 d/locked");
    tsm_file_list list = {0};
    tsm_error err;
    assert_int_equal(tsm_file_list_add(&list, "d", &err), TSM_IO);
    assert_string_equal(err.message, "d/locked: cannot list the folder: Permission denied");
    assert_int_equal(rmdir("d/locked"), 0);
    tsm_file_list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_come_in_natural_order_at_every_depth),
        cmocka_unit_test(named_paths_are_taken_as_they_are),
        cmocka_unit_test(links_are_followed_but_nothing_is_taken_twice),
        cmocka_unit_test(a_file_named_after_its_folder_must_be_a_trace),
        cmocka_unit_test(pipes_and_broken_links_in_a_folder_are_counted),
        cmocka_unit_test(an_unreadable_folder_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
