#include "write/format.h"

#include "base/suggest.h"

#include <strings.h>

/* The first is the default. */
static const tsm_format *const formats[] = {&tsm_aligned_format, &tsm_csv_format, &tsm_json_format,
                                            &tsm_markdown_format};

/* Under these names, a table would pass for something that it is not. */
static const char *const foreign_suffixes[] = {".gz", ".zst", ".xz", ".html", ".tsv", ".xlsx", ".tracy", ".pftrace"};

static bool is_among(const char *suffix, const char *const *suffixes, size_t count)
{
    for (size_t i = 0; suffix && i < count; i++) {
        if (suffixes[i] && strcasecmp(suffix, suffixes[i]) == 0)
            return true;
    }
    return false;
}

static tsm_status pick_by_suffix(const char *path, size_t *index, tsm_error *err)
{
    const char *suffix = path ? strrchr(path, '.') : NULL;
    if (is_among(suffix, foreign_suffixes, TSM_COUNT(foreign_suffixes)))
        return tsm_fail(err, TSM_USAGE, "%s: a table cannot be written as %s; use .txt, .csv, .json or .md", path,
                        suffix);
    for (size_t i = 0; i < TSM_COUNT(formats); i++) {
        if (is_among(suffix, formats[i]->suffixes, TSM_COUNT(formats[i]->suffixes)))
            *index = i;
    }
    return TSM_OK;
}

tsm_status tsm_pick_format(const char *name, const char *path, const tsm_format **out, tsm_error *err)
{
    const char *names[TSM_COUNT(formats)];
    for (size_t i = 0; i < TSM_COUNT(formats); i++)
        names[i] = formats[i]->name;
    size_t index = 0;
    TSM_TRY(name ? tsm_choose("format", tsm_str_of(name), names, TSM_COUNT(names), &index, err)
                 : pick_by_suffix(path, &index, err));
    *out = formats[index];
    return TSM_OK;
}

static bool has_failed(tsm_printer *printer)
{
    if (printer->error.status == TSM_OK &&
        (printer->text.failed || printer->footer.failed || printer->cell.failed || printer->scratch.failed))
        (void)tsm_fail_memory(&printer->error);
    return printer->error.status != TSM_OK;
}

void tsm_printer_flush(tsm_printer *printer)
{
    if (!has_failed(printer))
        printer->error.status = tsm_output_write(printer->output, tsm_buf_str(&printer->text), &printer->error);
    printer->text.size = 0;
}

tsm_status tsm_printer_check(tsm_printer *printer, tsm_error *err)
{
    if (has_failed(printer))
        *err = printer->error;
    return printer->error.status;
}

void tsm_printer_free(tsm_printer *printer)
{
    tsm_output_close(printer->output);
    tsm_buf_free(&printer->text);
    tsm_buf_free(&printer->footer);
    tsm_buf_free(&printer->cell);
    tsm_buf_free(&printer->scratch);
    tsm_vec_free(&printer->slots);
}
