#include "model/order.h"

#include "base/sort.h"
#include "base/suggest.h"

/* A key holds this many bytes of a name, and then how many there are from there on, up to one more. */
enum { KEY_BYTES = 7, MOST_KEYED_BYTES = 32 * KEY_BYTES, FEWEST_KEYED_ROWS = 8 };

typedef struct {
    size_t column;
    bool descending;
} criterion;

typedef struct {
    const tsm_table *table;
    size_t name_column;
    criterion leading[3]; /* After these come all the columns, from the left. */
    size_t leading_count;
} sorting;

/* Sorting by numbers that lie side by side is many times quicker than comparing rows all over a large table. */
typedef struct {
    uint64_t key;
    size_t row;
} keyed_row;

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

static void lead_with(sorting *s, size_t column, bool descending)
{
    if (column != SIZE_MAX && (s->leading_count == 0 || column != s->leading[0].column))
        s->leading[s->leading_count++] = (criterion){column, descending};
}

static sorting plan_sorting(const tsm_order *order, const tsm_table *table)
{
    sorting s = {.table = table, .name_column = order->name_column};
    size_t total = order->total_column;
    lead_with(&s, order->column, order->descending);
    lead_with(&s, total, total != SIZE_MAX && table->columns.items[total].type != TSM_COLUMN_TEXT);
    lead_with(&s, order->name_column, false);
    return s;
}

static size_t criterion_count(const sorting *s)
{
    return s->leading_count + s->table->columns.count;
}

static criterion criterion_at(const sorting *s, size_t level)
{
    return level < s->leading_count ? s->leading[level] : (criterion){level - s->leading_count, false};
}

/* Empty cells go last in either direction. Names compare by their bytes; other texts, such as tracks, naturally. */
static int compare_cells(const sorting *s, criterion by, const tsm_cell *a, const tsm_cell *b)
{
    if (a->empty || b->empty)
        return a->empty - b->empty;
    int order;
    tsm_column_type type = s->table->columns.items[by.column].type;
    if (type == TSM_COLUMN_TEXT && by.column == s->name_column)
        order = tsm_str_compare(tsm_cell_text(a), tsm_cell_text(b));
    else if (type == TSM_COLUMN_TEXT)
        order = tsm_str_compare_natural(tsm_cell_text(a), tsm_cell_text(b));
    else if (type == TSM_COLUMN_INT || type == TSM_COLUMN_NS)
        order = TSM_COMPARE(a->integer, b->integer);
    else
        order = TSM_COMPARE(a->real, b->real);
    return by.descending ? TSM_COMPARE(0, order) : order;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const sorting *s = context;
    size_t first = ((const keyed_row *)left)->row, second = ((const keyed_row *)right)->row;
    const tsm_cell *a = tsm_table_row(s->table, first), *b = tsm_table_row(s->table, second);
    int order = 0;
    for (size_t level = 0; order == 0 && level < criterion_count(s); level++) {
        criterion by = criterion_at(s, level);
        order = compare_cells(s, by, a + by.column, b + by.column);
    }
    return order ? order : TSM_COMPARE(first, second);
}

static uint64_t key_of_cell(const tsm_cell *cell, tsm_column_type type, size_t offset)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t key = 0;
    if (type == TSM_COLUMN_INT || type == TSM_COLUMN_NS)
        return (uint64_t)cell->integer ^ sign;
    if (type != TSM_COLUMN_TEXT) {
        memcpy(&key, &(double){cell->real == 0 ? 0 : cell->real}, sizeof key);
        return key & sign ? ~key : key | sign;
    }
    for (size_t at = offset; at < offset + KEY_BYTES; at++)
        key = key << 8 | (at < cell->size ? (uint8_t)cell->text[at] : 0);
    return key << 8 | TSM_MIN(cell->size - offset, KEY_BYTES + 1);
}

/* False if numbers cannot stand for the cells. */
static bool make_keys(const sorting *s, criterion by, size_t offset, keyed_row *rows, size_t count)
{
    tsm_column_type type = s->table->columns.items[by.column].type;
    if (type == TSM_COLUMN_TEXT && (by.column != s->name_column || offset >= MOST_KEYED_BYTES))
        return false;
    for (size_t i = 0; i < count; i++) {
        const tsm_cell *cell = tsm_table_row(s->table, rows[i].row) + by.column;
        if (cell->empty)
            return false;
        rows[i].key = key_of_cell(cell, type, offset) ^ (by.descending ? UINT64_MAX : 0);
    }
    return true;
}

