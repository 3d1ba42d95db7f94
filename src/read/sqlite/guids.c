#include "read/sqlite/guids.h"

/* Where guids take turns, each passes over the others' rows. That may happen so often for a row, or else in all. */
enum { MOST_GUIDS = 16384, MOST_VISITS_PER_ROW = 16, FREE_VISITS = 1 << 25 };

/* Gives the rows by which the guid's extent grew. */
static uint64_t extend(tsm_guids *g, uint32_t table, uint32_t name, int64_t row, uint64_t rows_before)
{
    uint64_t place = tsm_map_get(&g->extent_of, table, name);
    if (place == TSM_ABSENT) {
        g->db->trace->failed |= !tsm_vec_push(&g->extents, (tsm_guid_extent){{row, row}, rows_before}) ||
                                !tsm_map_put(&g->extent_of, table, name, g->extents.count - 1);
        return 1;
    }
    tsm_guid_extent *extent = &g->extents.items[place];
    uint64_t growth = rows_before - extent->rows_before_last;
    *extent = (tsm_guid_extent){{extent->rowids.first, row}, rows_before};
    return growth;
}

uint64_t tsm_guids_note(tsm_guids *g, const char *table)
{
    tsm_db *db = g->db;
    tsm_db_guid chosen = db->guid;
    uint32_t table_id = tsm_string_pool_intern(&g->tables, tsm_str_of(table));
    uint64_t count = 0, without = 0, visits = 0;
    tsm_db_rows rows;
    db->guid = (tsm_db_guid){0};
    tsm_db_select(db, table, TSM_STR("$guid"), &rows);
    db->guid = chosen;
    for (; g->names.texts.count <= MOST_GUIDS && tsm_db_next(&rows); count++) {
        uint32_t name = tsm_string_pool_intern(&g->names, rows.cells[0].text);
        without += name == 0;
        visits += extend(g, table_id, name, rows.row, count);
    }
    tsm_db_end(&rows);
    db->trace->failed |= g->names.failed || g->tables.failed;
    if (db->status == TSM_OK && g->names.texts.count > MOST_GUIDS)
        db->status = tsm_fail(&db->error, TSM_LIMIT, "the table %s passes the limit of %d guids", table, MOST_GUIDS);
    if (db->status == TSM_OK && visits > MOST_VISITS_PER_ROW * count + FREE_VISITS)
        db->status = tsm_fail(&db->error, TSM_LIMIT,
                              "the table %s mixes the rows of too many guids; copy it in the order of guid", table);
    return without;
}

static tsm_db_range find_rows(void *guids, const char *table)
{
    tsm_guids *g = guids;
    if (tsm_string_pool_find(&g->tables, tsm_str_of(table)) == TSM_NO_STRING)
        (void)tsm_guids_note(g, table);
    uint64_t place = tsm_map_get(&g->extent_of, tsm_string_pool_find(&g->tables, tsm_str_of(table)), g->chosen);
    return place == TSM_ABSENT ? (tsm_db_range){1, 0} : g->extents.items[place].rowids;
}

void tsm_guids_choose(tsm_guids *g, uint32_t name)
{
    g->chosen = name;
    g->db->guid = name ? (tsm_db_guid){tsm_string_pool_get(&g->names, name), find_rows, g} : (tsm_db_guid){0};
}

void tsm_guids_free(tsm_guids *g)
{
    tsm_guids_choose(g, 0);
    tsm_string_pool_free(&g->names);
    tsm_string_pool_free(&g->tables);
    tsm_vec_free(&g->extents);
    tsm_map_free(&g->extent_of);
}
