#include "model/order.h"

#include "base/suggest.h"

typedef struct {
    const tsm_order *order;
    const tsm_table *table;
} sorting;

/* Aligned text shows "total_ns" as "total", so either spelling picks it. */
static bool names_column(tsm_str word, const char *column)
{
    tsm_str name = tsm_str_of(column);
    if (word.size > name.size || memcmp(word.data, name.data, word.size) != 0)
        return false;
    tsm_str rest = tsm_str_skip(name, word.size);
    return rest.size == 0 || tsm_str_is(rest, "_ns") || tsm_str_is(rest, "_pct");
}

static tsm_status find_column(const tsm_table *table, tsm_str word, size_t *column, tsm_error *err)
{
    for (*column = 0; *column < table->columns.count; ++*column) {
        if (names_column(word, table->columns.items[*column].name))
            return TSM_OK;
    }
    const char **names = calloc(table->columns.count + 1, sizeof *names);
    if (!names)
        return tsm_fail_memory(err);
    for (size_t i = 0; i < table->columns.count; i++)
        names[i] = table->columns.items[i].name;
    tsm_status status = tsm_choose("column", word, names, table->columns.count, column, err);
    free(names);
    return status;
}

tsm_status tsm_order_choose(const tsm_table *table, const char *main_column, const char *sort, size_t top,
                            tsm_order *out, tsm_error *err)
{
    static const char *const directions[] = {"asc", "desc"};
    TSM_TRY(tsm_table_check(table, err));
    *out = (tsm_order){.total_column = SIZE_MAX, .name_column = SIZE_MAX, .top = top};
    tsm_table_find_column(table, main_column, &out->total_column);
    tsm_table_find_column(table, "name", &out->name_column);
    tsm_str rest = tsm_str_of(sort ? sort : main_column), word;
    tsm_str_split(&rest, ':', &word);
    TSM_TRY(find_column(table, word, &out->column, err));
    size_t direction = table->columns.items[out->column].type != TSM_COLUMN_TEXT;
    if (rest.data)
        TSM_TRY(tsm_choose("direction", rest, directions, TSM_COUNT(directions), &direction, err));
    out->descending = direction == 1;
    return TSM_OK;
}

/* Empty cells go last in either direction. Names compare by their bytes; other texts, such as tracks, naturally. */
static int compare_cells(const sorting *s, size_t column, bool descending, const tsm_cell *a, const tsm_cell *b)
{
    if (column == SIZE_MAX)
        return 0;
    a += column;
    b += column;
    if (a->empty || b->empty)
        return a->empty - b->empty;
    int order;
    tsm_column_type type = s->table->columns.items[column].type;
    if (type == TSM_COLUMN_TEXT && column == s->order->name_column)
        order = tsm_str_compare(tsm_cell_text(a), tsm_cell_text(b));
    else if (type == TSM_COLUMN_TEXT)
        order = tsm_str_compare_natural(tsm_cell_text(a), tsm_cell_text(b));
    else if (type == TSM_COLUMN_INT || type == TSM_COLUMN_NS)
        order = TSM_COMPARE(a->integer, b->integer);
    else
        order = TSM_COMPARE(a->real, b->real);
    return descending ? TSM_COMPARE(0, order) : order;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const sorting *s = context;
    size_t first = *(const size_t *)left, second = *(const size_t *)right, total = s->order->total_column;
    const tsm_cell *a = tsm_table_row(s->table, first), *b = tsm_table_row(s->table, second);
    int order = compare_cells(s, s->order->column, s->order->descending, a, b);
    if (order == 0 && total != SIZE_MAX)
        order = compare_cells(s, total, s->table->columns.items[total].type != TSM_COLUMN_TEXT, a, b);
    if (order == 0)
        order = compare_cells(s, s->order->name_column, false, a, b);
    for (size_t column = 0; order == 0 && column < s->table->columns.count; column++)
        order = compare_cells(s, column, false, a, b);
    return order ? order : TSM_COMPARE(first, second);
}

tsm_status tsm_order_rank(const tsm_order *order, const tsm_table *table, size_t **out, tsm_error *err)
{
    TSM_TRY(tsm_table_check(table, err));
    size_t count = tsm_table_row_count(table);
    size_t *rows = calloc(count + 1, sizeof *rows);
    if (!rows)
        return tsm_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        rows[i] = i;
    qsort_r(rows, count, sizeof *rows, compare_rows, &(sorting){order, table});
    *out = rows;
    return TSM_OK;
}

tsm_status tsm_order_apply(const tsm_order *order, tsm_table *table, tsm_error *err)
{
    size_t *rows;
    TSM_TRY(tsm_order_rank(order, table, &rows, err));
    size_t count = tsm_table_row_count(table), kept = order->top ? TSM_MIN(order->top, count) : count;
    tsm_table unsorted = *table;
    memset(&table->cells, 0, sizeof table->cells);
    table->texts = (tsm_arena){0};
    table->failed = !tsm_vec_reserve(&table->cells, kept * table->columns.count);
    for (size_t i = 0; i < kept; i++)
        tsm_table_copy_row(table, &unsorted, rows[i]);
    table->rows_left_out += count - kept;
    tsm_vec_free(&unsorted.cells);
    tsm_arena_free(&unsorted.texts);
    free(rows);
    return tsm_table_check(table, err);
}
