#include "analyze/counters.h"

#include "analyze/distribution.h"

/* A coarse value keeps 6 of a double's 52 bits of fraction, and stands for the middle of what it covers. */
enum { MOST_DISTINCT_VALUES = 4096, DROPPED_BITS = 52 - TSM_BUCKET_BITS };

typedef struct {
    double value;
    uint64_t times;
} seen_value;

static uint64_t coarsen_bits(uint64_t bits)
{
    bool zero = bits << 1 == 0;
    return zero ? 0 : (bits >> DROPPED_BITS << DROPPED_BITS) | (uint64_t)1 << (DROPPED_BITS - 1);
}

static bool add_times(tsm_map *times_seen, uint64_t bits, uint64_t times)
{
    uint64_t before = tsm_map_get(times_seen, bits, 0);
    return tsm_map_put(times_seen, bits, 0, before == TSM_ABSENT ? times : before + times);
}

static bool coarsen(tsm_series *series)
{
    tsm_map fine = series->times_seen;
    series->times_seen = (tsm_map){0};
    series->coarse = true;
    bool done = true;
    for (size_t i = 0; done && i < fine.capacity; i++) {
        if (fine.entries[i].value != TSM_ABSENT)
            done = add_times(&series->times_seen, coarsen_bits(fine.entries[i].a), fine.entries[i].value);
    }
    tsm_map_free(&fine);
    return done;
}

static tsm_series *series_of(tsm_counters_fold *f, const tsm_sample *sample)
{
    uint32_t name = f->selection->trace->sites.items[sample->site].name;
    uint64_t at = tsm_map_get(&f->series_of, name, sample->track);
    if (at != TSM_ABSENT)
        return &f->series.items[at];
    tsm_series series = {.site = sample->site, .track = sample->track, .min = sample->value, .max = sample->value};
    if (!tsm_vec_push(&f->series, series) || !tsm_map_put(&f->series_of, name, sample->track, f->series.count - 1))
        return NULL;
    return tsm_vec_last(&f->series);
}

static bool take_sample(tsm_counters_fold *f, const tsm_sample *sample)
{
    tsm_series *series = series_of(f, sample);
    if (!series)
        return false;
    series->count++;
    series->min = TSM_MIN(series->min, sample->value);
    series->max = TSM_MAX(series->max, sample->value);
    series->sum += sample->value;
    uint64_t bits;
    memcpy(&bits, &sample->value, sizeof bits);
    if (!add_times(&series->times_seen, series->coarse ? coarsen_bits(bits) : bits, 1))
        return false;
    return f->exact || series->coarse || series->times_seen.count <= MOST_DISTINCT_VALUES || coarsen(series);
}

static tsm_status take(void *fold, const tsm_batch *batch, tsm_error *err)
{
    tsm_counters_fold *f = fold;
    for (size_t i = 0; i < batch->sample_count; i++) {
        const tsm_sample *sample = &batch->samples[i];
        if (tsm_selection_has_time(f->selection, sample->track, sample->time) &&
            tsm_selection_has_name(f->selection, sample->site) && !take_sample(f, sample))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static void restart(void *fold)
{
    tsm_counters_fold_free(fold);
}

tsm_sink tsm_counters_sink(tsm_counters_fold *fold)
{
    return (tsm_sink){.needs = TSM_NEED_SAMPLES, .take = take, .restart = restart, .context = fold};
}

void tsm_counters_add_columns(bool with_file, tsm_table *table)
{
    static const tsm_column columns[] = {
        {"name", TSM_COLUMN_TEXT, 0}, {"track", TSM_COLUMN_TEXT, 0}, {"count", TSM_COLUMN_INT, 0},
        {"min", TSM_COLUMN_REAL, 0},  {"max", TSM_COLUMN_REAL, 0},   {"mean", TSM_COLUMN_REAL, 0},
        {"p50", TSM_COLUMN_REAL, 0},  {"p99", TSM_COLUMN_REAL, 0},   {"file", TSM_COLUMN_TEXT, 0}};
    tsm_table_add_columns(table, columns, TSM_COUNT(columns) - !with_file);
}

static int compare_values(const void *a, const void *b)
{
    return TSM_COMPARE(((const seen_value *)a)->value, ((const seen_value *)b)->value);
}

static double percentile(const tsm_series *series, const seen_value *sorted, int percent)
{
    uint64_t rank = tsm_percentile_rank((int64_t)percent * TSM_ONE_PERCENT, series->count);
    for (; rank > sorted->times; sorted++)
        rank -= sorted->times;
    return TSM_MAX(TSM_MIN(sorted->value, series->max), series->min);
}

static void put_percentiles(const tsm_series *series, tsm_table *table)
{
    seen_value *values = calloc(series->times_seen.count, sizeof *values);
    if (!values) {
        table->failed = true;
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < series->times_seen.capacity; i++) {
        const tsm_map_entry *entry = &series->times_seen.entries[i];
        if (entry->value != TSM_ABSENT) {
            memcpy(&values[count].value, &entry->a, sizeof(double));
            values[count++].times = entry->value;
        }
    }
    qsort(values, count, sizeof *values, compare_values);
    tsm_table_put_real(table, percentile(series, values, 50));
    tsm_table_put_real(table, percentile(series, values, 99));
    free(values);
}

void tsm_counters_add_rows(const tsm_counters_fold *f, bool with_file, tsm_table *table)
{
    const tsm_trace *trace = f->selection->trace;
    for (size_t i = 0; i < f->series.count; i++) {
        const tsm_series *series = &f->series.items[i];
        if (!tsm_selection_has_track(f->selection, series->track))
            continue;
        tsm_table_put_text(table, tsm_trace_text(trace, trace->sites.items[series->site].name));
        tsm_table_put_text(table, tsm_selection_label(f->selection, series->track));
        tsm_table_put_int(table, (int64_t)series->count);
        tsm_table_put_real(table, series->min);
        tsm_table_put_real(table, series->max);
        tsm_table_put_real(table, (double)(series->sum / (long double)series->count));
        put_percentiles(series, table);
        if (with_file)
            tsm_table_put_text(table, tsm_str_of(trace->path));
    }
}

void tsm_counters_fold_free(tsm_counters_fold *f)
{
    for (size_t i = 0; i < f->series.count; i++)
        tsm_map_free(&f->series.items[i].times_seen);
    tsm_vec_free(&f->series);
    tsm_map_free(&f->series_of);
}
