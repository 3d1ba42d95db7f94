/* run.c: runs a program and looks at what it printed. */
#include "support/support.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

tsm_test_run tsm_test_spawn(const char *const *argv)
{
    const char *out = tsm_test_path(".stdout"), *err = tsm_test_path(".stderr");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    /* A sanitizer's usual status is 1, which would pass for a refusal. */
    setenv("ASAN_OPTIONS", "exitcode=99", 0);
    setenv("UBSAN_OPTIONS", "exitcode=99", 0);
    pid_t child;
    int status = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(status, 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    return (tsm_test_run){.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                          .out = tsm_test_read(out).data,
                          .err = tsm_test_read(err).data};
}

tsm_test_run tsm_test_shell(const char *format, ...)
{
    char line[8192];
    va_list args;
    va_start(args, format);
    assert_in_range(vsnprintf(line, sizeof line, format, args), 0, sizeof line - 1);
    va_end(args);
    setenv("TRACESUM", TSM_TEST_PROGRAM, 1);
    return tsm_test_spawn((const char *const[]){"sh", "-c", line, NULL});
}

const char *tsm_test_clean_output(tsm_test_run run)
{
    assert_string_equal(run.err, "");
    assert_int_equal(run.exit_code, 0);
    return run.out;
}

void tsm_assert_refused(tsm_test_run run, int exit_code, const char *part)
{
    tsm_assert_contains(run.err, part);
    assert_int_equal(run.exit_code, exit_code);
    assert_string_equal(run.out, "");
    assert_ptr_equal(strchr(run.err, '\n'), run.err + strlen(run.err) - 1);
}

enum { MOST_COLUMNS = 64 };

/* Takes one record off `*csv` and gives the number of its fields. */
static size_t take_record(const char **csv, tsm_str fields[MOST_COLUMNS])
{
    size_t count = 0;
    const char *at = *csv, *field = at;
    for (bool quoted = false; *at && count < MOST_COLUMNS; at++) {
        quoted ^= *at == '"';
        if (quoted || (*at != ',' && *at != '\n'))
            continue;
        fields[count++] = (tsm_str){field, (size_t)(at - field)};
        field = at + 1;
        if (*at == '\n')
            break;
    }
    *csv = field;
    return count;
}

const char *tsm_test_columns(const char *csv, const char *columns)
{
    tsm_str header[MOST_COLUMNS] = {0}, fields[MOST_COLUMNS] = {0}, rest = tsm_str_of(columns), name;
    size_t width = take_record(&csv, header), wanted[MOST_COLUMNS], wanted_count = 0;
    while (wanted_count < MOST_COLUMNS && tsm_str_split(&rest, ',', &name)) {
        size_t column = 0;
        while (column < width && !tsm_str_equal(header[column], name))
            column++;
        if (column == width)
            fail_msg("there is no column %.*s", TSM_STR_ARG(name));
        wanted[wanted_count++] = column;
    }
    tsm_buf rows = {0};
    while (*csv) {
        assert_int_equal(take_record(&csv, fields), width);
        for (size_t i = 0; i < wanted_count; i++) {
            tsm_buf_add(&rows, fields[wanted[i]]);
            tsm_buf_add_char(&rows, i + 1 < wanted_count ? ',' : '\n');
        }
    }
    return tsm_test_keep(&rows).data;
}
