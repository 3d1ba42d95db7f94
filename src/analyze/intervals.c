#include "analyze/intervals.h"

bool tsm_intervals_add(tsm_intervals *set, int64_t start, int64_t end)
{
    if (end <= start)
        return true;
    if (set->count > 0 && start <= tsm_vec_last(set)->end && end >= tsm_vec_last(set)->start) {
        tsm_interval *last = tsm_vec_last(set);
        *last = (tsm_interval){.start = TSM_MIN(start, last->start), .end = TSM_MAX(end, last->end)};
        return true;
    }
    return tsm_vec_push(set, (tsm_interval){.start = start, .end = end});
}

static int compare_starts(const void *a, const void *b)
{
    return TSM_COMPARE(((const tsm_interval *)a)->start, ((const tsm_interval *)b)->start);
}

void tsm_intervals_unite(tsm_intervals *set)
{
    for (size_t i = 1; i < set->count; i++) {
        if (set->items[i].start < set->items[i - 1].start) {
            qsort(set->items, set->count, sizeof *set->items, compare_starts);
            break;
        }
    }
    size_t count = set->count;
    set->count = 0;
    for (size_t i = 0; i < count; i++) {
        tsm_interval next = set->items[i];
        if (set->count > 0 && next.start <= tsm_vec_last(set)->end) {
            tsm_vec_last(set)->end = TSM_MAX(tsm_vec_last(set)->end, next.end);
        } else {
            next.before = tsm_intervals_length(set);
            set->items[set->count++] = next;
        }
    }
}

int64_t tsm_intervals_length(const tsm_intervals *set)
{
    return set->count > 0 ? tsm_vec_last(set)->before + (tsm_vec_last(set)->end - tsm_vec_last(set)->start) : 0;
}

/* The last interval that starts at or before `time`, or NULL. */
static const tsm_interval *last_started(const tsm_intervals *set, int64_t time)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->items[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &set->items[low - 1] : NULL;
}

bool tsm_intervals_hold(const tsm_intervals *set, int64_t time)
{
    const tsm_interval *found = last_started(set, time);
    return found && time < found->end;
}

static int64_t length_until(const tsm_intervals *set, int64_t time)
{
    const tsm_interval *found = last_started(set, time);
    return found ? found->before + (TSM_MIN(time, found->end) - found->start) : 0;
}

int64_t tsm_intervals_overlap(const tsm_intervals *set, int64_t start, int64_t end)
{
    return end > start ? length_until(set, end) - length_until(set, start) : 0;
}
