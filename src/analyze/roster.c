#include "analyze/roster.h"

#include <inttypes.h>

enum { MOST_NAMED = 8 };

typedef struct {
    tsm_buf text;
    uint64_t ranks;
    size_t entries;
} rank_list;

bool tsm_roster_add(tsm_roster *roster, int64_t rank, int64_t world_size)
{
    roster->world_size = TSM_MAX(roster->world_size, world_size);
    return rank < 0 || tsm_vec_push(&roster->ranks, rank);
}

static int compare_ranks(const void *a, const void *b)
{
    return TSM_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void sort_ranks(tsm_roster *roster)
{
    if (roster->ranks.count > 1)
        qsort(roster->ranks.items, roster->ranks.count, sizeof *roster->ranks.items, compare_ranks);
}

static void list_ranks(rank_list *list, int64_t first, int64_t last)
{
    list->ranks += (uint64_t)(last - first) + 1;
    if (list->entries++ >= MOST_NAMED) {
        tsm_buf_add_text(&list->text, list->entries == MOST_NAMED + 1 ? ", ..." : "");
        return;
    }
    tsm_buf_printf(&list->text, "%s%" PRId64, list->entries > 1 ? ", " : "", first);
    if (last > first)
        tsm_buf_printf(&list->text, " to %" PRId64, last);
}

static void describe(rank_list *list, const char *what, tsm_buf *out)
{
    if (list->ranks > 0)
        tsm_buf_printf(out, "%" PRIu64 " %s %s: %s", list->ranks, list->ranks == 1 ? "rank is" : "ranks are", what,
                       tsm_buf_text(&list->text));
    out->failed |= list->text.failed;
    tsm_buf_free(&list->text);
}

void tsm_roster_describe_repeats(tsm_roster *roster, tsm_buf *out)
{
    sort_ranks(roster);
    rank_list list = {0};
    const int64_t *ranks = roster->ranks.items;
    for (size_t i = 1; i < roster->ranks.count; i++) {
        if (ranks[i] == ranks[i - 1] && (i == 1 || ranks[i] != ranks[i - 2]))
            list_ranks(&list, ranks[i], ranks[i]);
    }
    describe(&list, "in more than one file", out);
}

void tsm_roster_describe_missing(tsm_roster *roster, tsm_buf *out)
{
    if (roster->ranks.count == 0)
        return;
    sort_ranks(roster);
    rank_list list = {0};
    int64_t before = -1;
    for (size_t i = 0; i <= roster->ranks.count; i++) {
        int64_t next = i < roster->ranks.count ? roster->ranks.items[i] : roster->world_size;
        if (next - 1 > before)
            list_ranks(&list, before + 1, next - 1);
        before = next;
    }
    describe(&list, "missing", out);
}
