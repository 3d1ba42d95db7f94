#include "cli/compat/parselog.h"

#include "base/number.h"
#include "cli/console.h"
#include "io/output.h"
#include "model/table.h"
#include "write/text.h"

/* The script's own widths. */
enum { NAME_WIDTH = 57, TIME_WIDTH = 10, SHARE_WIDTH = 6 };

static void add_number(tsm_buf *out, double value, int decimals, int width)
{
    char digits[TSM_NUMBER_ROOM];
    *tsm_print_fixed(digits, value, decimals) = '\0';
    tsm_buf_printf(out, "%*s", width, digits);
}

static double milliseconds(const tsm_table *table, size_t row, const char *name)
{
    size_t column = 0;
    return tsm_table_find_column(table, name, &column) ? (double)tsm_table_int(table, row, column) / 1e6 : 0;
}

static void add_line(tsm_buf *out, const char *path, const tsm_table *table, size_t row)
{
    static const char *const classes[] = {"exec_ns", "idle_ns", "overhead_ns", "fetch_ns"};
    static const char *const after[] = {"),  ", "),   ", "), ", ")  = "};
    size_t start = out->size;
    tsm_add_visible(out, tsm_str_of(path));
    size_t width = tsm_text_width(tsm_str_skip(tsm_buf_str(out), TSM_MIN(start, out->size)));
    tsm_add_spaces(out, NAME_WIDTH - TSM_MIN(width, NAME_WIDTH));
    tsm_buf_add_text(out, " (exec., idle, ohead, finp): ");
    double total = milliseconds(table, row, "total_ns");
    for (size_t i = 0; i < TSM_COUNT(classes); i++) {
        double time = milliseconds(table, row, classes[i]);
        add_number(out, time, 0, TIME_WIDTH);
        tsm_buf_add_text(out, " (");
        add_number(out, total > 0 ? time / total : 0, 3, SHARE_WIDTH);
        tsm_buf_add_text(out, after[i]);
    }
    add_number(out, total, 0, TIME_WIDTH);
    tsm_buf_add_char(out, '\n');
}

static tsm_status print_lines(const tsm_invocation *invocation, const tsm_options *options, tsm_output *output,
                              tsm_error *err)
{
    tsm_table *table;
    TSM_TRY(tsm_workers(invocation->files, options, &table, err));
    size_t rows = tsm_table_row_count(table), file;
    bool several = tsm_table_find_column(table, "file", &file);
    tsm_buf text = {0};
    for (size_t row = rows - table->total_rows; row < rows; row++)
        add_line(&text, several ? tsm_table_text(table, row, file, NULL) : invocation->files.items[0], table, row);
    tsm_table_free(table);
    tsm_status status = text.failed ? tsm_fail_memory(err) : tsm_output_write(output, tsm_buf_str(&text), err);
    tsm_buf_free(&text);
    return status == TSM_OK ? tsm_output_commit(output, err) : status;
}

int tsm_print_worker_lines(const tsm_invocation *invocation)
{
    tsm_options options = invocation->options;
    tsm_console console = {0};
    tsm_output *output = NULL;
    tsm_error err;
    tsm_status status;
    if (!invocation->quiet)
        tsm_console_attach(&console, &options);
    if (options.by || options.sort || invocation->top || invocation->write.format)
        status = tsm_fail(&err, TSM_USAGE, "--line has one form, so it takes no --by, --sort, --top or --format");
    else if ((status = tsm_output_open(options.output, &output, &err)) == TSM_OK)
        status = print_lines(invocation, &options, output, &err);
    tsm_console_clear(&console);
    tsm_output_close(output);
    return tsm_exit_status(status, &err);
}
