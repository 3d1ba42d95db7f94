/* overview_ranks.c: the section that compares the ranks of a job. */
#include "analyze/overview.h"

#include "base/number.h"

#include <inttypes.h>

enum { STRAGGLERS_NAMED = 5 };

static const char heading[] = "Ranks";

static void add_who(tsm_buf *out, const tsm_rank_rows *ranks, const tsm_rank_row *row)
{
    if (row->rank >= 0)
        tsm_buf_printf(out, "rank %" PRId64, row->rank);
    else
        tsm_buf_add(out, tsm_string_pool_get(&ranks->files, row->file));
}

static void add_duration(tsm_buf *out, const char *before, tsm_i128 time)
{
    char text[TSM_NUMBER_ROOM];
    *tsm_print_duration(text, (int64_t)time) = '\0';
    tsm_buf_printf(out, "%s%s", before, text);
}

static void say_and_clear(tsm_table *table, const char *name, tsm_buf *text)
{
    tsm_overview_say(table, heading, name, "%s", tsm_buf_text(text));
    text->size = 0;
}

/* The rows are in order of compute time, so the stragglers are the last. */
static void name_stragglers(const tsm_rank_rows *ranks, tsm_buf *text)
{
    size_t count = 0;
    for (; count < ranks->rows.count && ranks->rows.items[ranks->rows.count - 1 - count].straggler; count++) {
        if (count < STRAGGLERS_NAMED) {
            tsm_buf_add_text(text, count > 0 ? ", " : "");
            add_who(text, ranks, &ranks->rows.items[ranks->rows.count - 1 - count]);
        }
    }
    if (count > STRAGGLERS_NAMED)
        tsm_buf_printf(text, " and %zu more", count - STRAGGLERS_NAMED);
    tsm_buf_add_text(text, count == 0 ? "none" : "");
}

void tsm_overview_add_ranks(const tsm_rank_rows *ranks, const tsm_collective_total *collectives, tsm_table *table)
{
    size_t count = ranks->rows.count;
    if (count < 2)
        return;
    const tsm_rank_row *rows = ranks->rows.items;
    tsm_buf text = {0};
    add_duration(&text, "least ", rows[0].compute);
    add_duration(&text, ", median ", ranks->median_compute);
    add_duration(&text, ", most ", rows[count - 1].compute);
    tsm_buf_add_text(&text, " on ");
    add_who(&text, ranks, &rows[count - 1]);
    say_and_clear(table, "compute", &text);
    name_stragglers(ranks, &text);
    say_and_clear(table, "stragglers", &text);
    if (collectives->count > 0) {
        add_duration(&text, "a rank spends ", collectives->transfer);
        add_duration(&text, " in transfer and ", collectives->wait);
        tsm_buf_add_text(&text, " waiting for the last");
        say_and_clear(table, "collectives", &text);
    }
    if (collectives->times_last > 0)
        tsm_overview_say(table, heading, "most often last", "rank %" PRId64 ", in %" PRIu64 " of %" PRIu64,
                         collectives->last_rank, collectives->times_last, collectives->count);
    table->failed |= text.failed;
    tsm_buf_free(&text);
}
