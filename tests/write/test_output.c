/* Every test runs twice: as the system is, and as on a file system that cannot make or link a nameless file. */
#undef _FORTIFY_SOURCE /* It would define open itself. */
#include "support/support.h"

#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool plain_file_system;
static const char *folder;

/* These two stand in for the C library's in the code under test. */
int open(const char *path, int flags, ...)
{
    if (plain_file_system && (flags & O_TMPFILE) == O_TMPFILE) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, 0666);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    errno = EPERM;
    return plain_file_system ? -1 : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

static int enter_new_folder(void **state)
{
    static int made;
    (void)state;
    folder = tsm_test_path(tsm_test_printf("folder%d", made++));
    return mkdir(folder, 0700) || chdir(folder);
}

static const char *listing(void)
{
    return tsm_test_clean_output(tsm_test_shell("ls -A '%s' | tr '\\n' ' '", folder));
}

static tsm_status write_file(const char *path, const char *text, tsm_error *err)
{
    tsm_output *output = NULL;
    tsm_status status = tsm_output_open(path, &output, err);
    if (status == TSM_OK && (status = tsm_output_write(output, tsm_str_of(text), err)) == TSM_OK)
        status = tsm_output_commit(output, err);
    tsm_output_close(output);
    return status;
}

static void must_write(const char *path, const char *text)
{
    tsm_error err;
    tsm_assert_ok(write_file(path, text, &err), &err);
}

static void must_fail(const char *path, const char *message)
{
    tsm_error err;
    assert_int_equal(write_file(path, "new text", &err), TSM_IO);
    assert_string_equal(err.message, message);
}

static mode_t mode_of(const char *path)
{
    struct stat about;
    assert_int_equal(lstat(path, &about), 0);
    return about.st_mode;
}

TSM_TEST(a_file_appears_only_when_committed)
{
    tsm_error err;
    tsm_output *output;
    const char *text = tsm_test_printf("%200000d", 1);
    umask(022);
    tsm_assert_ok(tsm_output_open("out", &output, &err), &err);
    tsm_assert_ok(tsm_output_write(output, tsm_str_of(text), &err), &err);
    assert_string_equal(listing(), "");
    tsm_assert_ok(tsm_output_commit(output, &err), &err);
    tsm_output_close(output);
    assert_string_equal(listing(), "out ");
    assert_string_equal(tsm_test_read("out").data, text);
    assert_int_equal(mode_of("out"), S_IFREG | 0644);
}

TSM_TEST(a_killed_process_leaves_the_earlier_file_alone)
{
    must_write("out", "old");
    pid_t child = fork();
    if (child == 0) {
        tsm_error err;
        tsm_output *output;
        if (tsm_output_open("out", &output, &err) == TSM_OK && tsm_output_write(output, TSM_STR("new"), &err) == TSM_OK)
            raise(SIGKILL);
        _exit(1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_string_equal(listing(), "out ");
    assert_string_equal(tsm_test_read("out").data, "old");
}

TSM_TEST(a_failed_write_leaves_the_earlier_file_alone)
{
    must_write("out", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    tsm_error err;
    tsm_status status = write_file("out", "too long", &err);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(status, TSM_IO);
    assert_string_equal(err.message, "cannot write out: File too large");
    assert_string_equal(listing(), "out ");
    assert_string_equal(tsm_test_read("out").data, "old");
}

TSM_TEST(the_mode_is_kept_and_a_read_only_file_refused)
{
    must_write("out", "old");
    chmod("out", 0640);
    must_write("out", "new");
    assert_int_equal(mode_of("out"), S_IFREG | 0640);
    chmod("out", 0440);
    must_fail("out", "cannot write out: Permission denied");
    assert_string_equal(tsm_test_read("out").data, "new");
}

TSM_TEST(links_are_followed_even_to_a_file_to_come)
{
    assert_int_equal(mkdir("sub", 0700) || symlink("sub/second", "first") || symlink("../out", "sub/second"), 0);
    must_write("first", "one");
    must_write("first", "two");
    assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("sub/second")));
    assert_string_equal(tsm_test_read("out").data, "two");
    assert_int_equal(symlink("loop", "loop"), 0);
    must_fail("loop", "cannot write loop: Too many levels of symbolic links");
}

TSM_TEST(pipes_devices_and_descriptors_are_written_in_place)
{
    char got[8] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    must_write("pipe", "piped");
    assert_int_equal(read(reader, got, sizeof got - 1), 5);
    assert_string_equal(got, "piped");
    assert_true(S_ISFIFO(mode_of("pipe")));
    close(reader);

    must_write("log", "old ");
    int log = open("log", O_WRONLY | O_APPEND);
    must_write(tsm_test_printf("/dev/fd/%d", log), "new");
    close(log);
    assert_string_equal(tsm_test_read("log").data, "old new");

    must_fail("/dev/full", "cannot write /dev/full: No space left on device");
}

TSM_TEST(a_bad_path_is_named)
{
    must_fail("none/out", "cannot write none/out: No such file or directory");
    must_fail("none/", "cannot write none/: No such file or directory");
    must_fail(".", "cannot write .: Is a directory");
    assert_string_equal(listing(), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_file_appears_only_when_committed, enter_new_folder),
        cmocka_unit_test_setup(a_killed_process_leaves_the_earlier_file_alone, enter_new_folder),
        cmocka_unit_test_setup(a_failed_write_leaves_the_earlier_file_alone, enter_new_folder),
        cmocka_unit_test_setup(the_mode_is_kept_and_a_read_only_file_refused, enter_new_folder),
        cmocka_unit_test_setup(links_are_followed_even_to_a_file_to_come, enter_new_folder),
        cmocka_unit_test_setup(pipes_devices_and_descriptors_are_written_in_place, enter_new_folder),
        cmocka_unit_test_setup(a_bad_path_is_named, enter_new_folder),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    plain_file_system = true;
    return failures + cmocka_run_group_tests(tests, NULL, NULL);
}
