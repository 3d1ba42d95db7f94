#include "read/sqlite/lookup.h"

#include "read/sqlite/scan.h"

static int compare_pairs(const void *left, const void *right)
{
    const tsm_db_pair *a = left, *b = right;
    return a->key != b->key ? TSM_COMPARE(a->key, b->key) : TSM_COMPARE(a->value, b->value);
}

void tsm_db_index_load(tsm_db *db, const char *table, tsm_str columns, tsm_db_index *index)
{
    tsm_db_rows rows;
    bool sorted = true;
    tsm_db_select(db, table, columns, &rows);
    tsm_db_scan *scan = tsm_db_scan_start(&rows);
    while (!db->trace->failed && tsm_db_scan_next(scan)) {
        tsm_db_pair pair = {rows.cells[0].number, rows.column_count > 1 ? rows.cells[1].number : rows.row};
        if (pair.key == TSM_DB_NONE || pair.value == TSM_DB_NONE)
            continue;
        sorted &= index->pairs.count == 0 || compare_pairs(tsm_vec_last(&index->pairs), &pair) <= 0;
        db->trace->failed |= !tsm_vec_push(&index->pairs, pair);
    }
    tsm_db_scan_stop(scan);
    tsm_db_end(&rows);
    if (!sorted)
        qsort(index->pairs.items, index->pairs.count, sizeof(tsm_db_pair), compare_pairs);
}

int64_t tsm_db_index_get(tsm_db_index *index, int64_t key)
{
    const tsm_db_pair *pairs = index->pairs.items;
    size_t low = 0, high = index->pairs.count, next = index->last_found + 1;
    if (next < high && pairs[next].key == key && pairs[next - 1].key != key)
        low = high = next;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pairs[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == index->pairs.count || pairs[low].key != key)
        return TSM_DB_NONE;
    index->last_found = low;
    return pairs[low].value;
}

void tsm_db_index_free(tsm_db_index *index)
{
    tsm_vec_free(&index->pairs);
}

void tsm_db_lookup_open(tsm_db *db, const char *table, const char *key, const char *columns, tsm_db_lookup *lookup)
{
    *lookup = (tsm_db_lookup){.key = tsm_str_of(key)};
    lookup->by_rowid = tsm_db_is_key(db, table, lookup->key);
    tsm_db_select(db, table, tsm_str_of(columns), &lookup->rows);
}

const tsm_db_cell *tsm_db_find(tsm_db_lookup *lookup, int64_t key)
{
    if (!lookup->by_rowid) {
        if (!lookup->loaded)
            tsm_db_index_load(lookup->rows.db, lookup->rows.table, lookup->key, &lookup->index);
        lookup->loaded = true;
        key = tsm_db_index_get(&lookup->index, key);
    }
    return key != TSM_DB_NONE && tsm_db_seek(&lookup->rows, key) ? lookup->rows.cells : NULL;
}

tsm_str tsm_db_find_text(tsm_db_lookup *lookup, int64_t key)
{
    const tsm_db_cell *cells = tsm_db_find(lookup, key);
    return cells ? cells[0].text : (tsm_str){NULL, 0};
}

void tsm_db_lookup_close(tsm_db_lookup *lookup)
{
    tsm_db_end(&lookup->rows);
    tsm_db_index_free(&lookup->index);
}
