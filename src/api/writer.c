#include "api/sized.h"
#include "write/format.h"

#include <assert.h>

struct tsm_writer {
    const tsm_format *format;
    tsm_printer printer;
    size_t column_count;
    bool finished;
};

tsm_status tsm_writer_open(const char *path, const tsm_write_options *options, tsm_writer **out, tsm_error *err)
{
    tsm_writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return tsm_fail_memory(err);
    tsm_printer *printer = &writer->printer;
    tsm_status status;
    if ((status = tsm_copy_sized(options, &printer->options, sizeof *options, "TSM_WRITE_OPTIONS_INIT", err)) !=
            TSM_OK ||
        (status = tsm_pick_format(printer->options.format, path, &writer->format, err)) != TSM_OK ||
        (status = tsm_output_open(path, &printer->output, err)) != TSM_OK) {
        tsm_writer_free(writer);
        return status;
    }
    *out = writer;
    return TSM_OK;
}

tsm_status tsm_writer_add(tsm_writer *writer, const tsm_table *table, tsm_error *err)
{
    tsm_printer *printer = &writer->printer;
    assert(!writer->finished);
    TSM_TRY(tsm_printer_check(printer, err));
    TSM_TRY(tsm_table_check(table, err));
    if (printer->pages > 0 && table->columns.count != writer->column_count)
        return tsm_fail(err, TSM_USAGE, "every page of a table must have the same columns");
    writer->column_count = table->columns.count;
    writer->format->add(printer, table);
    printer->pages++;
    return tsm_printer_check(printer, err);
}

tsm_status tsm_writer_finish(tsm_writer *writer, tsm_error *err)
{
    tsm_printer *printer = &writer->printer;
    assert(!writer->finished);
    writer->finished = true;
    if (writer->format->finish)
        writer->format->finish(printer);
    tsm_buf_add(&printer->text, tsm_buf_str(&printer->footer));
    tsm_printer_flush(printer);
    TSM_TRY(tsm_printer_check(printer, err));
    return tsm_output_commit(printer->output, err);
}

bool tsm_writer_shows_notes(const tsm_writer *writer)
{
    return writer->format->shows_notes;
}

void tsm_writer_free(tsm_writer *writer)
{
    if (!writer)
        return;
    tsm_printer_free(&writer->printer);
    free(writer);
}
