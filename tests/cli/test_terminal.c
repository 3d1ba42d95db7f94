/* Runs the program on a pseudo-terminal of 80 columns and 30 rows. */
#include "support/support.h"

#include "write/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define LONG_NAME "void engine::physics::Solver<float>::step(const engine::World &, double, engine::Options)"

static void become_shell(const char *terminal_path, const char *line)
{
    int terminal = open(terminal_path, O_RDWR | O_NOCTTY);
    struct termios mode;
    tcgetattr(terminal, &mode);
    cfmakeraw(&mode);
    tcsetattr(terminal, TCSANOW, &mode);
    ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = 80, .ws_row = 30});
    dup2(terminal, STDOUT_FILENO);
    dup2(terminal, STDERR_FILENO);
    execle("/bin/sh", "sh", "-c", line, NULL,
           (const char *[]){tsm_test_printf("TRACESUM=%s", TSM_TEST_PROGRAM), "PATH=/usr/bin:/bin", "TERM=xterm",
                            "LANG=en_GB.UTF-8", NULL});
    _exit(127);
}

/* What a line of sh, which must succeed, shows. */
static const char *on_screen(const char *line)
{
    int screen = posix_openpt(O_RDWR | O_NOCTTY), status;
    assert_true(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    pid_t child = fork();
    if (child == 0)
        become_shell(ptsname(screen), line);
    tsm_buf shown = {0};
    char piece[4096];
    for (ssize_t got; (got = read(screen, piece, sizeof piece)) > 0;)
        tsm_buf_add(&shown, (tsm_str){piece, (size_t)got});
    close(screen);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    return tsm_test_keep(&shown).data;
}

static int write_trace(void **state)
{
    (void)state;
    tsm_buf events = {0};
    tsm_buf_add_text(&events, "[{'ph':'X','name':'" LONG_NAME "','pid':1,'tid':2,'ts':0,'dur':5000}");
    for (int i = 1; i < 100; i++)
        tsm_buf_printf(&events, ",{'ph':'X','name':'step%d','pid':1,'tid':1,'ts':%d,'dur':%d}", i, 100 * i, i);
    tsm_buf_add_char(&events, ']');
    tsm_test_json("t.json", tsm_test_keep(&events).data);
    return chdir(tsm_test_path("."));
}

static size_t count_lines(const char *text, size_t most_width)
{
    size_t count = 0;
    for (tsm_str rest = tsm_str_of(text), line; tsm_str_split(&rest, '\n', &line) && rest.data; count++)
        assert_in_range(tsm_text_width(line), 0, most_width);
    return count;
}

TSM_TEST(a_screen_gets_the_top_rows_and_short_names)
{
    const char *shown = on_screen("NO_COLOR=1 $TRACESUM stats t.json");
    assert_int_equal(count_lines(shown, 80), 1 + 24 + 1);
    tsm_assert_contains(shown, "Solver<float>::step ");
    tsm_assert_contains(shown, "76 more rows");
    tsm_assert_contains(on_screen("$TRACESUM spans t.json"), "76 more rows");
    tsm_assert_contains(on_screen("$TRACESUM stats --top 50 t.json"), "50 more rows");
    assert_int_equal(count_lines(on_screen("NO_COLOR=1 $TRACESUM stats --top 0 t.json"), 80), 1 + 100 + 1);
    assert_in_range(count_lines(on_screen("NO_COLOR=1 COLUMNS=60 $TRACESUM t.json"), 60), 10, 30);
}

TSM_TEST(a_pipe_a_file_and_csv_get_everything)
{
    static const char *const lines[] = {"$TRACESUM stats t.json | cat", "$TRACESUM stats t.json -o out && cat out",
                                        "$TRACESUM stats t.json --format csv"};
    for (size_t i = 0; i < TSM_COUNT(lines); i++) {
        const char *shown = on_screen(lines[i]);
        assert_int_equal(count_lines(shown, 1000), 1 + 100);
        tsm_assert_contains(shown, LONG_NAME);
        assert_null(strchr(shown, '\033'));
    }
}

TSM_TEST(colour_and_bars_follow_the_environment)
{
    tsm_assert_contains(on_screen("$TRACESUM t.json"), "\033[36m██");
    tsm_assert_contains(on_screen("NO_COLOR= LC_ALL=C $TRACESUM t.json"), "\033[36m##");
    assert_null(strchr(on_screen("NO_COLOR=1 $TRACESUM t.json"), '\033'));
    assert_null(strchr(on_screen("TERM=dumb $TRACESUM t.json"), '\033'));
}

/* The blanks overfill the pipe, so the program is reading by the time the pause begins. */
TSM_TEST(progress_appears_after_a_second_and_is_wiped)
{
    const char *shown =
        on_screen("{ head -c 200 t.json | cut -d'}' -f1 | tr -d '\\n'; printf '}%200000s' ''; sleep 1.1;"
                  " echo ']'; } | $TRACESUM stats - --format csv");
    tsm_assert_contains(shown, "\rreading standard input: ");
    tsm_assert_contains(shown, "\r\033[Kkind,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_screen_gets_the_top_rows_and_short_names),
        cmocka_unit_test(a_pipe_a_file_and_csv_get_everything),
        cmocka_unit_test(colour_and_bars_follow_the_environment),
        cmocka_unit_test(progress_appears_after_a_second_and_is_wiped),
    };
    return cmocka_run_group_tests(tests, write_trace, NULL);
}
