#include "cli/compat/csvexport/gather.h"

/* Runs double in length, so that little is wasted whether a location has a few rows on each thread or millions. */
enum { SHORTEST_RUN = 4, LONGEST_RUN = 4096 };
enum { SMALLEST_SLAB = 64 << 10, LARGEST_SLAB = 32 << 20 };

void tsm_export_init(tsm_export *export, const tsm_export_arguments *arguments)
{
    bool statistics = arguments->mode == TSM_EXPORT_STATISTICS, keeps_rows = !statistics || arguments->percentile != 0;
    *export = (tsm_export){.arguments = arguments,
                           .keeps_rows = keeps_rows,
                           .keeps_sums = statistics,
                           .nested = keeps_rows || arguments->self};
}

tsm_status tsm_export_check(const tsm_export *export, tsm_error *err)
{
    if (export->failed || export->texts.failed)
        return tsm_fail_memory(err);
    if (export->overflowed)
        return tsm_fail(err, TSM_LIMIT, "a total is beyond 292 years, and cannot be given in nanoseconds");
    return TSM_OK;
}

void tsm_export_free(tsm_export *export)
{
    for (size_t i = 0; i < export->plots.count; i++)
        tsm_vec_free(&export->plots.items[i].points);
    tsm_vec_free(&export->plots);
    tsm_vec_free(&export->locations);
    tsm_vec_free(&export->open);
    tsm_vec_free(&export->wide_rows);
    tsm_vec_free(&export->messages);
    tsm_string_pool_free(&export->texts);
    tsm_arena_free(&export->slabs);
}

static bool allocated(tsm_export *export, bool success)
{
    export->failed |= !success;
    return success;
}

static tsm_str keep(tsm_export *export, tsm_str text)
{
    return tsm_string_pool_get(&export->texts, tsm_string_pool_intern(&export->texts, text));
}

bool tsm_export_define(tsm_export *export, size_t location, tsm_str name, tsm_str file, uint32_t line)
{
    if (!allocated(export, tsm_vec_extend(&export->locations, location + 1)))
        return false;
    tsm_str filter = export->arguments->filter;
    export->locations.items[location] =
        (tsm_export_location){.known = true,
                              .chosen = export->arguments->match_case ? tsm_str_contains(name, filter)
                                                                      : tsm_str_contains_any_case(name, filter),
                              .min = INT64_MAX,
                              .max = INT64_MIN,
                              .name = keep(export, name),
                              .file = keep(export, file),
                              .line = line,
                              .number = (uint32_t)location};
    return true;
}

void tsm_export_add_message(tsm_export *export, int64_t time, tsm_str text)
{
    allocated(export, tsm_vec_push(&export->messages,
                                   (tsm_export_message){time, tsm_string_pool_intern(&export->texts, text)}));
}

bool tsm_export_add_plot(tsm_export *export, tsm_str name, bool is_memory)
{
    return allocated(
        export, tsm_vec_push(&export->plots, (tsm_export_plot){.name = keep(export, name), .is_memory = is_memory}));
}

void tsm_export_add_point(tsm_export *export, size_t index, int64_t time, double value)
{
    if (index >= export->plots.count) /* Adding the plot failed. */
        return;
    tsm_export_plot *plot = &export->plots.items[index];
    size_t number = plot->points.count;
    plot->unsorted |= number > 0 && time < tsm_vec_last(&plot->points)->time;
    allocated(export, tsm_vec_push(&plot->points, (tsm_export_point){time, value, number}));
}

static void *room_for_run(tsm_export *export, size_t size)
{
    if (size > export->slab_size - export->slab_used) {
        size_t slab_size = TSM_MIN(TSM_MAX(2 * export->slab_size, SMALLEST_SLAB), LARGEST_SLAB);
        char *slab = tsm_arena_alloc(&export->slabs, slab_size);
        if (!slab)
            return NULL;
        tsm_prefer_huge_pages(slab, slab_size);
        export->slab = slab;
        export->slab_size = slab_size;
        export->slab_used = 0;
    }
    export->slab_used += size;
    return export->slab + export->slab_used - size;
}

bool tsm_export_begin_run(tsm_export *export, tsm_export_location *location, int64_t base)
{
    tsm_export_run *last = location->last_run;
    size_t last_size = last ? tsm_export_run_size(location, last) : 0;
    size_t capacity = last && last->thread == export->thread ? TSM_MIN(2 * last_size, LONGEST_RUN) : SHORTEST_RUN;
    tsm_export_run *run = room_for_run(export, sizeof *run + capacity * sizeof run->rows[0]);
    if (!allocated(export, run != NULL))
        return false;
    *run = (tsm_export_run){.base = base, .thread = export->thread};
    if (last) {
        last->count = (uint32_t)last_size;
        last->next = run;
    } else {
        location->first_run = run;
    }
    location->last_run = run;
    location->thread = export->thread;
    location->base = base;
    location->next_row = run->rows;
    location->rows_end = run->rows + capacity;
    return true;
}

void tsm_export_widen(tsm_export *export, tsm_export_row *row, int64_t duration, uint32_t text)
{
    size_t index = export->wide_rows.count;
    allocated(export, index < UINT32_MAX &&
                          tsm_vec_push(&export->wide_rows, (tsm_export_wide_row){duration, row->start, text}));
    row->duration = TSM_EXPORT_WIDE_ROW;
    row->start = (uint32_t)index;
}
