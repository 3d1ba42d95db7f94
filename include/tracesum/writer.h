/* writer.h: prints tables as aligned text, CSV, JSON or Markdown. */
#ifndef TRACESUM_WRITER_H
#define TRACESUM_WRITER_H

#include <tracesum/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tsm_writer tsm_writer;

/* Start from TSM_WRITE_OPTIONS_INIT. Zero or NULL is always the default. */
typedef struct {
    size_t size;
    /* "table", "csv", "json" or "markdown". By default the path's suffix decides, and otherwise "table". */
    const char *format;
    bool raw_text;   /* CSV: no quote mark before text that a spreadsheet would run. */
    bool color;      /* Aligned text: ANSI colours. */
    bool unicode;    /* Aligned text: draw bars and ellipses with more than ASCII. */
    size_t width;    /* Aligned text: the columns of the screen. By default nothing is shortened. */
    size_t max_rows; /* Aligned text: show this many rows and say how many are left. */
} tsm_write_options;

#define TSM_WRITE_OPTIONS_INIT \
    { \
        .size = sizeof(tsm_write_options) \
    }

/* A NULL `path`, or "-", is standard output. A file appears, whole, only at tsm_writer_finish; a device or a pipe
 * is written in place. `options` may be NULL. */
TSM_API TSM_MUST_USE tsm_status tsm_writer_open(const char *path, const tsm_write_options *options, tsm_writer **out,
                                                tsm_error *err);
/* Prints a table, or the next page of one: every call must bring the same columns. */
TSM_API TSM_MUST_USE tsm_status tsm_writer_add(tsm_writer *writer, const tsm_table *table, tsm_error *err);
TSM_API TSM_MUST_USE tsm_status tsm_writer_finish(tsm_writer *writer, tsm_error *err);
/* True if the format has a place for a table's notes. CSV and JSON have none. */
TSM_API bool tsm_writer_shows_notes(const tsm_writer *writer);
/* Before tsm_writer_finish, this leaves any earlier file as it was. Accepts NULL. */
TSM_API void tsm_writer_free(tsm_writer *writer);

#ifdef __cplusplus
}
#endif
#endif
