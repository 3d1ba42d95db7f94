#include "sql/virtual.h"

#include "sql/plan.h"

#include <stdio.h>

#define PREFIX "dataset_"

typedef struct {
    tsm_plan plan;
    tsm_index *index; /* Made at the plan's first use, unless another plan has one of the same shape. */
    bool owns_index;
} known_plan;

typedef struct {
    sqlite3_vtab base;
    tsm_sql_source *source;
    const tsm_sql_table *table;
    TSM_VEC(known_plan) plans;
} virtual_table;

typedef struct {
    sqlite3_vtab_cursor base;
    const tsm_dataset *dataset;
    const tsm_sql_column *columns;
    tsm_sql_rows rows;
    const uint32_t *order; /* NULL for the table's own. */
    tsm_row_range left;
    bool backwards;
} cursor;

static int connect_table(sqlite3 *connection, void *source, int argc, const char *const *argv, sqlite3_vtab **out,
                         char **message)
{
    (void)argc;
    (void)message;
    const tsm_sql_table *table = tsm_sql_tables;
    while (sqlite3_stricmp(table->name, argv[0] + strlen(PREFIX)) != 0)
        table++;
    tsm_buf sql = {0};
    tsm_sql_declare(table, &sql);
    int code = *tsm_buf_text(&sql) ? sqlite3_declare_vtab(connection, sql.data) : SQLITE_NOMEM;
    tsm_buf_free(&sql);
    virtual_table *v = code == SQLITE_OK ? malloc(sizeof *v) : NULL;
    if (!v)
        return code == SQLITE_OK ? SQLITE_NOMEM : code;
    *v = (virtual_table){.source = source, .table = table};
    *out = &v->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *base)
{
    virtual_table *v = (virtual_table *)base;
    for (size_t i = 0; i < v->plans.count; i++) {
        if (v->plans.items[i].owns_index) {
            tsm_index_free(v->plans.items[i].index);
            free(v->plans.items[i].index);
        }
    }
    tsm_vec_free(&v->plans);
    free(v);
    return SQLITE_OK;
}

static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *info)
{
    virtual_table *v = (virtual_table *)base;
    v->source->needs |= v->table->needs;
    for (size_t column = 0; column < v->table->column_count; column++) {
        if (info->colUsed >> column & 1)
            v->source->needs |= v->table->columns[column].needs;
    }
    info->idxNum = (int)v->plans.count;
    return tsm_vec_push(&v->plans, (known_plan){.plan = tsm_plan_choose(v->table, info)}) ? SQLITE_OK : SQLITE_NOMEM;
}

static bool find_index(virtual_table *v, known_plan *wanted)
{
    for (size_t i = 0; !wanted->index && i < v->plans.count; i++) {
        if (memcmp(&v->plans.items[i].plan.shape, &wanted->plan.shape, sizeof wanted->plan.shape) == 0)
            wanted->index = v->plans.items[i].index;
    }
    if (wanted->index)
        return true;
    if (!(wanted->index = malloc(sizeof *wanted->index)))
        return false;
    *wanted->index = (tsm_index){.dataset = &v->source->dataset, .table = v->table, .shape = wanted->plan.shape};
    wanted->owns_index = true;
    return tsm_index_build(wanted->index);
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out)
{
    (void)base;
    cursor *c = calloc(1, sizeof *c);
    *out = c ? &c->base : NULL;
    return c ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    free(base);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int plan, const char *name, int argc, sqlite3_value **values)
{
    (void)name;
    (void)argc;
    cursor *c = (cursor *)base;
    virtual_table *v = (virtual_table *)base->pVtab;
    known_plan *known = &v->plans.items[plan];
    tsm_sql_rows rows = v->table->rows(&v->source->dataset);
    *c = (cursor){*base, &v->source->dataset, v->table->columns, rows, NULL, {0, rows.count}, known->plan.backwards};
    if (known->plan.shape.count == 0)
        return SQLITE_OK;
    if (!find_index(v, known) || !tsm_plan_search(&known->plan, known->index, values, &c->left))
        return SQLITE_NOMEM;
    c->order = known->index->rows;
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *base)
{
    cursor *c = (cursor *)base;
    if (c->backwards)
        c->left.to--;
    else
        c->left.from++;
    return SQLITE_OK;
}

static int is_over(sqlite3_vtab_cursor *base)
{
    const cursor *c = (cursor *)base;
    return c->left.from >= c->left.to;
}

static size_t row_of(const cursor *c)
{
    size_t at = c->backwards ? c->left.to - 1 : c->left.from;
    return c->order ? c->order[at] : at;
}

static int give_cell(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const cursor *c = (cursor *)base;
    tsm_sql_value value = tsm_sql_cell(c->dataset, &c->columns[column], c->rows, row_of(c));
    if (value.tag == TSM_SQL_INTEGER) {
        sqlite3_result_int64(result, value.integer);
    } else if (value.tag == TSM_SQL_REAL) {
        sqlite3_result_double(result, value.real);
    } else if (value.tag != TSM_SQL_NULL) {
        tsm_str text = tsm_sql_text(c->dataset, value);
        sqlite3_result_text64(result, text.data, text.size, SQLITE_STATIC, SQLITE_UTF8);
    }
    return SQLITE_OK;
}

static int give_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    *rowid = (sqlite3_int64)row_of((cursor *)base) + 1;
    return SQLITE_OK;
}

int tsm_sql_offer(sqlite3 *connection, tsm_sql_source *source)
{
    static const sqlite3_module module = {.xCreate = connect_table,
                                          .xConnect = connect_table,
                                          .xBestIndex = choose_plan,
                                          .xDisconnect = disconnect_table,
                                          .xDestroy = disconnect_table,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start,
                                          .xNext = advance,
                                          .xEof = is_over,
                                          .xColumn = give_cell,
                                          .xRowid = give_rowid};
    int code = SQLITE_OK;
    for (size_t i = 0; i < TSM_SQL_TABLE_COUNT && code == SQLITE_OK; i++) {
        char name[64];
        snprintf(name, sizeof name, PREFIX "%s", tsm_sql_tables[i].name);
        code = sqlite3_create_module(connection, name, &module, source);
    }
    return code;
}

int tsm_sql_run(sqlite3 *connection, tsm_buf *sql)
{
    const char *text = tsm_buf_text(sql);
    int code = sql->failed ? SQLITE_NOMEM : sqlite3_exec(connection, text, NULL, NULL, NULL);
    tsm_buf_free(sql);
    return code;
}
