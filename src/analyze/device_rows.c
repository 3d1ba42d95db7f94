/* device_rows.c: lays the usage of devices and streams out as a table. */
#include "analyze/device_usage.h"

void tsm_usage_add_columns(unsigned by, bool with_file, tsm_table *table)
{
    static const tsm_column device[] = {{"span_ns", TSM_COLUMN_NS, 0},
                                        {"busy_ns", TSM_COLUMN_NS, 0},
                                        {"idle_ns", TSM_COLUMN_NS, 0},
                                        {"compute_ns", TSM_COLUMN_NS, 0},
                                        {"comm_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                        {"memory_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                        {"comm_overlap_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM}};
    static const tsm_column stream[] = {{"host_wait_ns", TSM_COLUMN_NS, 0},
                                        {"kernel_wait_ns", TSM_COLUMN_NS, 0},
                                        {"other_wait_ns", TSM_COLUMN_NS, 0},
                                        {"linked_ops", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                        {"launch_delay_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                        {"ops_before_launch", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                        {"busy_ns", TSM_COLUMN_NS, 0}};
    if (by & TSM_USAGE_BY_STEP)
        tsm_table_add_column(table, "step", TSM_COLUMN_INT, 0);
    tsm_table_add_column(table, "device", TSM_COLUMN_TEXT, 0);
    if (by & TSM_USAGE_BY_STREAM)
        tsm_table_add_column(table, "stream", TSM_COLUMN_TEXT, 0);
    tsm_table_add_column(table, "ops", TSM_COLUMN_INT, 0);
    if (by & TSM_USAGE_BY_STREAM)
        tsm_table_add_columns(table, stream, TSM_COUNT(stream));
    else
        tsm_table_add_columns(table, device, TSM_COUNT(device));
    if (with_file)
        tsm_table_add_column(table, "file", TSM_COLUMN_TEXT, 0);
}

static void put_figures(const tsm_usage *u, bool of_stream, tsm_table *table)
{
    const int64_t device[] = {u->span, u->busy, u->span - u->busy, u->compute, u->communication, u->memory, u->overlap};
    const int64_t stream[] = {u->host_wait,
                              u->kernel_wait,
                              u->other_wait,
                              (int64_t)u->linked_ops,
                              (int64_t)u->launch_delay,
                              (int64_t)u->ops_before_launch,
                              u->busy};
    tsm_table_put_int(table, (int64_t)u->ops);
    for (size_t i = 0; i < (of_stream ? TSM_COUNT(stream) : TSM_COUNT(device)); i++)
        tsm_table_put_int(table, of_stream ? stream[i] : device[i]);
}

tsm_status tsm_usage_add_rows(const tsm_usage_list *usage, const tsm_trace *trace, unsigned by, bool with_file,
                              tsm_table *table, tsm_error *err)
{
    for (size_t i = 0; i < usage->count; i++) {
        const tsm_usage *u = &usage->items[i];
        if ((by & TSM_USAGE_BY_STREAM) && u->launch_delay > INT64_MAX)
            return tsm_fail_total(err);
        if (by & TSM_USAGE_BY_STEP)
            tsm_table_put(table, u->step == TSM_NO_STEP ? (tsm_cell){.empty = true} : (tsm_cell){.integer = u->step});
        tsm_table_put_text(table, tsm_trace_text(trace, u->device));
        if (by & TSM_USAGE_BY_STREAM)
            tsm_table_put_text(table, tsm_trace_text(trace, u->stream));
        put_figures(u, by & TSM_USAGE_BY_STREAM, table);
        if (with_file)
            tsm_table_put_text(table, tsm_str_of(trace->path));
    }
    return tsm_table_check(table, err);
}
