/* support.h: what every test uses: cmocka, scratch files, seeded numbers and a way to run the program.
 * Whatever these functions return is released when the test program ends. */
#ifndef TSM_TESTS_SUPPORT_H
#define TSM_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buf.h"

#define TSM_TEST_PROGRAM TSM_TEST_PROGRAM_DIR "/tracesum"
#define TSM_TEST(name) static void name(void **state __attribute__((unused)))

#define tsm_assert_ok(call, err) \
    do { \
        if ((call) != TSM_OK) \
            fail_msg("%s", (err)->message); \
    } while (0)

#define tsm_assert_contains(text, part) \
    do { \
        if (!strstr(text, part)) \
            fail_msg("\"%s\" is not in:\n%s", part, text); \
    } while (0)

typedef struct {
    int exit_code; /* 128 + the signal if one ended it. */
    const char *out, *err;
} tsm_test_run;

/* Runs `argv[0]`, found on the PATH, with an empty standard input. */
tsm_test_run tsm_test_spawn(const char *const *argv);
#define tsm_test_cli(...) tsm_test_spawn((const char *const[]){(TSM_TEST_PROGRAM), __VA_ARGS__, NULL})
/* Runs a line of sh, in which "$TRACESUM" is the program: for pipes and redirections. */
tsm_test_run tsm_test_shell(const char *format, ...) TSM_PRINTF(1, 2);
/* The output of a run that must succeed with no warning. */
const char *tsm_test_clean_output(tsm_test_run run);
#define tsm_test_csv(...) tsm_test_clean_output(tsm_test_cli(__VA_ARGS__, "--format=csv"))
/* The run must have this status, print nothing, and say one line that holds `part`. */
void tsm_assert_refused(tsm_test_run run, int exit_code, const char *part);
/* The rows of `csv` without the header, cut down to the comma-separated `columns`. Quotes stay as they are. */
const char *tsm_test_columns(const char *csv, const char *columns);

/* A path in a scratch folder of this program's own. */
const char *tsm_test_path(const char *name);
/* Writes a scratch file and gives its path. */
const char *tsm_test_write(const char *name, tsm_str content);
#define tsm_test_file(name, text) tsm_test_write(name, tsm_str_of(text))
/* The same, with each ' turned into ", so that JSON is readable in a C string. */
const char *tsm_test_json(const char *name, const char *text);
/* Has a NUL after it. */
tsm_str tsm_test_read(const char *path);

const char *tsm_test_printf(const char *format, ...) TSM_PRINTF(1, 2);
/* Takes over a buffer's text and leaves the buffer empty. */
tsm_str tsm_test_keep(tsm_buf *buf);

/* The next number of the sequence that `*seed` began, the same on every machine. */
uint64_t tsm_test_random(uint64_t *seed);
uint64_t tsm_test_random_below(uint64_t *seed, uint64_t limit);

#endif
