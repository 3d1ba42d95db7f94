#include "sql/plan.h"

enum { NO_TERM = -1 };

/* The usable constraints on one column, as places among SQLite's. */
typedef struct {
    int equal, low, high;
} terms;

/* A constant narrows a scan once, where a value from another table narrows it for each of that table's rows. */
static bool is_constant(sqlite3_index_info *info, int term)
{
#if SQLITE_VERSION_NUMBER >= 3038000
    sqlite3_value *value;
    return sqlite3_vtab_rhs_value(info, term, &value) == SQLITE_OK;
#else
    (void)info;
    (void)term;
    return false;
#endif
}

static void note_term(const tsm_sql_column *column, sqlite3_index_info *info, int term, terms *found)
{
    int op = info->aConstraint[term].op;
    bool bounds = tsm_sql_is_integer(column->type) && !is_constant(info, term);
    if ((op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS) &&
        sqlite3_stricmp(sqlite3_vtab_collation(info, term), "BINARY") == 0)
        found->equal = term;
    else if (bounds && (op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE))
        found->low = term;
    else if (bounds && (op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE))
        found->high = term;
}

static void find_terms(const tsm_sql_table *table, sqlite3_index_info *info, terms *found)
{
    for (size_t column = 0; column < TSM_SQL_MOST_COLUMNS; column++)
        found[column] = (terms){NO_TERM, NO_TERM, NO_TERM};
    for (int term = 0; term < info->nConstraint; term++) {
        int column = info->aConstraint[term].iColumn;
        if (column < 0 && table->columns[0].type == TSM_SQL_KEY) /* The rowid. */
            column = 0;
        if (info->aConstraint[term].usable && column >= 0)
            note_term(&table->columns[column], info, term, &found[column]);
    }
}

/* Plans are made before any trace is read, so these are guesses. What matters is that an id beats all else. */
static double share_matching(const tsm_sql_column *column, bool constant)
{
    if (column->type == TSM_SQL_KEY || column->type == TSM_SQL_ID)
        return column->type == TSM_SQL_KEY ? 1e-7 : 1e-6;
    if (constant)
        return 0.2;
    return column->type == TSM_SQL_ANY ? 1e-4 : 0.02;
}

static int bound_count(terms column)
{
    return column.equal != NO_TERM ? 0 : (column.low != NO_TERM) + (column.high != NO_TERM);
}

static double add_bounds(tsm_plan *plan, sqlite3_index_info *info, const terms *found)
{
    size_t best = 0;
    for (size_t column = 1; column < TSM_SQL_MOST_COLUMNS; column++) {
        if (bound_count(found[column]) > bound_count(found[best]))
            best = column;
    }
    if (bound_count(found[best]) == 0)
        return 1;
    int values = plan->shape.count;
    plan->shape.columns[plan->shape.count++] = (uint8_t)best;
    if ((plan->has_low = found[best].low != NO_TERM))
        info->aConstraintUsage[found[best].low].argvIndex = ++values;
    if ((plan->has_high = found[best].high != NO_TERM))
        info->aConstraintUsage[found[best].high].argvIndex = ++values;
    return plan->has_low && plan->has_high ? 1e-3 : 0.4;
}

static bool can_give_order(const tsm_sql_table *table, const tsm_plan *plan, const sqlite3_index_info *info)
{
    if (info->nOrderBy == 0 || info->nOrderBy > TSM_SQL_MOST_COLUMNS)
        return false;
    for (int i = 0; i < info->nOrderBy; i++) {
        int column = info->aOrderBy[i].iColumn;
        if (column < 0 || table->columns[column].type > TSM_SQL_TEXT ||
            info->aOrderBy[i].desc != info->aOrderBy[0].desc)
            return false;
    }
    return plan->shape.count == plan->shape.matched ||
           plan->shape.columns[plan->shape.matched] == info->aOrderBy[0].iColumn;
}

tsm_plan tsm_plan_choose(const tsm_sql_table *table, sqlite3_index_info *info)
{
    terms found[TSM_SQL_MOST_COLUMNS];
    find_terms(table, info, found);
    tsm_plan plan = {0};
    double rows = table->is_small ? 1e3 : 1e7;
    for (size_t column = 0; column < table->column_count; column++) {
        if (found[column].equal == NO_TERM)
            continue;
        plan.shape.columns[plan.shape.count++] = (uint8_t)column;
        info->aConstraintUsage[found[column].equal].argvIndex = ++plan.shape.matched;
        rows *= share_matching(&table->columns[column], is_constant(info, found[column].equal));
    }
    rows *= add_bounds(&plan, info, found);
    if (can_give_order(table, &plan, info)) {
        plan.shape.count = plan.shape.matched;
        for (int i = 0; i < info->nOrderBy; i++)
            plan.shape.columns[plan.shape.count++] = (uint8_t)info->aOrderBy[i].iColumn;
        plan.backwards = info->aOrderBy[0].desc;
        info->orderByConsumed = true;
    }
    info->estimatedRows = (sqlite3_int64)rows + 1;
    info->estimatedCost = rows + 5;
    return plan;
}

/* The key of the whole number nearest to what a column of integers is compared with, towards zero. As bounds are
 * inclusive, that loses no row. Text that is no number sorts after every integer. */
static bool find_integer_key(sqlite3_value *value, uint64_t *key)
{
    int type = sqlite3_value_type(value);
    sqlite3_value *copy = NULL; /* Converting the value itself would change it for the rest of the statement. */
    if (type == SQLITE_TEXT) {
        if (!(value = copy = sqlite3_value_dup(value)))
            return false;
        type = sqlite3_value_numeric_type(copy);
    }
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        *key = tsm_integer_key(sqlite3_value_int64(value));
    else
        *key = type == SQLITE_NULL ? 0 : UINT64_MAX;
    sqlite3_value_free(copy);
    return true;
}

static bool find_key(tsm_sql_type column, sqlite3_value *value, uint64_t *key)
{
    int type = sqlite3_value_type(value);
    if (tsm_sql_is_integer(column))
        return find_integer_key(value, key);
    *key = type == SQLITE_INTEGER || type == SQLITE_FLOAT ? tsm_number_key(sqlite3_value_double(value)) : 0;
    if (type != SQLITE_TEXT)
        return true;
    const char *text = (const char *)sqlite3_value_text(value);
    if (text)
        *key = tsm_text_key((tsm_str){text, (size_t)sqlite3_value_bytes(value)});
    return text != NULL;
}

bool tsm_plan_search(const tsm_plan *plan, tsm_index *index, sqlite3_value **values, tsm_row_range *range)
{
    uint64_t keys[TSM_SQL_MOST_COLUMNS + 1];
    size_t matched = plan->shape.matched;
    for (size_t level = 0; level < matched; level++) {
        if (!find_key(index->table->columns[plan->shape.columns[level]].type, *values++, &keys[level]))
            return false;
    }
    if (plan->has_low && !find_integer_key(*values++, &keys[matched]))
        return false;
    bool low_is_null = plan->has_low && keys[matched] == 0 && sqlite3_value_type(values[-1]) == SQLITE_NULL;
    range->from = tsm_index_rank(index, keys, matched + plan->has_low, false);
    if (plan->has_high && !find_integer_key(*values, &keys[matched]))
        return false;
    range->to = low_is_null ? 0 : tsm_index_rank(index, keys, matched + plan->has_high, true);
    return true;
}
