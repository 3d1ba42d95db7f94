#include "io/reading.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* A thread that writes into a pipe in small pieces, and interrupts the reader with a signal before each. */
typedef struct {
    pthread_t thread, reader;
    const char *fifo; /* If set, it is opened in place of `fd`. */
    int fd;
    tsm_str bytes;
} feeder;

static void ignore_signal(int number)
{
    (void)number;
}

static void *feed(void *context)
{
    feeder *f = context;
    int fd = f->fifo ? open(f->fifo, O_WRONLY) : f->fd;
    uint64_t seed = f->bytes.size;
    for (tsm_str rest = f->bytes; rest.size > 0;) {
        size_t size = 1 + tsm_test_random_below(&seed, rest.size + 8 > f->bytes.size ? 1 : 9000);
        usleep(20);
        pthread_kill(f->reader, SIGUSR1);
        ssize_t count = write(fd, rest.data, TSM_MIN(size, rest.size));
        rest = tsm_str_skip(rest, count < 0 ? rest.size : (size_t)count);
    }
    close(fd);
    return NULL;
}

static void start_feeder(feeder *f)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    f->reader = pthread_self();
    assert_int_equal(pthread_create(&f->thread, NULL, feed, f), 0);
}

/* Opens `fd` as standard input, and closes it. */
static tsm_input *open_as_stdin(int fd)
{
    assert_int_equal(dup2(fd, STDIN_FILENO), STDIN_FILENO);
    close(fd);
    return open_input("-");
}

static tsm_input *open_pipe(feeder *f, tsm_str bytes, int flags)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[0], F_SETFL, flags), 0);
    *f = (feeder){.fd = ends[1], .bytes = bytes};
    start_feeder(f);
    return open_as_stdin(ends[0]);
}

static void finish(feeder *f, tsm_input *input)
{
    tsm_input_close(input);
    pthread_join(f->thread, NULL);
}

static tsm_str unpacked(tsm_str plain)
{
    return plain;
}

TSM_TEST(what_cannot_be_opened_gives_the_cause)
{
    tsm_input *input = NULL;
    tsm_error err;
    assert_int_equal(tsm_input_open(tsm_test_path("missing"), &input, &err), TSM_IO);
    assert_string_equal(err.message, "cannot open: No such file or directory");
    assert_int_equal(tsm_input_open(tsm_test_path("."), &input, &err), TSM_IO);
    assert_string_equal(err.message, "cannot open: Is a directory");
    assert_null(input);
}

TSM_TEST(a_pipe_can_be_read_again_and_again)
{
    static tsm_str (*const packers[])(tsm_str) = {unpacked, tsm_test_pack_gzip, tsm_test_pack_zstd, tsm_test_pack_xz};
    tsm_str plain = sample_text(1, 900000);
    tsm_error err;
    for (size_t i = 0; i < TSM_COUNT(packers); i++) {
        feeder f;
        tsm_input *input = open_pipe(&f, packers[i](plain), i % 2 ? O_NONBLOCK : 0);
        uint64_t size;
        assert_false(tsm_input_is_plain_file(input, &size));
        for (size_t limit = 10; limit < 500000; limit *= 30) {
            assert_same_bytes(read_some(input, i, limit), (tsm_str){plain.data, limit});
            tsm_assert_ok(tsm_input_rewind(input, &err), &err);
        }
        tsm_input_forgo_rewind(input); /* Part is in the copy, and the rest still in the pipe. */
        assert_same_bytes(read_rest(input, i), plain);
        assert_null(tsm_input_damage(input));
        assert_int_equal(tsm_input_rewind(input, &err), TSM_IO);
        finish(&f, input);
    }
}

TSM_TEST(without_a_temporary_folder_only_a_rewind_fails)
{
    tsm_str plain = sample_text(2, 200000);
    const char *missing = tsm_test_path("missing"), *before = tsm_test_printf("%s", tsm_str_of(getenv("TMPDIR")).data);
    feeder f;
    tsm_error err;
    setenv("TMPDIR", missing, 1);
    tsm_input *input = open_pipe(&f, plain, 0);
    assert_same_bytes(read_rest(input, 2), plain);
    assert_int_equal(tsm_input_rewind(input, &err), TSM_IO);
    tsm_assert_contains(err.message, missing);
    finish(&f, input);
    setenv("TMPDIR", before, 1);
}

