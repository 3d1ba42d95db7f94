/* console.h: the terminal, and everything that goes to standard error. */
#ifndef TSM_CLI_CONSOLE_H
#define TSM_CLI_CONSOLE_H

#include "base/buf.h"

#include <tracesum/tracesum.h>

enum { TSM_EXIT_OK = 0, TSM_EXIT_FAILED = 1, TSM_EXIT_USAGE = 2, TSM_EXIT_REGRESSION = 3 };

/* One line, "tracesum: LABELmessage", whatever bytes the message holds. */
void tsm_say(const char *label, const char *message);
/* Says what failed, if anything did, and gives the exit status. */
int tsm_exit_status(tsm_status status, const tsm_error *err);
/* Prints `text` on standard output, frees it, and gives the exit status. */
int tsm_print_and_free(tsm_buf *text);

/* Sets what depends on where standard output leads: the width, the rows of a screen and colour. */
void tsm_fit_to_terminal(tsm_write_options *options);
bool tsm_locale_is_utf8(void);

/* Shows a question's warnings and, on a terminal after a second, its progress. */
typedef struct {
    bool shows_progress, line_is_open;
    int64_t next_update_ms;
} tsm_console;

/* Points the options' callbacks at `console`. */
void tsm_console_attach(tsm_console *console, tsm_options *options);
/* Wipes the progress line, before anything else is printed. */
void tsm_console_clear(tsm_console *console);

#endif
