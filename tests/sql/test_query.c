#include "sample.h"

#include <sqlite3.h>
#include <tracesum/tracesum.h>
#include <unistd.h>

TSM_TEST(the_tables_hold_the_trace)
{
    const char *path = sample_trace("a.json");
    assert_query("step,0,100000,0\nmm,10000,30000,1\nlaunch,12000,3000,2\nlaunch,20000,2000,2\ngemm,30000,10000,0\n"
                 "open,50000,,0\nrelu,60000,5000,0\n",
                 "SELECT name, start_ns, duration_ns, depth FROM spans ORDER BY start_ns", path);
    assert_query("big,9007199254740993,integer\nid,007,text\non,1,boolean\nratio,0.30000000000000004,real\n",
                 "SELECT key, value, type FROM args WHERE key IN ('big', 'id', 'on', 'ratio') ORDER BY key", path);
    assert_query("11000,40000\n", "SELECT start_ns, duration_ns FROM links WHERE name = 'wake'", path);
    assert_query("3\n", "SELECT producer_id FROM tracks WHERE type = 'queue'", path);
    assert_query("2\n3\n", "SELECT j.value FROM args a, json_each(a.value, '$[0]') j WHERE a.type = 'json'", path);
}

TSM_TEST(filters_windows_and_several_files_apply)
{
    const char *a = sample_trace("a.json"), *b = sample_trace("b.json");
    assert_query("relu,5000\n", "SELECT name, duration_ns FROM spans", a, "--kind=kernel", "--from=62us");
    assert_query("mm,5\n", "SELECT name, count(*) FROM spans JOIN args ON span_id = id", a, "--regex=^mm");
    assert_query("14,14,2\n", "SELECT count(*), count(DISTINCT id), count(DISTINCT file) FROM spans", a, b);
    assert_query("4,4\n", "SELECT count(*), sum(k.file = l.file) FROM spans k JOIN launches l USING (launch_id)", a, b,
                 "--kind=kernel");
    assert_query("step,100000\n", "SELECT name, duration_ns FROM spans", a, "--sort=duration", "--top=1");
}

TSM_TEST(the_manuals_queries_work)
{
    static const char *const answers[] = {"mm,30000,step\nlaunch,3000,mm\nlaunch,2000,mm\nopen,,\n",
                                          "mm,\"[[2,3]]\",1,30000\n", "relu,40000\ngemm,18000\n", "relu,60000,20000\n",
                                          "step,queued,4.1\n"};
    const char *at = tsm_test_read("../docs/query.md").data, *path = sample_trace("a.json");
    for (size_t i = 0; i < TSM_COUNT(answers); i++) {
        at = strstr(at, "```sql\n") + strlen("```sql\n");
        assert_query(answers[i], tsm_test_printf("%.*s", (int)(strstr(at, "```") - at), at), path);
    }
}

