/* overview_workers.c: the section that says how a task runtime's workers spent their time. */
#include "analyze/overview.h"

void tsm_overview_note_workers(tsm_overview_facts *facts, const tsm_breakdown *by_worker)
{
    facts->workers += by_worker->groups.count;
    for (size_t i = 0; i < TSM_WORKER_CLASSES; i++)
        facts->worker_time.by_class[i] += by_worker->all.by_class[i];
    facts->worker_time.scheduling += by_worker->all.scheduling;
}

void tsm_overview_add_workers(const tsm_overview_facts *facts, tsm_table *table)
{
    tsm_i128 whole = tsm_worker_total(&facts->worker_time);
    if (whole == 0 || whole > INT64_MAX)
        return;
    for (size_t i = 0; i < TSM_WORKER_CLASSES; i++)
        tsm_overview_put_figure(table, "Workers", tsm_str_of(tsm_worker_class_names[i]), -1,
                                (int64_t)facts->worker_time.by_class[i], (double)whole);
    tsm_buf text = {0};
    tsm_describe_efficiency(&facts->worker_time, 0, &text);
    tsm_overview_say(table, "Workers", "efficiency", "%s", tsm_buf_text(&text));
    table->failed |= text.failed;
    tsm_buf_free(&text);
}
