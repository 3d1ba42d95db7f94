#include "sql/index.h"

#include "base/number.h"
#include "base/sort.h"

#include <xxhash.h>

enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS, MOST_WORDS = 64 };

uint32_t tsm_number_key(double value)
{
    value += 0.0; /* Makes -0 into 0. */
    return (uint32_t)XXH3_64bits(&value, sizeof value) | 1;
}

uint32_t tsm_text_key(tsm_str text)
{
    tsm_str digits = tsm_str_trim(text);
    double number;
    if (tsm_str_starts(digits, "+"))
        digits = tsm_str_skip(digits, 1);
    if (digits.size > 0 && digits.data[digits.size - 1] <= '9' && tsm_parse_real(digits, &number))
        return tsm_number_key(number);
    return (uint32_t)XXH3_64bits(text.data, text.size) | 1;
}

static uint64_t match_key(tsm_index *index, tsm_sql_value value)
{
    if (value.tag == TSM_SQL_INTEGER || value.tag == TSM_SQL_REAL)
        return tsm_number_key(value.tag == TSM_SQL_REAL ? value.real : (double)value.integer);
    if (value.tag == TSM_SQL_WORD)
        return tsm_text_key(tsm_sql_text(index->dataset, value));
    uint32_t *hash = &index->hashes.items[value.id];
    if (*hash == 0)
        *hash = tsm_text_key(tsm_sql_text(index->dataset, value));
    return *hash;
}

/* For a column of text that is not matched, this is only the text's id, plus 1. */
static uint64_t key_of(tsm_index *index, size_t level, tsm_sql_rows rows, size_t row)
{
    const tsm_sql_column *column = &index->table->columns[index->shape.columns[level]];
    tsm_sql_value value = tsm_sql_cell(index->dataset, column, rows, row);
    if (value.tag == TSM_SQL_NULL)
        return 0;
    if (tsm_sql_is_integer(column->type))
        return tsm_integer_key(value.integer);
    return level < index->shape.matched ? match_key(index, value) : (uint64_t)value.id + 1;
}

typedef struct {
    tsm_str text;
    uint32_t key;
} distinct_text;

static inline bool text_before(const distinct_text *a, const distinct_text *b)
{
    return tsm_str_compare(a->text, b->text) < 0;
}

TSM_DEFINE_SORT(sort_texts, distinct_text, text_before)

/* Replaces the ids of texts with their places in the order of bytes. */
static bool rank_texts(const tsm_index *index, const tsm_sql_column *column, tsm_sql_rows rows, uint64_t *keys)
{
    uint32_t *ranks = calloc(tsm_string_pool_count(&index->dataset->strings) + MOST_WORDS, sizeof *ranks);
    TSM_VEC(distinct_text) texts = {0};
    bool ok = ranks != NULL;
    for (size_t row = 0; ok && row < rows.count; row++) {
        if (keys[row] == 0 || ranks[keys[row]] != 0)
            continue;
        ranks[keys[row]] = 1;
        tsm_str text = tsm_sql_text(index->dataset, tsm_sql_cell(index->dataset, column, rows, row));
        ok = tsm_vec_push(&texts, (distinct_text){text, (uint32_t)keys[row]});
    }
    ok = ok && sort_texts(texts.items, texts.count);
    for (size_t i = 0; ok && i < texts.count; i++)
        ranks[texts.items[i].key] = (uint32_t)i + 1;
    for (size_t row = 0; ok && row < rows.count; row++)
        keys[row] = ranks[keys[row]];
    tsm_vec_free(&texts);
    free(ranks);
    return ok;
}

/* Closes the gap between NULL and the least value, and gives the greatest key. */
static uint64_t narrow(uint64_t *keys, size_t count)
{
    uint64_t below = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++)
        below = TSM_MIN(below, keys[i] - 1);
    for (size_t i = 0; i < count; i++) {
        keys[i] -= keys[i] ? below : 0;
        most = TSM_MAX(most, keys[i]);
    }
    return most;
}

static bool is_sorted(const uint32_t *rows, const uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (keys[rows[i]] < keys[rows[i - 1]])
            return false;
    }
    return true;
}

/* A stable radix sort, which may swap the two arrays. */
static void sort_rows(uint32_t **rows, uint32_t **spare, uint64_t *keys, size_t count)
{
    if (is_sorted(*rows, keys, count))
        return;
    uint64_t most = narrow(keys, count);
    for (unsigned shift = 0; shift < 64 && most >> shift != 0; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0}, *from = *rows, *to = *spare;
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(keys[from[i]] >> shift) % DIGITS]++] = from[i];
        *rows = to;
        *spare = from;
    }
}

bool tsm_index_build(tsm_index *index)
{
    tsm_sql_rows rows = index->table->rows(index->dataset);
    uint64_t *keys = calloc(rows.count + 1, sizeof *keys);
    uint32_t *spare = calloc(rows.count + 1, sizeof *spare);
    index->rows = calloc(rows.count + 1, sizeof *index->rows);
    bool ok =
        keys && spare && index->rows && tsm_vec_extend(&index->hashes, tsm_string_pool_count(&index->dataset->strings));
    for (size_t row = 0; ok && row < rows.count; row++)
        index->rows[row] = (uint32_t)row;
    for (size_t level = index->shape.count; ok && level-- > 0;) {
        const tsm_sql_column *column = &index->table->columns[index->shape.columns[level]];
        for (size_t row = 0; row < rows.count; row++)
            keys[row] = key_of(index, level, rows, row);
        if (column->type == TSM_SQL_TEXT && level >= index->shape.matched)
            ok = rank_texts(index, column, rows, keys);
        sort_rows(&index->rows, &spare, keys, rows.count);
    }
    free(keys);
    free(spare);
    return ok;
}

size_t tsm_index_rank(tsm_index *index, const uint64_t *keys, size_t count, bool inclusive)
{
    tsm_sql_rows rows = index->table->rows(index->dataset);
    size_t low = 0, high = rows.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = 0;
        for (size_t level = 0; order == 0 && level < count; level++) {
            uint64_t key = key_of(index, level, rows, index->rows[middle]);
            order = TSM_COMPARE(key, keys[level]);
        }
        if (order < 0 || (order == 0 && inclusive))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tsm_index_free(tsm_index *index)
{
    free(index->rows);
    tsm_vec_free(&index->hashes);
}
