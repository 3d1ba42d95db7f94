#include "regions/marker_rows.h"

#include <inttypes.h>
#include <stdio.h>

/* A narrow screen drops columns from the right, and the warm-up matters least. */
static const tsm_marker_stage shown_order[] = {TSM_START_MARKER, TSM_END_MARKER, TSM_WARMUP_MARKER};

static void add_stage_column(tsm_table *table, tsm_marker_stage stage, const char *suffix, tsm_column_type type,
                             unsigned show)
{
    char name[32];
    snprintf(name, sizeof name, "%s%s", tsm_marker_stage_names[stage], suffix);
    tsm_table_add_column(table, name, type, show);
}

/* Programs get each marker as three numbers, and people as one phrase: nine headings would fill a screen. */
void tsm_marker_add_columns(tsm_table *table, const tsm_marker_plan *plan)
{
    tsm_table_add_column(table, "region", TSM_COLUMN_INT, 0);
    for (tsm_marker_stage stage = 0; stage < TSM_MARKER_STAGES; stage++) {
        add_stage_column(table, stage, "_fid", TSM_COLUMN_INT, TSM_SHOW_NEVER);
        add_stage_column(table, stage, "_block", TSM_COLUMN_INT, TSM_SHOW_NEVER);
        add_stage_column(table, stage, "_count", TSM_COLUMN_INT, TSM_SHOW_NEVER);
    }
    tsm_table_add_column(table, "misfires", TSM_COLUMN_TEXT, plan->rule == TSM_RULE_EXACT ? TSM_SHOW_NEVER : 0);
    for (size_t i = 0; i < TSM_COUNT(shown_order); i++) {
        unsigned show = shown_order[i] != TSM_WARMUP_MARKER ? 0 : plan->warmup > 0 ? TSM_SHOW_IF_ROOM : TSM_SHOW_NEVER;
        add_stage_column(table, shown_order[i], "", TSM_COLUMN_TEXT, show);
        add_stage_column(table, shown_order[i], "_distance", TSM_COLUMN_INT, show ? show : TSM_SHOW_IF_ROOM);
    }
}

/* Such as "10 x #96 cffts1:for.inc". */
static void put_phrase(tsm_table *table, const tsm_blocks *blocks, const tsm_marker *marker, tsm_buf *phrase)
{
    if (marker->count == 0) {
        tsm_table_put_empty(table);
        tsm_table_put_empty(table);
        return;
    }
    const tsm_block *block = &blocks->list.items[marker->block];
    phrase->size = 0;
    tsm_buf_add_int(phrase, (int64_t)marker->count);
    tsm_buf_add(phrase, TSM_STR(" x #"));
    tsm_buf_add_int(phrase, (int64_t)block->id);
    tsm_buf_add_char(phrase, ' ');
    tsm_buf_add(phrase, tsm_string_pool_get(&blocks->names, block->function));
    if (block->name)
        tsm_buf_add_char(phrase, ':');
    tsm_buf_add(phrase, tsm_string_pool_get(&blocks->names, block->name));
    tsm_table_put_text(table, tsm_buf_str(phrase));
    tsm_table_put_int(table, (int64_t)marker->distance);
}

/* An early start is the first thing to go wrong, whatever the end then does. */
static const char *first_misfire(const tsm_marker_row *row)
{
    for (int stage = 0; stage < TSM_MARKER_STAGES; stage++) {
        if (row->at[stage].misfires)
            return tsm_marker_stage_names[stage];
    }
    return NULL;
}

void tsm_marker_add_rows(tsm_table *table, const tsm_blocks *blocks, const tsm_marker_list *list)
{
    tsm_buf phrase = {0};
    table->failed |= !tsm_vec_reserve(&table->cells, list->count * table->columns.count);
    for (const tsm_marker_row *row = list->items; row < list->items + list->count; row++) {
        tsm_table_put_int(table, (int64_t)row->region);
        for (int stage = 0; stage < TSM_MARKER_STAGES; stage++) {
            tsm_marker_ids ids = tsm_marker_ids_of(blocks, &row->at[stage]);
            tsm_table_put_int(table, (int64_t)ids.function_id);
            tsm_table_put_int(table, (int64_t)ids.block_id);
            tsm_table_put_int(table, (int64_t)ids.count);
        }
        tsm_table_put_borrowed(table, tsm_str_of(first_misfire(row)));
        for (size_t i = 0; i < TSM_COUNT(shown_order); i++)
            put_phrase(table, blocks, &row->at[shown_order[i]], &phrase);
    }
    table->failed |= phrase.failed;
    tsm_buf_free(&phrase);
}

/* How many rows from `first` on misfire and have consecutive regions. */
static size_t run_of_misfires(const tsm_marker_list *list, size_t first)
{
    size_t count = 0;
    while (first + count < list->count && first_misfire(&list->items[first + count]) &&
           list->items[first + count].region == list->items[first].region + count)
        count++;
    return count;
}

void tsm_describe_misfires(const tsm_marker_list *list, tsm_buf *out)
{
    enum { MOST_RUNS_NAMED = 24 };
    size_t total = 0, named = 0;
    for (size_t i = 0; i < list->count; i++)
        total += first_misfire(&list->items[i]) != NULL;
    if (total == 0)
        return;
    tsm_buf_printf(out, "a marker would fire early in %zu of %zu regions:", total, list->count);
    for (size_t at = 0, runs = 0, run; at < list->count && runs < MOST_RUNS_NAMED; at += TSM_MAX(run, 1)) {
        run = run_of_misfires(list, at);
        if (run > 0)
            tsm_buf_printf(out, "%s %" PRIu64, runs++ ? "," : "", list->items[at].region);
        if (run > 1)
            tsm_buf_printf(out, "-%" PRIu64, list->items[at + run - 1].region);
        named += run;
    }
    if (named < total)
        tsm_buf_printf(out, " and %zu more (see the column misfires)", total - named);
}
