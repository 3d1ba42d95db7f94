/* scan.c: a chunk is a range of rowids, read through a connection of its own. Its rows are taken by an SQL function
 * in the WHERE clause, which costs much less than having each returned and asking for its columns. */
#include "read/sqlite/scan.h"

#include "base/pipeline.h"

enum { ROWIDS_PER_CHUNK = 4096, SMALLEST_SHARED_FILE = 1024 * 1024 };
/* Each connection loads the whole schema, which takes long for a large one. */
enum { MOST_SHARED_TABLES = 4000 };

typedef struct {
    const tsm_db_rows *rows;
    tsm_db_lane *lane;
    sqlite3_stmt *statement;
    int64_t first, last;
    bool probing; /* Only `following` is wanted. */

    /* For each row: its rowid, its odd cells, and a word for each column that is present. A text's word is its size. */
    TSM_VEC(int64_t) words;
    tsm_buf texts;
    int64_t least_next; /* Rowids must rise. */
    bool has_following;
    int64_t following; /* The rowid after the chunk. */
    int code;
} chunk;

struct tsm_db_scan {
    tsm_db_rows *rows;
    tsm_pipeline *pipeline;
    chunk chunks[TSM_DB_MOST_LANES];
    int64_t unfilled;
    bool all_filled;
    const chunk *current;
    size_t word, text; /* The place in it. */
    bool ended, took_lanes;
};

enum { ARG_ROWID, ARG_CHOSEN, ARG_CELLS };

static void keep_row(chunk *c, int64_t row, sqlite3_value **values)
{
    int64_t *start = c->words.items + c->words.count, *word = start + 2;
    uint32_t odd = 0;
    for (uint32_t left = c->rows->present; left != 0; left &= left - 1) {
        uint32_t bit = left & -left;
        tsm_db_cell cell;
        if (!tsm_db_decode(*values++, c->rows->texts & bit, &cell)) {
            odd |= bit;
            c->texts.failed |= !cell.text.data;
        }
        if (c->rows->texts & bit) {
            tsm_buf_add(&c->texts, cell.text.data ? cell.text : TSM_STR(""));
            cell.number = (int64_t)cell.text.size;
        }
        *word++ = cell.number;
    }
    start[0] = row;
    start[1] = odd;
    c->words.count += (size_t)(word - start);
}

/* Its result, NULL unless it is set, says whether to stop. */
static void take(sqlite3_context *context, int count, sqlite3_value **values)
{
    chunk *c = ((tsm_db_lane *)sqlite3_user_data(context))->chunk;
    int64_t row = sqlite3_value_int64(values[ARG_ROWID]);
    if (TSM_UNLIKELY(row < c->least_next)) {
        c->code = SQLITE_CORRUPT;
    } else if (TSM_UNLIKELY(c->probing || row > c->last)) {
        c->has_following = true;
        c->following = row;
    } else if (TSM_UNLIKELY(!tsm_vec_reserve(&c->words, c->words.count + (size_t)count))) {
        c->code = SQLITE_NOMEM;
    } else {
        if (sqlite3_value_int(values[ARG_CHOSEN]))
            keep_row(c, row, values + ARG_CELLS);
        if (TSM_LIKELY(row < INT64_MAX)) {
            c->least_next = row + 1;
            return;
        }
    }
    sqlite3_result_int(context, 1);
}

