/* guids.h: tables in which several processes' rows lie together, told apart by a column "guid". It notes where each
 * one's rows lie, so that reading them in turn does not go through every table each time. */
#ifndef TSM_READ_SQLITE_GUIDS_H
#define TSM_READ_SQLITE_GUIDS_H

#include "base/map.h"
#include "read/sqlite/database.h"

typedef struct {
    tsm_db_range rowids;
    uint64_t rows_before_last; /* In its table. */
} tsm_guid_extent;

/* For one suffix. Zeroed apart from `db`. Failures are left in the database or its trace. */
typedef struct {
    tsm_db *db;
    tsm_string_pool names, tables;
    TSM_VEC(tsm_guid_extent) extents;
    tsm_map extent_of; /* By table and name. */
    uint32_t chosen;
} tsm_guids;

/* Adds the table's guids to `names`, and gives the number of its rows that have none. */
uint64_t tsm_guids_note(tsm_guids *guids, const char *table);
/* From now on, the database gives only the rows of this id of `names`; with 0, all of them. */
void tsm_guids_choose(tsm_guids *guids, uint32_t name);
void tsm_guids_free(tsm_guids *guids);

#endif
