/* overview_largest.c: the sections that list where most of the time went. */
#include "analyze/overview.h"

#include "base/number.h"

#include <inttypes.h>

/* The suggestions that follow take up to LINES_AFTER. */
enum { SCREEN_LINES = 24, LINES_AFTER = 5, MOST_ROWS = 12, FEWEST_ROWS = 3, FRAME_SETS_SHOWN = 3 };

typedef struct {
    const char *heading;
    unsigned kinds;
    enum { BY_SELF, BY_TOTAL } measure;
    bool only_alone; /* Shown only if no section before it applies. */
} section;

static const section sections[] = {
    {"Host, by self time", TSM_KINDS(TSM_KIND_HOST) | TSM_KINDS(TSM_KIND_API) | TSM_KINDS(TSM_KIND_MARKER), BY_SELF,
     false},
    {"Device work", TSM_DEVICE_WORK_KINDS, BY_SELF, false},
    {"States, by self time", TSM_KINDS(TSM_KIND_STATE), BY_SELF, false},
    {"Asynchronous spans", TSM_KINDS(TSM_KIND_ASYNC), BY_TOTAL, true},
};

typedef struct {
    tsm_str name;
    const tsm_tally *tally;
    int64_t time;
} entry;

typedef TSM_VEC(entry) entry_list;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    if (a->time != b->time)
        return TSM_COMPARE(b->time, a->time);
    int order = tsm_str_compare(a->name, b->name);
    return order ? order : TSM_COMPARE(b->tally->count, a->tally->count);
}

static entry_list gather(const tsm_stats_rows *rows, const section *about, tsm_table *table)
{
    entry_list list = {0};
    for (size_t row = 1; row < rows->tallies.count; row++) {
        const tsm_tally *tally = &rows->tallies.items[row];
        tsm_stats_key key = tsm_stats_key_of(rows, row);
        int64_t time = about->measure == BY_SELF ? (int64_t)tally->self : tsm_tally_total(tally);
        if (tally->count > 0 && (about->kinds & TSM_KINDS(key.kind)))
            table->failed |= !tsm_vec_push(&list, (entry){tsm_string_pool_get(&rows->texts, key.name), tally, time});
    }
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_entries);
    return list;
}

static void put_section(const char *heading, const entry_list *list, size_t shown, tsm_table *table)
{
    tsm_i128 whole = 0, rest = 0;
    uint64_t rest_count = 0;
    shown += list->count == shown + 1; /* One more name takes no more room than saying that there is one. */
    for (size_t i = 0; i < list->count; i++) {
        whole += list->items[i].time;
        rest += i >= shown ? list->items[i].time : 0;
        rest_count += i >= shown ? list->items[i].tally->count : 0;
    }
    for (size_t i = 0; i < shown && i < list->count; i++) {
        const entry *e = &list->items[i];
        tsm_overview_put_figure(table, heading, e->name, (int64_t)e->tally->count, e->time, (double)whole);
    }
    if (list->count > shown && rest <= INT64_MAX) {
        char name[TSM_NUMBER_ROOM + 16];
        memcpy(tsm_print_uint(name, list->count - shown), " more names", sizeof " more names");
        tsm_overview_put_figure(table, heading, tsm_str_of(name), (int64_t)rest_count, (int64_t)rest, (double)whole);
    }
}

static void put_frames(const tsm_stats_rows *rows, tsm_table *table)
{
    entry_list list = gather(rows, &(section){.kinds = TSM_KINDS(TSM_KIND_FRAME), .measure = BY_TOTAL}, table);
    for (size_t i = 0; i < list.count && i < FRAME_SETS_SHOWN; i++) {
        const tsm_tally *tally = list.items[i].tally;
        char median[TSM_NUMBER_ROOM], tail[TSM_NUMBER_ROOM], longest[TSM_NUMBER_ROOM];
        *tsm_print_duration(median, tsm_tally_percentile(tally, 50 * (int64_t)TSM_ONE_PERCENT)) = '\0';
        *tsm_print_duration(tail, tsm_tally_percentile(tally, 99 * (int64_t)TSM_ONE_PERCENT)) = '\0';
        *tsm_print_duration(longest, (int64_t)tally->max) = '\0';
        tsm_overview_say(table, "Frames", list.items[i].name.data, "%" PRIu64 " frame%s: median %s, p99 %s, longest %s",
                         tally->count, tally->count == 1 ? "" : "s", median, tail, longest);
    }
    tsm_vec_free(&list);
}

/* Each section has a heading, and a gap before the next. */
static ptrdiff_t count_lines(const tsm_table *table)
{
    ptrdiff_t lines = 0;
    for (size_t row = 0; !table->failed && row < tsm_table_row_count(table); row++) {
        bool goes_on = row > 0 && tsm_str_equal(tsm_cell_text(tsm_table_row(table, row - 1)),
                                                tsm_cell_text(tsm_table_row(table, row)));
        lines += goes_on ? 1 : row > 0 ? 3 : 2;
    }
    return lines;
}

void tsm_overview_add_largest(const tsm_stats_rows *rows, size_t top, tsm_table *table)
{
    put_frames(rows, table);
    entry_list lists[TSM_COUNT(sections)] = {0};
    ptrdiff_t applying = 0;
    for (size_t i = 0; i < TSM_COUNT(sections); i++) {
        if (!sections[i].only_alone || applying == 0)
            lists[i] = gather(rows, &sections[i], table);
        applying += lists[i].count > 0;
    }
    ptrdiff_t room = (SCREEN_LINES - LINES_AFTER - count_lines(table)) / TSM_MAX(applying, 1) - 3;
    size_t shown = top ? TSM_MIN(top, rows->tallies.count) : (size_t)TSM_MAX(TSM_MIN(room, MOST_ROWS), FEWEST_ROWS);
    for (size_t i = 0; i < TSM_COUNT(sections); i++) {
        put_section(sections[i].heading, &lists[i], shown, table);
        tsm_vec_free(&lists[i]);
    }
}
