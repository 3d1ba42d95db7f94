/* Every command that writes, on a full disk, into a closed pipe, and when it is interrupted. */
#include "support/support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SPAN_COUNT = 30000 };

static const struct {
    const char *command, *output;
} writers[] = {
    {"stats", "out.csv"},
    {"spans", "out.json"},
    {"tree", "out.md"},
    {"convert", "out.pftrace"},
    {"convert", "out.json.gz"},
    {"convert", "out.pftrace.zst"},
    {"convert", "out.sqlite"},
    {"convert", "out.folded"},
    {"report", "out.html"},
    {"summarize", "out.tsum"},
    {"query 'SELECT * FROM spans'", "out.csv"},
};

/* Large enough that every result passes a kilobyte, and the trace a pipe's capacity. */
static tsm_str trace(void)
{
    tsm_buf text = {0};
    for (int i = 0; i < SPAN_COUNT; i++)
        tsm_buf_printf(&text, "%c{\"ph\":\"X\",\"name\":\"step %d\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d}\n",
                       i ? ',' : '[', i % 4001 * 7919, 100 * i, i % 97);
    tsm_buf_add_char(&text, ']');
    return tsm_test_keep(&text);
}

/* A folder that holds only an earlier result. It is the TMPDIR too, so that what is left there is seen. */
static const char *folder_with(const char *output)
{
    static int count;
    const char *name = tsm_test_printf("folder%d", count++);
    assert_int_equal(mkdir(tsm_test_path(name), 0700), 0);
    tsm_test_file(tsm_test_printf("%s/%s", name, output), "earlier");
    return tsm_test_path(name);
}

static void assert_untouched(const char *folder, const char *output)
{
    assert_string_equal(tsm_test_shell("ls -A %s", folder).out, tsm_test_printf("%s\n", output));
    assert_string_equal(tsm_test_read(tsm_test_printf("%s/%s", folder, output)).data, "earlier");
}

/* A limit on the size of files fails a write part of the way through, as a full disk does. */
TSM_TEST(a_full_disk_leaves_the_earlier_file)
{
    const char *input = tsm_test_write("trace.json", trace());
    for (size_t i = 0; i < TSM_COUNT(writers); i++) {
        const char *folder = folder_with(writers[i].output);
        tsm_assert_refused(tsm_test_shell("cd %s && ulimit -f 2 && TMPDIR=. \"$TRACESUM\" %s %s -o %s", folder,
                                          writers[i].command, input, writers[i].output),
                           1, "File too large");
        assert_untouched(folder, writers[i].output);
    }
}

static const char *const printers[] = {
    "overview",
    "stats",
    "spans",
    "tree",
    "convert --format json -o -",
    "convert --format sqlite -o -",
    "report",
    "summarize -o -",
    "csvexport",
    "csvexport -u",
    "query 'SELECT * FROM spans'",
};

TSM_TEST(a_full_standard_output_is_status_1)
{
    const char *input = tsm_test_write("trace.json", trace());
    for (size_t i = 0; i < TSM_COUNT(printers); i++)
        tsm_assert_refused(tsm_test_shell("\"$TRACESUM\" %s %s >/dev/full", printers[i], input), 1,
                           "No space left on device");
}

TSM_TEST(a_closed_pipe_ends_a_command_without_a_word)
{
    const char *input = tsm_test_write("trace.json", trace());
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_in_range(ends[1], 3, 9); /* All that sh can name. */
    for (size_t i = 0; i < TSM_COUNT(printers); i++) {
        tsm_test_run run = tsm_test_shell("exec \"$TRACESUM\" %s %s >&%d", printers[i], input, ends[1]);
        assert_string_equal(run.err, "");
        assert_int_equal(run.exit_code, 128 + SIGPIPE);
    }
    close(ends[1]);
}

/* Once the write to the pipe returns, the command has taken most of the trace, and waits for the rest. */
static int interrupt(const char *line, tsm_str input, int signal_number)
{
    int ends[2], status;
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        dup2(ends[0], STDIN_FILENO);
        execlp("sh", "sh", "-c", line, NULL);
        _exit(127);
    }
    close(ends[0]);
    assert_int_equal(write(ends[1], input.data, input.size - 1), input.size - 1);
    kill(child, signal_number);
    assert_int_equal(waitpid(child, &status, 0), child);
    close(ends[1]);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TSM_TEST(an_interrupted_command_leaves_the_earlier_file_and_nothing_else)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    tsm_str input = trace();
    for (size_t i = 0; i < TSM_COUNT(writers); i++) {
        for (size_t s = 0; s < TSM_COUNT(signals); s++) {
            const char *folder = folder_with(writers[i].output);
            const char *line = tsm_test_printf("cd %s && TMPDIR=. exec '%s' %s - -o %s", folder, TSM_TEST_PROGRAM,
                                               writers[i].command, writers[i].output);
            assert_int_equal(interrupt(line, input, signals[s]), signals[s]);
            assert_untouched(folder, writers[i].output);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_the_earlier_file),
        cmocka_unit_test(a_full_standard_output_is_status_1),
        cmocka_unit_test(a_closed_pipe_ends_a_command_without_a_word),
        cmocka_unit_test(an_interrupted_command_leaves_the_earlier_file_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
