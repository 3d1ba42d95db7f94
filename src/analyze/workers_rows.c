/* workers_rows.c: lays the workers' breakdown out as a table, with its efficiencies. */
#include "analyze/workers.h"

#include "base/number.h"

enum { PARALLEL, PIPELINE, RUNTIME, SCHEDULING, TASK, EFFICIENCIES };

/* Each is `part` over `whole`. The parallel efficiency is the product of the others. */
typedef struct {
    double part, whole;
} ratio;

static const char *const efficiency_names[EFFICIENCIES] = {"parallel", "pipeline", "runtime", "scheduling", "task"};

static void work_out_efficiencies(const tsm_worker_group *group, int64_t sequential, ratio out[EFFICIENCIES])
{
    double all = (double)tsm_worker_total(group),
           busy = (double)(tsm_worker_total(group) - group->by_class[TSM_WORKER_IDLE]);
    double tasks = (double)group->by_class[TSM_WORKER_EXEC], scheduled = tasks + (double)group->scheduling;
    out[PARALLEL] = (ratio){sequential ? (double)sequential : tasks, all};
    out[PIPELINE] = (ratio){busy, all};
    out[RUNTIME] = (ratio){scheduled, busy};
    out[SCHEDULING] = (ratio){tasks, scheduled};
    out[TASK] = (ratio){(double)sequential, sequential ? tasks : 0};
}

void tsm_describe_efficiency(const tsm_worker_group *all, int64_t sequential, tsm_buf *out)
{
    ratio ratios[EFFICIENCIES];
    work_out_efficiencies(all, sequential, ratios);
    for (size_t i = 0; i < EFFICIENCIES && ratios[i].whole > 0; i++) {
        char percent[TSM_NUMBER_ROOM];
        *tsm_print_fixed(percent, 100 * ratios[i].part / ratios[i].whole, 1) = '\0';
        tsm_buf_printf(out, "%s%s %s%%",
                       i == PARALLEL   ? ""
                       : i == PIPELINE ? " = "
                                       : " x ",
                       efficiency_names[i], percent);
    }
}

static bool groups_by(const tsm_workers_plan *plan, unsigned field)
{
    return (plan->by >> field & 1) != 0;
}

/* A state's row has one class, so an efficiency would say nothing. */
static size_t efficiency_count(const tsm_workers_plan *plan)
{
    return groups_by(plan, TSM_WORKERS_BY_STATE) ? 0 : EFFICIENCIES - !plan->sequential;
}

void tsm_workers_add_columns(const tsm_workers_plan *plan, bool with_file, tsm_table *table)
{
    static const char *const keys[TSM_WORKERS_BY_COUNT] = {"rank", "type", "worker", "state"};
    static const char *const classes[TSM_WORKER_CLASSES] = {"exec_ns", "idle_ns", "overhead_ns", "fetch_ns"};
    static const char *const efficiencies[EFFICIENCIES] = {"parallel_pct", "pipeline_pct", "runtime_pct",
                                                           "scheduling_pct", "task_pct"};
    for (unsigned field = 0; field < TSM_WORKERS_BY_COUNT; field++) {
        if (groups_by(plan, field))
            tsm_table_add_column(table, keys[field], TSM_COLUMN_TEXT, 0);
    }
    for (size_t i = 0; i < TSM_WORKER_CLASSES; i++)
        tsm_table_add_column(table, classes[i], TSM_COLUMN_NS, TSM_SHOW_PART);
    tsm_table_add_column(table, "total_ns", TSM_COLUMN_NS, groups_by(plan, TSM_WORKERS_BY_STATE) ? 0 : TSM_SHOW_STACK);
    for (size_t i = 0; i < efficiency_count(plan); i++)
        tsm_table_add_column(table, efficiencies[i], TSM_COLUMN_PERCENT,
                             with_file && i == PARALLEL ? 0 : TSM_SHOW_NEVER);
    if (with_file)
        tsm_table_add_column(table, "file", TSM_COLUMN_TEXT, 0);
}

static void put_keys(const tsm_workers_plan *plan, const tsm_trace *trace, const tsm_worker_group *group, bool is_all,
                     tsm_table *table)
{
    const tsm_track *worker = &trace->tracks.items[group->worker];
    char rank[TSM_NUMBER_ROOM];
    const tsm_str keys[TSM_WORKERS_BY_COUNT] = {{rank, (size_t)(tsm_print_uint(rank, group->rank) - rank)},
                                                tsm_trace_text(trace, group->type),
                                                tsm_trace_text(trace, worker->name ? worker->name : worker->id),
                                                group->state ? tsm_trace_text(trace, group->state)
                                                             : TSM_STR("(no state)")};
    for (unsigned field = 0; field < TSM_WORKERS_BY_COUNT; field++) {
        if (groups_by(plan, field))
            tsm_table_put_text(table, is_all ? TSM_STR("ALL") : keys[field]);
    }
}

void tsm_workers_add_row(const tsm_workers_plan *plan, const tsm_trace *trace, const tsm_worker_group *group,
                         bool is_all, bool with_file, tsm_table *table)
{
    put_keys(plan, trace, group, is_all, table);
    for (size_t i = 0; i < TSM_WORKER_CLASSES; i++)
        tsm_table_put_int(table, (int64_t)group->by_class[i]);
    tsm_table_put_int(table, (int64_t)tsm_worker_total(group));
    ratio ratios[EFFICIENCIES];
    work_out_efficiencies(group, is_all ? plan->sequential : 0, ratios);
    for (size_t i = 0; i < efficiency_count(plan); i++)
        tsm_table_put_share(table, ratios[i].part, ratios[i].whole);
    if (with_file)
        tsm_table_put_text(table, tsm_str_of(trace->path));
}