TSM_TEST(a_wrong_statement_is_refused_before_any_file_is_opened)
{
    const char *other = tsm_test_path("other.db");
    const char *cases[][2] = {{"SELECT nmae FROM spans", "did you mean 'name'"},
                              {"SELECT \"dur\" FROM spans", "did you mean 'duration_ns'"},
                              {"SELECT * FROM span", "'spans'"},
                              {"SELECT 1; SELECT 2", "one statement"},
                              {" ;", "empty"},
                              {"SELECT ?", "parameter"},
                              {"DELETE FROM spans", "only read"},
                              {"CREATE TEMP TABLE t (a)", "only read"},
                              {"PRAGMA query_only = OFF", "only read"},
                              {"SELECT load_extension('none')", "load_extension"},
                              {tsm_test_printf("ATTACH '%s' AS other", other), "only read"},
                              {tsm_test_printf("VACUUM INTO '%s'", other), "only read"}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        tsm_assert_refused(tsm_test_cli("query", cases[i][0], "missing.json"), 2, cases[i][1]);
    assert_int_not_equal(access(other, F_OK), 0);
}

static tsm_table *ask(const char *sql, const char *path)
{
    tsm_table *table = NULL;
    tsm_error err;
    tsm_assert_ok(tsm_query(sql, (tsm_text_list){&path, 1}, NULL, &table, &err), &err);
    return table;
}

TSM_TEST(mixed_columns_lose_nothing)
{
    tsm_table *table = ask("SELECT 1 AS a, 9007199254740993 AS a, 9223372036854775807 AS t_ns, '5' "
                           "UNION ALL SELECT 0.5, 0.5, NULL, 6",
                           sample_trace("a.json"));
    assert_true(tsm_table_real(table, 0, 0) == 1);
    assert_string_equal(tsm_table_column_name(table, 1), "a:1");
    assert_string_equal(tsm_table_text(table, 0, 1, NULL), "9007199254740993");
    assert_int_equal(tsm_table_column_type(table, 2), TSM_COLUMN_NS);
    assert_int_equal(tsm_table_int(table, 0, 2), INT64_MAX);
    assert_true(tsm_table_is_empty(table, 1, 2));
    assert_string_equal(tsm_table_text(table, 1, 3, NULL), "6");
    tsm_table_free(table);
}

static bool until_the_statement_runs(void *context, const char *path, uint64_t done, uint64_t total)
{
    (void)context, (void)done, (void)total;
    return strcmp(path, "SQL") != 0;
}

TSM_TEST(an_endless_statement_can_be_stopped)
{
    const char *path = sample_trace("a.json");
    tsm_options options = {.size = sizeof options, .on_progress = until_the_statement_runs};
    tsm_table *table;
    tsm_error err;
    assert_int_equal(tsm_query("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
                               (tsm_text_list){&path, 1}, &options, &table, &err),
                     TSM_STOPPED);
}

static const char *random_trace(uint64_t *seed)
{
    static const char *const names[] = {"a", "A", "b", "5", "05", "ab"}, *const values[] = {"5",   "5.0",  "'5'",
                                                                                            "'a'", "-0.0", "0",
                                                                                            "2.5", "' 5'", "'5e0'"};
    tsm_buf events = {0};
    tsm_buf_add_text(&events, TSM_BEGIN("open", 1, 0));
    for (int i = 0; i < 40; i++) {
        tsm_test_add_slice(&events, names[tsm_test_random_below(seed, TSM_COUNT(names))], 1 + i % 2, i * 7 % 23,
                           (int64_t)tsm_test_random_below(seed, 8));
        tsm_buf_printf(&events, TSM_EVENT("cpu_op", "x", 1, 3, 1, 0, "'v':%s"),
                       values[tsm_test_random_below(seed, TSM_COUNT(values))]);
    }
    return tsm_test_trace(tsm_test_keep(&events).data);
}

static const char *random_statement(uint64_t *seed)
{
    static const char *const own[] = {"id", "name", "start_ns", "duration_ns", "parent_id", "value", "rowid"},
                             *const others[] = {"b.id",
                                                "b.name",
                                                "b.start_ns",
                                                "b.duration_ns",
                                                "b.start_ns / 2.0 - 3",
                                                "b.parent_id",
                                                "'5'",
                                                "b.name COLLATE NOCASE",
                                                "2.5",
                                                "NULL",
                                                "c.value"},
                             *const tests[] = {"=", "=", "IS", "<", "<=", ">", ">="};
    tsm_buf sql = {0};
    tsm_buf_add_text(&sql,
                     "SELECT count(*) || ':' || total(b.id * a.id) FROM spans b LEFT JOIN args c ON c.span_id = b.id "
                     "CROSS JOIN spans a LEFT JOIN args d ON d.span_id = a.id WHERE b.id % 3 = 0");
    for (uint64_t terms = 1 + tsm_test_random_below(seed, 2); terms > 0; terms--) {
        const char *column = own[tsm_test_random_below(seed, TSM_COUNT(own))];
        const char *test = tests[tsm_test_random_below(seed, TSM_COUNT(tests))];
        tsm_buf_printf(&sql, " AND %s.%s %s %s", *column == 'v' ? "d" : "a", column, test,
                       others[tsm_test_random_below(seed, TSM_COUNT(others))]);
    }
    return tsm_test_keep(&sql).data;
}

TSM_TEST(searches_and_sorts_agree_with_sqlites_own_tables)
{
    static const char *const sorts[] = {
        "SELECT group_concat(name || ifnull(duration_ns, '-')) FROM (SELECT * FROM spans ORDER BY name, duration_ns, "
        "id)",
        "SELECT group_concat(id) FROM (SELECT id FROM spans ORDER BY duration_ns DESC, name DESC, id DESC)",
        "SELECT group_concat(id) FROM (SELECT id FROM spans ORDER BY duration_ns NULLS LAST, name COLLATE NOCASE, id)",
        "SELECT group_concat(id) FROM (SELECT id FROM spans WHERE name IN ('b', 'a') ORDER BY start_ns, id)",
        "SELECT group_concat(n) FROM (SELECT count(*) AS n FROM spans GROUP BY kind, name, track ORDER BY name DESC, "
        "track)",
        "SELECT group_concat(id) FROM (SELECT id FROM spans WHERE name = 'a' OR start_ns = 7 ORDER BY id)",
        "SELECT '' || count(*) FROM args a JOIN args b ON a.value = b.value"};
    uint64_t seed = 8;
    const char *path = random_trace(&seed), *export = tsm_test_path("random.sqlite");
    assert_int_equal(tsm_test_cli("convert", path, "-o", export).exit_code, 0);
    sqlite3 *plain;
    assert_int_equal(sqlite3_open(export, &plain), SQLITE_OK);
    for (size_t i = 0; i < 200; i++) {
        const char *sql = i < TSM_COUNT(sorts) ? sorts[i] : random_statement(&seed);
        sqlite3_stmt *expected;
        assert_int_equal(sqlite3_prepare_v2(plain, sql, -1, &expected, NULL), SQLITE_OK);
        assert_int_equal(sqlite3_step(expected), SQLITE_ROW);
        tsm_table *table = ask(sql, path);
        assert_string_equal(tsm_test_printf("%s: %s", sql, tsm_table_text(table, 0, 0, NULL)),
                            tsm_test_printf("%s: %s", sql, (const char *)sqlite3_column_text(expected, 0)));
        tsm_table_free(table);
        sqlite3_finalize(expected);
    }
    sqlite3_close(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_hold_the_trace),
        cmocka_unit_test(filters_windows_and_several_files_apply),
        cmocka_unit_test(the_manuals_queries_work),
        cmocka_unit_test(a_wrong_statement_is_refused_before_any_file_is_opened),
        cmocka_unit_test(mixed_columns_lose_nothing),
        cmocka_unit_test(an_endless_statement_can_be_stopped),
        cmocka_unit_test(searches_and_sorts_agree_with_sqlites_own_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