static void run(chunk *c, int64_t from, bool probing)
{
    c->lane->chunk = c;
    c->probing = probing;
    c->least_next = from;
    c->has_following = false;
    c->words.count = c->texts.size = 0;
    c->code = sqlite3_bind_int64(c->statement, 1, from);
    int code = sqlite3_step(c->statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        c->code = code;
    if (c->texts.failed) {
        c->code = SQLITE_NOMEM;
        c->words.count = 0;
    }
    sqlite3_reset(c->statement);
}

/* Rowids can have wide gaps, so each chunk starts at one that exists. */
static bool fill(void *context, size_t slot, uint64_t number)
{
    (void)number;
    tsm_db_scan *scan = context;
    chunk *c = &scan->chunks[slot];
    if (scan->all_filled)
        return false;
    run(c, scan->unfilled, true);
    c->first = c->following;
    c->last = c->first > INT64_MAX - ROWIDS_PER_CHUNK ? INT64_MAX : c->first + ROWIDS_PER_CHUNK - 1;
    scan->all_filled = !c->has_following || c->last == INT64_MAX;
    scan->unfilled = scan->all_filled ? 0 : c->last + 1;
    return c->has_following || c->code != SQLITE_OK;
}

static void work(void *context, size_t slot, uint64_t number)
{
    (void)number;
    chunk *c = &((tsm_db_scan *)context)->chunks[slot];
    if (c->code == SQLITE_OK)
        run(c, c->first, false);
}

static int prepare_chunk(chunk *c, const tsm_db_rows *rows, size_t lane)
{
    c->rows = rows;
    c->lane = &rows->db->lanes[lane];
    int code = c->lane->connection ? SQLITE_OK : tsm_db_connect(rows->db, &c->lane->connection);
    if (code == SQLITE_OK && !c->lane->has_function)
        code = sqlite3_create_function(c->lane->connection, "take", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, c->lane, take,
                                       NULL, NULL);
    c->lane->has_function = code == SQLITE_OK;
    if (code == SQLITE_OK)
        code = sqlite3_prepare_v2(c->lane->connection, rows->scan_sql, -1, &c->statement, NULL);
    return code == SQLITE_OK ? tsm_db_bind_guid(rows, c->statement) : code;
}

tsm_db_scan *tsm_db_scan_start(tsm_db_rows *rows)
{
    tsm_db *db = rows->db;
    if (!rows->statement || db->status != TSM_OK)
        return NULL;
    tsm_db_scan *scan = calloc(1, sizeof *scan);
    bool worth_sharing =
        tsm_db_file_size(db->file) >= SMALLEST_SHARED_FILE && db->tables.texts.count <= MOST_SHARED_TABLES;
    unsigned threads = worth_sharing && sqlite3_threadsafe() && !db->lanes_taken ? db->threads : 1;
    /* Lane 0 is the caller's, who looks names up while other threads work. */
    size_t slots = TSM_MIN(threads > 1 ? threads + 2 : 2, TSM_DB_MOST_LANES - 1);
    int code = scan ? SQLITE_OK : SQLITE_NOMEM;
    for (size_t i = 0; i < slots && code == SQLITE_OK; i++)
        code = prepare_chunk(&scan->chunks[i], rows, threads > 1 ? i + 1 : 0);
    if (code == SQLITE_OK) {
        tsm_pipeline_plan plan = {scan, fill, work, slots, .threads = TSM_MIN(threads, (unsigned)slots)};
        scan->rows = rows;
        scan->unfilled = INT64_MIN;
        scan->took_lanes = threads > 1;
        db->lanes_taken |= scan->took_lanes;
        if ((db->status = tsm_pipeline_start(&plan, &scan->pipeline, &db->error)) == TSM_OK)
            return scan;
    }
    tsm_db_check(db, code, rows->table);
    tsm_db_scan_stop(scan);
    return NULL;
}

/* Where a walk along the table and a search in it disagree, a page is out of place. */
static bool next_chunk(tsm_db_scan *scan)
{
    const chunk *old = scan->current;
    int code = old ? old->code : SQLITE_OK;
    bool first = !old, expected = old && old->has_following;
    int64_t following = old ? old->following : 0;
    size_t slot;
    scan->current = code == SQLITE_OK && tsm_pipeline_next(scan->pipeline, &slot) ? &scan->chunks[slot] : NULL;
    if (code == SQLITE_OK && !first && (scan->current ? !expected || scan->current->first != following : expected))
        code = scan->current && scan->current->code != SQLITE_OK ? scan->current->code : SQLITE_CORRUPT;
    tsm_db_check(scan->rows->db, code, scan->rows->table);
    scan->word = scan->text = 0;
    scan->ended = !scan->current || code != SQLITE_OK || scan->rows->db->status != TSM_OK;
    return !scan->ended;
}

bool tsm_db_scan_next(tsm_db_scan *scan)
{
    if (!scan || scan->ended)
        return false;
    while (TSM_UNLIKELY(!scan->current || scan->word == scan->current->words.count)) {
        if (!next_chunk(scan))
            return false;
    }
    tsm_db_rows *rows = scan->rows;
    const int64_t *start = scan->current->words.items + scan->word, *word = start + 2;
    rows->row = start[0];
    rows->odd = (uint32_t)start[1];
    for (uint32_t left = rows->present; left != 0; left &= left - 1) {
        tsm_db_cell *cell = &rows->cells[__builtin_ctz(left)];
        if (rows->texts & left & -left) {
            cell->text = (tsm_str){tsm_buf_str(&scan->current->texts).data + scan->text, (size_t)*word++};
            scan->text += cell->text.size;
        } else {
            cell->number = *word++;
        }
    }
    scan->word += (size_t)(word - start);
    return true;
}

void tsm_db_scan_stop(tsm_db_scan *scan)
{
    if (!scan)
        return;
    tsm_pipeline_stop(scan->pipeline);
    if (scan->took_lanes)
        scan->rows->db->lanes_taken = false;
    for (chunk *c = scan->chunks; c < scan->chunks + TSM_DB_MOST_LANES; c++) {
        sqlite3_finalize(c->statement);
        tsm_vec_free(&c->words);
        tsm_buf_free(&c->texts);
    }
    free(scan);
}
