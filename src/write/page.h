/* page.h: builds the report's data, as web/src/data.ts defines it, and writes the page around it.
 * Running out of memory is sticky until tsm_page_write. */
#ifndef TSM_WRITE_PAGE_H
#define TSM_WRITE_PAGE_H

#include "base/buf.h"
#include "base/string_pool.h"
#include "io/packer.h"
#include "model/table.h"

/* Zeroed is empty. */
typedef struct {
    tsm_buf json;
    tsm_string_pool strings;
    bool needs_comma;
} tsm_page;

/* A member of the open object has a `key`; an item of the open array has NULL. */
void tsm_page_open(tsm_page *page, const char *key, char bracket);
void tsm_page_close(tsm_page *page, char bracket);
void tsm_page_int(tsm_page *page, const char *key, int64_t value);
void tsm_page_real(tsm_page *page, const char *key, double value);
void tsm_page_text(tsm_page *page, const char *key, tsm_str text);
/* The id of `text`, which is cut if it is very long. */
void tsm_page_string_id(tsm_page *page, const char *key, tsm_str text);
/* Without any column called "path". Nothing if `table` is NULL. */
void tsm_page_table(tsm_page *page, const char *key, const tsm_table *table);

TSM_MUST_USE tsm_status tsm_page_write(tsm_page *page, tsm_packer *output, tsm_error *err);
void tsm_page_free(tsm_page *page);

#endif