TSM_TEST(a_fifo_is_read_by_its_name)
{
    tsm_str plain = sample_text(3, 100000);
    feeder f = {.fifo = tsm_test_path("fifo"), .bytes = tsm_test_pack_gzip(plain)};
    assert_int_equal(mkfifo(f.fifo, 0600), 0);
    start_feeder(&f);
    tsm_input *input = open_input(f.fifo);
    assert_same_bytes(read_rest(input, 3), plain);
    assert_false(tsm_input_is_file(input, f.fifo));
    finish(&f, input);
}

TSM_TEST(a_pipe_is_read_through_dev_fd)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    feeder f = {.fd = ends[1], .bytes = sample_text(4, 100000)};
    start_feeder(&f);
    tsm_input *input = open_input(tsm_test_printf("/dev/fd/%d", ends[0]));
    assert_same_bytes(read_rest(input, 4), f.bytes);
    uint64_t done, total;
    tsm_input_progress(input, &done, &total);
    assert_int_equal(done, 100000);
    assert_int_equal(total, 0);
    finish(&f, input);
    close(ends[0]);
}

TSM_TEST(standard_input_that_is_a_file_starts_at_its_offset)
{
    const char *path = tsm_test_file("offset", "skipped|0123456789");
    int fd = open(path, O_RDONLY);
    assert_int_equal(lseek(fd, 8, SEEK_SET), 8);
    tsm_input *input = open_as_stdin(fd);
    uint64_t size;
    assert_true(tsm_input_is_plain_file(input, &size));
    assert_int_equal(size, 10);
    assert_true(tsm_input_is_file(input, path));

    char bytes[16];
    size_t got;
    tsm_error err;
    tsm_assert_ok(tsm_input_read_at(input, 7, bytes, sizeof bytes, &got, &err), &err);
    assert_same_bytes((tsm_str){bytes, got}, TSM_STR("789"));
    tsm_assert_ok(tsm_input_rewind(input, &err), &err);
    assert_same_bytes(read_rest(input, 5), TSM_STR("0123456789"));
    tsm_input_close(input);
}

TSM_TEST(a_file_that_grows_ends_where_it_did_at_opening)
{
    tsm_str plain = sample_text(6, 100000);
    tsm_input *input = open_bytes(plain);
    assert_int_equal(truncate(tsm_test_path("input"), 200000), 0);
    assert_same_bytes(read_rest(input, 6), plain);
    char byte;
    size_t got;
    tsm_error err;
    tsm_assert_ok(tsm_input_read_at(input, 150000, &byte, 1, &got, &err), &err);
    assert_int_equal(got, 0);
    tsm_input_close(input);
}

TSM_TEST(a_file_that_shrinks_is_an_error)
{
    static char bytes[100000];
    tsm_input *input = open_bytes(sample_text(7, sizeof bytes));
    assert_int_equal(truncate(tsm_test_path("input"), 70000), 0);
    size_t got;
    tsm_error err;
    assert_int_equal(tsm_input_read(input, bytes, sizeof bytes, &got, &err), TSM_IO);
    assert_string_equal(err.message, "the file shrank while it was being read: byte 70000 is gone");
    assert_int_equal(tsm_input_read_at(input, 69999, bytes, 2, &got, &err), TSM_IO);
    tsm_input_close(input);
}

TSM_TEST(a_file_is_known_under_all_its_names)
{
    const char *path = tsm_test_file("original", "x");
    assert_int_equal(link(path, tsm_test_path("hard")), 0);
    assert_int_equal(symlink(path, tsm_test_path("soft")), 0);
    tsm_input *input = open_input(path);
    assert_true(tsm_input_is_file(input, tsm_test_path("hard")));
    assert_true(tsm_input_is_file(input, tsm_test_path("soft")));
    assert_false(tsm_input_is_file(input, tsm_test_file("twin", "x")));
    assert_false(tsm_input_is_file(input, tsm_test_path("missing")));
    tsm_input_close(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_cannot_be_opened_gives_the_cause),
        cmocka_unit_test(a_pipe_can_be_read_again_and_again),
        cmocka_unit_test(without_a_temporary_folder_only_a_rewind_fails),
        cmocka_unit_test(a_fifo_is_read_by_its_name),
        cmocka_unit_test(a_pipe_is_read_through_dev_fd),
        cmocka_unit_test(standard_input_that_is_a_file_starts_at_its_offset),
        cmocka_unit_test(a_file_that_grows_ends_where_it_did_at_opening),
        cmocka_unit_test(a_file_that_shrinks_is_an_error),
        cmocka_unit_test(a_file_is_known_under_all_its_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
