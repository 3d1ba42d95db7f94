#include "cli/compat/csvexport/print.h"

#include "cli/compat/csvexport/fields.h"

#define STATISTICS_COLUMNS "name,src_file,src_line,total_ns,total_perc,counts,mean_ns,min_ns,max_ns,std_ns"

enum { WRITE_SIZE = 256 * 1024 };

typedef struct {
    tsm_export *export;
    tsm_str separator;
    tsm_output *output;
    tsm_buf text;
} printer;

static tsm_status write_above(printer *p, size_t size, tsm_error *err)
{
    if (p->text.failed)
        return tsm_fail_memory(err);
    if (p->text.size <= size)
        return TSM_OK;
    tsm_str text = tsm_buf_str(&p->text);
    p->text.size = 0;
    return tsm_output_write(p->output, text, err);
}

static const char *columns_of(const tsm_export_arguments *arguments)
{
    switch (arguments->mode) {
    case TSM_EXPORT_ZONES:
        return "name,src_file,src_line,ns_since_start,exec_time_ns,thread,value";
    case TSM_EXPORT_GPU_ZONES:
        return "name,src_file,Time from start of program,GPU execution time";
    case TSM_EXPORT_MESSAGES:
        return "MessageName,total_ns";
    default:
        return arguments->percentile ? STATISTICS_COLUMNS ",percentile_ns,truncated_mean_ns" : STATISTICS_COLUMNS;
    }
}

static int compare_locations(const void *left, const void *right)
{
    const tsm_export_location *a = left, *b = right;
    int order = tsm_str_compare(a->name, b->name);
    order = order ? order : tsm_str_compare(a->file, b->file);
    order = order ? order : TSM_COMPARE(a->line, b->line);
    return order ? order : TSM_COMPARE(a->number, b->number);
}

static void keep_chosen_locations(tsm_export *export)
{
    size_t kept = 0;
    for (size_t i = 0; i < export->locations.count; i++) {
        if (export->locations.items[i].chosen)
            export->locations.items[kept++] = export->locations.items[i];
    }
    export->locations.count = kept;
    if (kept > 1)
        qsort(export->locations.items, kept, sizeof export->locations.items[0], compare_locations);
}

void tsm_export_add_location(const tsm_export *export, const tsm_export_location *location, tsm_buf *out)
{
    tsm_str separator = export->arguments->separator;
    tsm_field_text(out, separator, location->name, false);
    tsm_field_text(out, separator, location->file, false);
    if (export->arguments->mode != TSM_EXPORT_GPU_ZONES)
        tsm_field_int(out, separator, location->line, false);
}

static tsm_status print_statistics(printer *p, tsm_error *err)
{
    for (size_t i = 0; i < p->export->locations.count; i++) {
        const tsm_export_location *location = &p->export->locations.items[i];
        if (location->count == 0)
            continue;
        tsm_export_add_location(p->export, location, &p->text);
        tsm_export_add_statistics(p->export, location, &p->text);
        TSM_TRY(write_above(p, WRITE_SIZE, err));
    }
    return TSM_OK;
}

static tsm_status print_messages(printer *p, tsm_error *err)
{
    for (size_t i = 0; i < p->export->messages.count; i++) {
        const tsm_export_message *message = &p->export->messages.items[i];
        tsm_field_text(&p->text, p->separator, tsm_string_pool_get(&p->export->texts, message->text), false);
        tsm_field_int(&p->text, p->separator, message->time, true);
        TSM_TRY(write_above(p, WRITE_SIZE, err));
    }
    return TSM_OK;
}

static int compare_points(const void *left, const void *right)
{
    const tsm_export_point *a = left, *b = right;
    return a->time != b->time ? TSM_COMPARE(a->time, b->time) : TSM_COMPARE(a->number, b->number);
}

static tsm_status print_plot(printer *p, tsm_export_plot *plot, tsm_error *err)
{
    if (plot->unsorted)
        qsort(plot->points.items, plot->points.count, sizeof plot->points.items[0], compare_points);
    for (size_t i = 0; i < plot->points.count; i++) {
        tsm_field_text(&p->text, p->separator, plot->name, false);
        tsm_buf_add(&p->text, p->separator);
        tsm_buf_add(&p->text, p->separator);
        tsm_field_int(&p->text, p->separator, plot->points.items[i].time, false);
        tsm_buf_add(&p->text, p->separator);
        tsm_buf_add(&p->text, p->separator);
        tsm_field_exact(&p->text, p->separator, plot->points.items[i].value, true);
        TSM_TRY(write_above(p, WRITE_SIZE, err));
    }
    return TSM_OK;
}

static tsm_status print_plots(printer *p, bool of_memory, tsm_error *err)
{
    for (size_t i = 0; i < p->export->plots.count; i++) {
        if (p->export->plots.items[i].is_memory == of_memory)
            TSM_TRY(print_plot(p, &p->export->plots.items[i], err));
    }
    return TSM_OK;
}

static tsm_status print_rows(printer *p, unsigned threads, tsm_error *err)
{
    if (p->export->arguments->mode == TSM_EXPORT_STATISTICS)
        return print_statistics(p, err);
    if (p->export->arguments->mode == TSM_EXPORT_MESSAGES)
        return print_messages(p, err);
    TSM_TRY(write_above(p, 0, err));
    TSM_TRY(tsm_export_print_zones(p->export, threads, p->output, err));
    TSM_TRY(print_plots(p, true, err));
    return print_plots(p, false, err);
}

tsm_status tsm_export_print(tsm_export *export, unsigned threads, tsm_output *output, tsm_error *err)
{
    printer p = {.export = export, .separator = export->arguments->separator, .output = output};
    keep_chosen_locations(export);
    tsm_field_header(&p.text, p.separator, columns_of(export->arguments));
    tsm_status status = print_rows(&p, threads, err);
    if (status == TSM_OK)
        status = write_above(&p, 0, err);
    tsm_buf_free(&p.text);
    return status;
}