static inline bool has_lower_key(const keyed_row *a, const keyed_row *b)
{
    return a->key < b->key;
}

TSM_DEFINE_SORT(sort_keys, keyed_row, has_lower_key)

/* The rows tie on the criteria before `level`, and on its first `offset` bytes. Only the first `wanted` need end up
 * in order. False when out of memory. */
static bool sort_rows(const sorting *s, keyed_row *rows, size_t count, size_t wanted, size_t level, size_t offset)
{
    if (count < FEWEST_KEYED_ROWS || level == s->leading_count ||
        !make_keys(s, s->leading[level], offset, rows, count)) {
        qsort_r(rows, count, sizeof *rows, compare_rows, (void *)s);
        return true;
    }
    criterion by = s->leading[level];
    bool done = sort_keys(rows, count), is_text = s->table->columns.items[by.column].type == TSM_COLUMN_TEXT;
    for (size_t from = 0, to = 0; done && from < TSM_MIN(count, wanted); from = to) {
        uint64_t key = rows[from].key;
        while (to < count && rows[to].key == key)
            to++;
        bool goes_on = is_text && (uint8_t)(by.descending ? ~key : key) > KEY_BYTES;
        done = to - from == 1 ||
               sort_rows(s, rows + from, to - from, wanted - from, level + !goes_on, goes_on ? offset + KEY_BYTES : 0);
    }
    return done;
}

/* The numbers of all the rows, of which the first `wanted` are in order. */
static tsm_status rank_rows(const tsm_order *order, const tsm_table *table, size_t wanted, size_t **out, tsm_error *err)
{
    TSM_TRY(tsm_table_check(table, err));
    size_t count = tsm_table_row_count(table);
    sorting s = plan_sorting(order, table);
    keyed_row *keyed = calloc(count + 1, sizeof *keyed);
    for (size_t i = 0; keyed && i < count; i++)
        keyed[i].row = i;
    size_t *rows = keyed && sort_rows(&s, keyed, count, wanted, 0, 0) ? calloc(count + 1, sizeof *rows) : NULL;
    for (size_t i = 0; rows && i < count; i++)
        rows[i] = keyed[i].row;
    free(keyed);
    *out = rows;
    return rows ? TSM_OK : tsm_fail_memory(err);
}

tsm_status tsm_order_rank(const tsm_order *order, const tsm_table *table, size_t **out, tsm_error *err)
{
    return rank_rows(order, table, SIZE_MAX, out, err);
}

/* In place, a cycle of the permutation at a time. */
static void rearrange(tsm_table *table, size_t *rows)
{
    size_t width = table->columns.count, size = width * sizeof(tsm_cell);
    tsm_cell *cells = table->cells.items, *spare = malloc(size);
    table->failed = !spare;
    for (size_t first = 0, count = tsm_table_row_count(table); spare && first < count; first++) {
        if (rows[first] == first)
            continue;
        memcpy(spare, cells + first * width, size);
        for (size_t at = first, from; rows[at] != at; at = from) {
            from = rows[at];
            memcpy(cells + at * width, from == first ? spare : cells + from * width, size);
            rows[at] = at;
        }
    }
    free(spare);
}

static void keep_only(tsm_table *table, const size_t *rows, size_t kept)
{
    tsm_table unsorted = *table;
    memset(&table->cells, 0, sizeof table->cells);
    table->texts = (tsm_arena){0};
    table->failed = !tsm_vec_reserve(&table->cells, kept * table->columns.count);
    for (size_t i = 0; i < kept; i++)
        tsm_table_copy_row(table, &unsorted, rows[i]);
    table->rows_left_out += tsm_table_row_count(&unsorted) - kept;
    tsm_vec_free(&unsorted.cells);
    tsm_arena_free(&unsorted.texts);
}

tsm_status tsm_order_apply(const tsm_order *order, tsm_table *table, tsm_error *err)
{
    size_t *rows, count = tsm_table_row_count(table), kept = order->top ? TSM_MIN(order->top, count) : count;
    TSM_TRY(rank_rows(order, table, kept, &rows, err));
    if (kept < count)
        keep_only(table, rows, kept);
    else
        rearrange(table, rows);
    free(rows);
    return tsm_table_check(table, err);
}
