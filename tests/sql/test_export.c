#include "sample.h"

#include <sqlite3.h>

static const char *export_of(const char *path, const char *name)
{
    const char *export = tsm_test_path(name);
    assert_int_equal(tsm_test_cli("convert", path, "-o", export).exit_code, 0);
    return export;
}

static const char *edit(const char *export, const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(export, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    return export;
}

static const char *edited(const char *sql)
{
    return edit(export_of(sample_trace("a.json"), "edited.sqlite"), sql);
}

#define assert_same(path, export, ...) \
    assert_string_equal(rows_of(tsm_test_cli(__VA_ARGS__, "--format=csv", export)), \
                        rows_of(tsm_test_cli(__VA_ARGS__, "--format=csv", path)))

TSM_TEST(an_export_gives_the_answers_of_its_trace)
{
    static const char *const commands[] = {"stats", "spans", "tree", "counters", "gpu", "markers"},
                             *const tables[] = {"spans",    "args",     "tracks", "links",
                                                "counters", "launches", "sites",  "files"};
    const char *path = sample_trace("a.json"), *export = export_of(path, "a.sqlite.zst");
    for (size_t i = 0; i < TSM_COUNT(commands); i++)
        assert_same(path, export, commands[i]);
    for (size_t i = 0; i < TSM_COUNT(tables); i++)
        assert_same(path, export, "query",
                    tsm_test_printf("SELECT * FROM %s WHERE EXISTS (SELECT 1 FROM sites)", tables[i]));
}

TSM_TEST(an_export_of_several_keeps_them_apart)
{
    const char *a = sample_trace("a.json"), *b = sample_trace("b.json"), *export = tsm_test_path("both.sqlite.gz");
    const char *sql = "SELECT * FROM spans s JOIN tracks t ON t.id = s.track_id JOIN files f ON f.id = t.file_id";
    assert_int_equal(tsm_test_cli("convert", a, b, "-o", export).exit_code, 0);
    assert_query(rows_of(tsm_test_cli("query", "--format=csv", sql, a, b)), sql, export);
    assert_string_equal(tsm_test_columns(tsm_test_cli("gpu", "--format=csv", export).out, "device,busy_ns"),
                        tsm_test_printf("%s:0,15000\n%s:0,15000\n", a, b));
    tsm_assert_refused(tsm_test_cli("ranks", export), 1, "export of several");
    tsm_assert_refused(tsm_test_cli("summarize", export, "-o", tsm_test_path("both.tsum")), 1, "export of several");
}

TSM_TEST(nested_device_work_keeps_its_self_time)
{
    const char *path = tsm_test_kineto("gpu.json", TSM_KERNEL("frame", 1, 7, 0, 10) TSM_KERNEL("pass", 2, 7, 2, 3), "");
    const char *plain = export_of(path, "plain.sqlite");
    const char *rows = tsm_test_cli("stats", "--self", "--format=csv", plain).out;
    assert_string_equal(tsm_test_columns(rows, "name,self_ns"), "frame,10000\npass,3000\n");
    rows = tsm_test_cli("stats", "--self", "--format=csv", edit(plain, "UPDATE tracks SET work_nests = 1")).out;
    assert_string_equal(tsm_test_columns(rows, "name,self_ns"), "frame,7000\npass,3000\n");
}

TSM_TEST(a_window_clips_an_export)
{
    const char *export = tsm_test_path("cut.sqlite");
    assert_int_equal(
        tsm_test_cli("convert", sample_trace("a.json"), "--from=35us", "--to=45us", "-o", export).exit_code, 0);
    assert_query("gemm,35000,5000\nmm,35000,5000\nstep,35000,10000\n",
                 "SELECT name, start_ns, duration_ns FROM spans ORDER BY name", export);
}

TSM_TEST(a_stored_export_of_version_1_opens)
{
    const char *stored = "data/export-v1.sqlite.gz";
    assert_query("7,150000,2\n", "SELECT count(*), sum(duration_ns), max(depth) FROM spans", stored);
    assert_query("0.30000000000000004\n", "SELECT value FROM args WHERE key = 'ratio'", stored);
    assert_query("2\n4.1\n9\n", "SELECT value FROM counters", stored);
    assert_query("40000\n", "SELECT duration_ns FROM links", stored);
    assert_string_equal(
        tsm_test_columns(tsm_test_cli("markers", "--format=csv", stored).out, "name,gpu_ops,gpu_sum_ns"),
        "step,2,15000\n");
}

TSM_TEST(a_newer_or_damaged_export_is_named)
{
    tsm_assert_refused(tsm_test_cli("stats", edited("PRAGMA user_version = 2")), 1, "schema version 2");
    tsm_assert_refused(tsm_test_cli("stats", edited("DROP TABLE sites")), 1, "lacks its table sites");
    const char *export = edited("UPDATE spans SET track_id = 99 WHERE name = 'mm'");
    tsm_assert_refused(tsm_test_cli("stats", "--strict", export), 1, "no valid time, value, track or site");
    assert_query("text\n", "SELECT type FROM args WHERE key = 'Input Dims'",
                 edited("UPDATE args SET value = '[1],[' WHERE type = 'json'"));
}

TSM_TEST(a_failed_export_changes_nothing)
{
    const char *export = export_of(sample_trace("a.json"), "kept.sqlite");
    tsm_str before = tsm_test_read(export);
    tsm_assert_refused(tsm_test_cli("convert", export, "-o", export), 1, "will not be overwritten");
    tsm_assert_refused(tsm_test_cli("convert", tsm_test_file("bad.txt", "no trace"), "-o", export), 1, "not a trace");
    assert_true(tsm_str_equal(tsm_test_read(export), before));
}

TSM_TEST(an_argument_without_a_value_is_not_given_one)
{
    const char *export = edited("UPDATE args SET value = NULL WHERE key = 'big'");
    tsm_test_run run = tsm_test_cli("query", "--format=csv", "SELECT count(*) FROM args WHERE key = 'big'", export);
    assert_string_equal(rows_of(run), "0\n");
    tsm_assert_contains(run.err, "1 argument in the export is not valid");
}

/* A limit on the size of files stands in for the disk. */
TSM_TEST(a_full_disk_leaves_the_old_export_and_no_other_file)
{
    const char *place = tsm_test_path("full");
    tsm_test_run run =
        tsm_test_shell("mkdir %s; cd %s; echo old >a.sqlite; ulimit -f 8; TMPDIR=. $TRACESUM convert %s -o a.sqlite",
                       place, place, sample_trace("a.json"));
    assert_int_equal(run.exit_code, 1);
    tsm_assert_contains(run.err, "cannot build the database in . (TMPDIR): File too large");
    assert_string_equal(tsm_test_shell("cd %s; ls -A; cat a.sqlite", place).out, "a.sqlite\nold\n");
}

TSM_TEST(a_workers_time_is_not_counted_twice)
{
    const char *export = edited("INSERT INTO tracks (id, parent_id, type, name) VALUES (99, 1, 'worker', 'CPU0');"
                                "INSERT INTO sites (id, kind, name, class) VALUES (99, 'state', 'Idle', 'idle');"
                                "INSERT INTO activity (track_id, site_id, start_ns, duration_ns)"
                                " VALUES (99, 99, 50, 50), (99, 99, 0, 50), (99, 99, 0, 50), (99, 99, 100, NULL)");
    tsm_test_run run = tsm_test_cli("workers", "--format=csv", export);
    assert_string_equal(tsm_test_columns(run.out, "idle_ns"), "100\n100\n");
    tsm_assert_contains(run.err, "2 workers' states in the export have no end, or overlap others");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_gives_the_answers_of_its_trace),
        cmocka_unit_test(an_export_of_several_keeps_them_apart),
        cmocka_unit_test(nested_device_work_keeps_its_self_time),
        cmocka_unit_test(a_window_clips_an_export),
        cmocka_unit_test(a_stored_export_of_version_1_opens),
        cmocka_unit_test(a_newer_or_damaged_export_is_named),
        cmocka_unit_test(a_failed_export_changes_nothing),
        cmocka_unit_test(an_argument_without_a_value_is_not_given_one),
        cmocka_unit_test(a_full_disk_leaves_the_old_export_and_no_other_file),
        cmocka_unit_test(a_workers_time_is_not_counted_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
