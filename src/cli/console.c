#include "cli/console.h"

#include "base/number.h"
#include "io/output.h"
#include "write/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { PROGRESS_DELAY_MS = 1000, PROGRESS_PERIOD_MS = 100, LEAST_ROWS = 20, ROWS_AROUND_A_TABLE = 6 };
enum { LONGEST_MESSAGE = 8192, MOST_SHOWN_A_BYTE = sizeof "\\x1b" - 1 };

void tsm_say(const char *label, const char *message)
{
    char room[MOST_SHOWN_A_BYTE * LONGEST_MESSAGE + 1];
    tsm_buf line = TSM_FIXED_BUF(room);
    tsm_add_visible(&line, (tsm_str){message, strnlen(message, LONGEST_MESSAGE)});
    fprintf(stderr, "tracesum: %s%s%s\n", label, tsm_buf_text(&line), strlen(message) > LONGEST_MESSAGE ? "..." : "");
}

int tsm_exit_status(tsm_status status, const tsm_error *err)
{
    if (status == TSM_OK)
        return TSM_EXIT_OK;
    tsm_say("", err->message);
    return status == TSM_USAGE ? TSM_EXIT_USAGE : TSM_EXIT_FAILED;
}

int tsm_print_and_free(tsm_buf *text)
{
    tsm_error err;
    tsm_output *output = NULL;
    tsm_status status = text->failed ? tsm_fail_memory(&err) : tsm_output_open(NULL, &output, &err);
    if (status == TSM_OK && (status = tsm_output_write(output, tsm_buf_str(text), &err)) == TSM_OK)
        status = tsm_output_commit(output, &err);
    tsm_output_close(output);
    tsm_buf_free(text);
    return tsm_exit_status(status, &err);
}

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool terminal_is_dumb(void)
{
    return tsm_str_is(tsm_str_of(variable("TERM")), "dumb");
}

static struct winsize screen_of(int fd)
{
    struct winsize size = {0};
    int64_t columns;
    if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        size = (struct winsize){.ws_col = 80, .ws_row = 24};
    if (tsm_parse_int(tsm_str_of(variable("COLUMNS")), &columns) && columns > 0 && columns <= UINT16_MAX)
        size.ws_col = (unsigned short)columns;
    return size;
}

void tsm_fit_to_terminal(tsm_write_options *options)
{
    if (!isatty(STDOUT_FILENO))
        return;
    struct winsize screen = screen_of(STDOUT_FILENO);
    options->width = screen.ws_col;
    options->max_rows = (size_t)TSM_MAX(screen.ws_row - ROWS_AROUND_A_TABLE, LEAST_ROWS);
    options->color = !variable("NO_COLOR") && !terminal_is_dumb();
}

/* The name tells, even where the locale is not installed, as in most containers. */
bool tsm_locale_is_utf8(void)
{
    const char *name = variable("LC_ALL");
    name = name ? name : variable("LC_CTYPE");
    tsm_str locale = tsm_str_of(name ? name : variable("LANG"));
    return tsm_str_contains_any_case(locale, TSM_STR("utf-8")) || tsm_str_contains_any_case(locale, TSM_STR("utf8"));
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool runs_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* The line must not wrap, or the carriage return would not reach its start. */
static void draw_progress(const char *path, uint64_t done, uint64_t total)
{
    tsm_buf text = {0}, line = {0};
    bool runs_sql = done == 0 && total == 0 && strcmp(path, "SQL") == 0;
    tsm_buf_add_text(&text, runs_sql ? "running " : "reading ");
    tsm_add_visible(&text, tsm_str_of(path));
    if (!runs_sql)
        tsm_buf_printf(&text, ": %llu MB", (unsigned long long)(done / 1000000));
    if (total > 0)
        tsm_buf_printf(&text, ", %d%%", (int)(100 * (tsm_u128)TSM_MIN(done, total) / total));
    size_t width = screen_of(STDERR_FILENO).ws_col - 1u;
    tsm_add_cut(&line, tsm_buf_str(&text), width, width * 2 / 3, "...");
    fprintf(stderr, "\r%s\033[K", tsm_buf_text(&line));
    tsm_buf_free(&text);
    tsm_buf_free(&line);
}

static bool on_progress(void *context, const char *path, uint64_t done, uint64_t total)
{
    tsm_console *console = context;
    int64_t now = now_ms();
    if (!console->shows_progress || now < console->next_update_ms)
        return true;
    console->next_update_ms = now + PROGRESS_PERIOD_MS;
    if (!runs_in_background()) {
        draw_progress(path, done, total);
        console->line_is_open = true;
    }
    return true;
}

static void on_warning(void *context, const char *message)
{
    tsm_console_clear(context);
    tsm_say("warning: ", message);
}

void tsm_console_attach(tsm_console *console, tsm_options *options)
{
    *console = (tsm_console){.shows_progress = isatty(STDERR_FILENO) && !terminal_is_dumb(),
                             .next_update_ms = now_ms() + PROGRESS_DELAY_MS};
    options->context = console;
    options->on_warning = on_warning;
    options->on_progress = console->shows_progress ? on_progress : NULL;
}

void tsm_console_clear(tsm_console *console)
{
    if (console->line_is_open)
        fputs("\r\033[K", stderr);
    console->line_is_open = false;
}
