#include "cli/answer.h"

#include "cli/console.h"
#include "model/table.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    tsm_writer *writer;
    tsm_console console;
    bool rows_reach_screen; /* While the question is still under way. */
    tsm_buf notes;          /* Of the last page, each with its NUL. */
    bool regressed;
} answer;

static tsm_write_options write_options_for(const tsm_invocation *invocation)
{
    tsm_write_options options = invocation->write;
    options.unicode = tsm_locale_is_utf8();
    if (!invocation->options.output)
        tsm_fit_to_terminal(&options);
    if (invocation->top)
        options.max_rows = 0;
    return options;
}

/* How many rows will be shown; 0 for all. */
static size_t screen_rows(const tsm_invocation *invocation, const tsm_write_options *write)
{
    return !invocation->options.output && (!write->format || strcmp(write->format, "table") == 0) ? write->max_rows : 0;
}

/* A pipe may well end at the screen, through `less` or `head`. */
static bool may_reach_screen(const tsm_invocation *invocation, const tsm_write_options *write)
{
    struct stat about;
    bool to_file = invocation->options.output || (fstat(STDOUT_FILENO, &about) == 0 && S_ISREG(about.st_mode));
    return !to_file && screen_rows(invocation, write) == 0;
}

static tsm_status print_page(void *context, const tsm_table *page, tsm_error *err)
{
    answer *a = context;
    if (a->rows_reach_screen) {
        tsm_console_clear(&a->console);
        a->console.shows_progress = false;
    }
    a->regressed = tsm_diff_regressions(page) > 0;
    a->notes.size = 0;
    for (size_t i = 0; i < tsm_table_note_count(page) && !page->notes_repeat_rows; i++) {
        tsm_buf_add_text(&a->notes, tsm_table_note(page, i));
        tsm_buf_add_char(&a->notes, '\0');
    }
    return a->notes.failed ? tsm_fail_memory(err) : tsm_writer_add(a->writer, page, err);
}

static tsm_status ask(const tsm_command *command, const tsm_invocation *invocation, size_t rows_shown, answer *a,
                      tsm_error *err)
{
    tsm_options options = invocation->options;
    /* The formats that show notes are the ones for people. */
    options.demangle |= !invocation->mangled && tsm_writer_shows_notes(a->writer);
    if (!invocation->quiet)
        tsm_console_attach(&a->console, &options);
    if (command->fits_screen && rows_shown > 0)
        options.top = rows_shown;
    if (command->ask_pages)
        return command->ask_pages(invocation->files, &options, print_page, a, err);
    tsm_table *table;
    TSM_TRY(command->ask(invocation->files, &options, &table, err));
    tsm_status status = print_page(a, table, err);
    tsm_table_free(table);
    return status;
}

static void say_notes(tsm_str notes)
{
    for (; notes.size > 0; notes = tsm_str_skip(notes, strlen(notes.data) + 1))
        tsm_say("note: ", notes.data);
}

int tsm_answer(const tsm_command *command, const tsm_invocation *invocation)
{
    tsm_write_options write = write_options_for(invocation);
    answer a = {.rows_reach_screen = may_reach_screen(invocation, &write)};
    tsm_error err;
    /* The output is opened first, so that a bad one does not wait for a long read. */
    tsm_status status = tsm_writer_open(invocation->options.output, &write, &a.writer, &err);
    if (status == TSM_OK)
        status = ask(command, invocation, screen_rows(invocation, &write), &a, &err);
    tsm_console_clear(&a.console);
    if (status == TSM_OK)
        status = tsm_writer_finish(a.writer, &err);
    if (status == TSM_OK && !invocation->quiet && !tsm_writer_shows_notes(a.writer))
        say_notes(tsm_buf_str(&a.notes));
    tsm_writer_free(a.writer);
    tsm_buf_free(&a.notes);
    return status == TSM_OK && a.regressed ? TSM_EXIT_REGRESSION : tsm_exit_status(status, &err);
}
