/* format.h: the output formats, and what they print into. A new format is one file and one row in format.c. */
#ifndef TSM_WRITE_FORMAT_H
#define TSM_WRITE_FORMAT_H

#include "base/buf.h"
#include "io/output.h"
#include "model/table.h"

#include <tracesum/writer.h>

/* Where aligned text puts a column. */
typedef struct {
    size_t column, width, bar_width;
} tsm_slot;

/* Failure is sticky: formats append to `text` freely and call tsm_printer_end_row. */
typedef struct {
    tsm_write_options options;
    tsm_output *output;
    tsm_buf text;          /* Not yet written. */
    tsm_buf footer;        /* Follows the last page. */
    tsm_buf cell, scratch; /* For text on its way to `text`. */
    size_t pages, rows;    /* Printed so far. */
    size_t rows_hidden;    /* By `max_rows`. */
    TSM_VEC(tsm_slot) slots;
    tsm_error error;
} tsm_printer;

typedef struct {
    const char *name;
    const char *suffixes[2];
    bool shows_notes;
    void (*add)(tsm_printer *printer, const tsm_table *page);
    void (*finish)(tsm_printer *printer); /* May be NULL. */
} tsm_format;

extern const tsm_format tsm_aligned_format, tsm_csv_format, tsm_json_format, tsm_markdown_format;

/* By `name`, else by the suffix of `path`, else aligned text. Either may be NULL. */
TSM_MUST_USE tsm_status tsm_pick_format(const char *name, const char *path, const tsm_format **out, tsm_error *err);

/* Writes all of `text`, unless something has failed. */
void tsm_printer_flush(tsm_printer *printer);
/* The first failure, if there has been one. */
TSM_MUST_USE tsm_status tsm_printer_check(tsm_printer *printer, tsm_error *err);
void tsm_printer_free(tsm_printer *printer);

/* Writing only whole rows keeps a warning on the same terminal from splitting one. */
static inline void tsm_printer_end_row(tsm_printer *printer)
{
    enum { FLUSH_SIZE = 256 * 1024 };
    printer->rows++;
    if (TSM_UNLIKELY(printer->text.size >= FLUSH_SIZE))
        tsm_printer_flush(printer);
}

#endif
