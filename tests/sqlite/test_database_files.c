#include "sqlite/databases.h"

#include "api/source.h"
#include "support/pack.h"

#include <stdlib.h>
#include <tracesum/tracesum.h>

enum { PAGE = 512 };

static const char *folder(const char *name)
{
    const char *path = tsm_test_path(name);
    assert_int_equal(tsm_test_shell("mkdir %s", path).exit_code, 0);
    return path;
}

static const char *contents_of(const char *path)
{
    return tsm_test_shell("cd %s && ls -A && cat * | cksum", path).out;
}

TSM_TEST(compressed_and_piped_databases_leave_no_file)
{
    const char *path = many_kernels("plain.rpd", 5000), *scratch = folder("tmp");
    tsm_str bytes = tsm_test_read(path);
    const tsm_str forms[] = {bytes, tsm_test_pack_gzip(bytes), tsm_test_pack_zstd(bytes), tsm_test_pack_xz(bytes)};
    for (size_t i = 0; i < TSM_COUNT(forms); i++) {
        const char *packed = tsm_test_write("packed", forms[i]);
        tsm_assert_rows(TOTALS, "kernel,gemm,5000,50000\n", "stats", packed);
        /* A window takes two passes. */
        tsm_test_run run =
            tsm_test_shell("cat %s | TMPDIR=%s $TRACESUM stats --to 250ns --format=csv -", packed, scratch);
        assert_string_equal(tsm_test_columns(tsm_test_clean_output(run), TOTALS), "kernel,gemm,3,30\n");
    }
    assert_string_equal(tsm_test_shell("ls -A %s", scratch).out, "");
    tsm_assert_refused(tsm_test_shell("cat %s | TMPDIR=%s/absent $TRACESUM stats -", path, scratch), 1, "set TMPDIR");
}

TSM_TEST(rows_in_a_log_are_read_and_nothing_is_touched)
{
    const char *live = folder("live"), *copy = folder("copy"), *path = tsm_test_path("live/run.rpd");
    sqlite3 *db = open_new(path);
    run_sql(db, "PRAGMA journal_mode = WAL;" RPD_TABLES "INSERT INTO rocpd_op VALUES (1, 0, 0, 10, 20, 5, 4);"
                "PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO rocpd_op VALUES (2, 0, 0, 30, 35, 5, 4)");
    tsm_test_shell("cp %s %s-wal %s && ln -s %s %s", path, path, copy, path, tsm_test_path("link"));
    const char *before = contents_of(copy);
    tsm_assert_rows(TOTALS, "kernel,gemm,2,15\n", "stats", path);
    tsm_assert_rows(TOTALS, "kernel,gemm,2,15\n", "stats", tsm_test_path("link"));
    tsm_assert_rows(TOTALS, "kernel,gemm,2,15\n", "stats", tsm_test_path("copy/run.rpd"));
    assert_string_equal(contents_of(copy), before);
    assert_string_equal(warned_rows(tsm_test_shell("cat %s | $TRACESUM stats --format=csv -", path), "-wal", TOTALS),
                        "kernel,gemm,1,10\n");
    sqlite3_close(db);
    before = contents_of(live);
    tsm_assert_rows(TOTALS, "kernel,gemm,2,15\n", "stats", path);
    assert_string_equal(contents_of(live), before);
}

TSM_TEST(a_journal_is_reported_and_left_alone)
{
    const char *place = folder("journal"), *path = many_kernels("journal/run.rpd", 3);
    tsm_test_file("journal/run.rpd-journal", "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7");
    const char *before = contents_of(place);
    assert_string_equal(warned_rows(tsm_test_cli("stats", path, "--format=csv"), "unfinished write", TOTALS),
                        "kernel,gemm,3,30\n");
    assert_string_equal(contents_of(place), before);
}

TSM_TEST(a_write_between_passes_is_an_error)
{
    tsm_error err;
    tsm_source source;
    tsm_options options = {0};
    const char *path = many_kernels("growing.rpd", 3);
    tsm_assert_ok(tsm_source_open(&source, path, &options, &err), &err);
    tsm_assert_ok(tsm_source_scan(&source, NULL, false, &err), &err);
    tsm_test_shell("head -c %d /dev/zero >> %s", PAGE, path);
    assert_int_equal(tsm_source_scan(&source, NULL, true, &err), TSM_IO);
    tsm_assert_contains(err.message, "written to while it was being read");
    tsm_source_close(&source);
}

/* Large enough to be shared among threads, with gaps in its rowids, and names that need an index midway. */
TSM_TEST(threads_do_not_change_the_result)
{
    const char *path = many_kernels("large.rpd", 70000);
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    run_sql(db, "UPDATE rocpd_op SET id = id + (1 << 32) WHERE id > 50000; UPDATE rocpd_op SET id = -id WHERE id < 9;"
                "UPDATE rocpd_op SET id = 9223372036854775807 WHERE id = 9;"
                "ALTER TABLE rocpd_string RENAME TO s; CREATE TABLE rocpd_string AS SELECT * FROM s");
    sqlite3_close(db);
    tsm_str bytes = tsm_test_read(path);
    assert_true(bytes.size > 1024 * 1024);
    tsm_assert_rows(TOTALS, "kernel,gemm,70000,700000\n", "stats", "-j3", path);
    assert_string_equal(tsm_test_csv("spans", "-j1", path), tsm_test_csv("spans", "-j16", path));
    bytes = tsm_test_read(many_kernels("large.rpd", 70000));
    path = tsm_test_write("cut.rpd", (tsm_str){bytes.data, bytes.size - 20000});
    assert_string_equal(tsm_test_csv("stats", "-q", "-j1", path), tsm_test_csv("stats", "-q", "-j4", path));
}

TSM_TEST(a_cut_gives_whole_rows_or_one_line)
{
    tsm_str bytes = tsm_test_read(many_kernels("whole.rpd", 1000));
    long most = 0;
    for (size_t size = 16; size < bytes.size; size += size < 200 ? 90 : 701) {
        tsm_test_run run =
            tsm_test_cli("stats", tsm_test_write("cut.rpd", (tsm_str){bytes.data, size}), "--format=csv");
        if (run.exit_code != 0) {
            tsm_assert_refused(run, 1, "cut off at byte");
            continue;
        }
        long count = strtol(warned_rows(run, "cut off at byte", "count"), NULL, 10);
        assert_string_equal(tsm_test_columns(run.out, "name,min_ns,max_ns"), "gemm,10,10\n");
        assert_true(count >= most);
        most = count;
    }
    assert_in_range(most, 900, 999);
}

/* Points the second child of the root of rocpd_op at the first. */
TSM_TEST(a_page_that_is_linked_twice_is_damage)
{
    tsm_str bytes = tsm_test_read(many_kernels("whole.rpd", 200));
    sqlite3 *db;
    sqlite3_stmt *root;
    assert_int_equal(sqlite3_open(tsm_test_path("whole.rpd"), &db), SQLITE_OK);
    sqlite3_prepare_v2(db, "SELECT rootpage FROM sqlite_master WHERE name = 'rocpd_op'", -1, &root, NULL);
    assert_int_equal(sqlite3_step(root), SQLITE_ROW);
    uint8_t *page = (uint8_t *)bytes.data + (size_t)(sqlite3_column_int(root, 0) - 1) * PAGE;
    sqlite3_finalize(root);
    sqlite3_close(db);
    memcpy(page + (page[14] << 8 | page[15]), page + (page[12] << 8 | page[13]), 4);
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_write("twice.rpd", bytes)), 1, "damaged in the table rocpd_op");
}

TSM_TEST(random_damage_gives_a_table_or_one_line)
{
    const char *path = many_kernels("whole.rpd", 100);
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round;
        tsm_str bytes = tsm_test_read(path);
        for (int i = 0; i < 8; i++)
            ((char *)bytes.data)[16 + tsm_test_random_below(&seed, bytes.size - 16)] = (char)tsm_test_random(&seed);
        tsm_test_run run =
            tsm_test_cli(round % 2 ? "stats" : "spans", tsm_test_write("damaged.rpd", bytes), "--format=csv");
        assert_in_range(run.exit_code, 0, 1);
        tsm_assert_contains(run.exit_code ? run.err : run.out, run.exit_code ? "damaged.rpd: " : "kind,name");
    }
}

TSM_TEST(stored_sql_is_never_run)
{
    const char *path =
        database("views.rpd",
                 RPD_TABLES "INSERT INTO rocpd_op VALUES (1, 0, 0, 10, 20, 5, 4); DROP TABLE rocpd_api;"
                            "CREATE VIEW rocpd_api AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
                            " SELECT i start, i end FROM n");
    tsm_assert_rows(TOTALS, "kernel,gemm,1,10\n", "stats", path);
    path =
        database("generated.rpd", "CREATE TABLE rocpd_op (start, end AS (start + 1)); INSERT INTO rocpd_op VALUES (1)");
    tsm_assert_refused(tsm_test_cli("stats", path), 1, "none of its rows has a valid start and end");
}

TSM_TEST(other_databases_and_reports_are_refused_but_not_in_a_folder)
{
    const char *place = folder("mixed");
    const char *other = database("mixed/shop.db", "CREATE TABLE COPY (title); CREATE TABLE A (b)");
    const char *report = tsm_test_file("mixed/it's.nsys-rep", "NVIDIA Tegra Profiler Report 2026@4@1@191");
    tsm_assert_refused(tsm_test_cli("stats", other), 1, "without the tables of rpd");
    tsm_assert_refused(
        tsm_test_cli("gpu", report), 1,
        tsm_test_printf("nsys export --type sqlite --output '%s/it'\\''s.sqlite' '%s/it'\\''s.nsys-rep'\n", place,
                        place));
    tsm_assert_refused(tsm_test_shell("$TRACESUM - < \"%s\"", report), 1, "--output REPORT.sqlite REPORT.nsys-rep");
    many_kernels("mixed/run.rpd", 2);
    tsm_assert_rows(TOTALS, "kernel,gemm,2,20\n", "stats", "-q", place);
    tsm_assert_rows(TOTALS, "", "stats", database("empty.rpd", RPD_TABLES));
}

TSM_TEST(a_log_that_starts_again_during_the_read_is_an_error)
{
    tsm_error err;
    tsm_source source;
    tsm_options options = {0};
    const char *path = tsm_test_path("restarted.rpd");
    sqlite3 *db = open_new(path);
    run_sql(db, "PRAGMA journal_mode = WAL;" RPD_TABLES "INSERT INTO rocpd_op VALUES (1, 0, 0, 10, 20, 5, 4);"
                "PRAGMA wal_checkpoint(FULL)");
    tsm_test_shell("touch -d 2000-01-01 %s-wal", path);
    tsm_assert_ok(tsm_source_open(&source, path, &options, &err), &err);
    tsm_assert_ok(tsm_source_scan(&source, NULL, false, &err), &err);
    run_sql(db, "INSERT INTO rocpd_op VALUES (2, 0, 0, 30, 35, 5, 4)");
    assert_int_equal(tsm_source_scan(&source, NULL, true, &err), TSM_IO);
    tsm_assert_contains(err.message, "written to while it was being read");
    tsm_source_close(&source);
    sqlite3_close(db);
}

static bool cut_the_file(void *context, const char *path, uint64_t done, uint64_t total)
{
    (void)context, (void)done, (void)total;
    return truncate(path, (off_t)10 * PAGE) == 0;
}

TSM_TEST(a_database_that_shrinks_during_the_read_is_an_error)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        tsm_error err;
        tsm_table *table = NULL;
        const char *path = many_kernels("shrinking.rpd", 70000);
        tsm_options options = {.size = sizeof options, .on_progress = cut_the_file, .threads = threads};
        assert_int_equal(tsm_stats((tsm_text_list){&path, 1}, &options, &table, &err), TSM_IO);
        tsm_assert_contains(err.message, "written to while it was being read");
    }
}

TSM_TEST(a_path_is_never_taken_for_a_uri)
{
    const char *place = folder("file:caf\xC3\xA9?mode=rw#%41"), *odd = "file:a b?immutable=1#%20.rpd";
    tsm_test_write(tsm_test_printf("%s/%s", strrchr(place, '/') + 1, odd), tsm_test_read(many_kernels("plain.rpd", 2)));
    tsm_test_run run =
        tsm_test_shell("cd %s && mkdir 'file:t?x' && TMPDIR='file:t?x' $TRACESUM convert '%s' -o '%s.sqlite'"
                       " && rmdir 'file:t?x' && $TRACESUM stats --format=csv '%s.sqlite'",
                       place, odd, odd, odd);
    assert_string_equal(tsm_test_columns(tsm_test_clean_output(run), TOTALS), "kernel,gemm,2,20\n");
}

TSM_TEST(a_table_without_usable_rowids_is_named)
{
    static const char *const tables[] = {"(start PRIMARY KEY, end) WITHOUT ROWID", "(start, end, _rowid_ AS (1))"};
    for (size_t i = 0; i < TSM_COUNT(tables); i++)
        tsm_assert_refused(
            tsm_test_cli("stats", database("odd.rpd", tsm_test_printf("CREATE TABLE rocpd_op %s", tables[i]))), 1,
            "the table rocpd_op is WITHOUT ROWID or has a column _rowid_");
}

TSM_TEST(a_schema_has_a_limit)
{
    static const int sizes[] = {40001, 60000};
    for (size_t i = 0; i < TSM_COUNT(sizes); i++) {
        const char *sql = tsm_test_printf(
            "PRAGMA writable_schema = ON; WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)"
            "INSERT INTO sqlite_master SELECT 'view', 'v', 'v', 0, 'CREATE VIEW IF NOT EXISTS v AS SELECT 1' FROM n",
            sizes[i]);
        tsm_assert_refused(tsm_test_cli("stats", database("views.db", sql)), 1, "the limit of 40000 tables, views");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compressed_and_piped_databases_leave_no_file),
        cmocka_unit_test(rows_in_a_log_are_read_and_nothing_is_touched),
        cmocka_unit_test(a_journal_is_reported_and_left_alone),
        cmocka_unit_test(a_write_between_passes_is_an_error),
        cmocka_unit_test(threads_do_not_change_the_result),
        cmocka_unit_test(a_cut_gives_whole_rows_or_one_line),
        cmocka_unit_test(a_page_that_is_linked_twice_is_damage),
        cmocka_unit_test(random_damage_gives_a_table_or_one_line),
        cmocka_unit_test(stored_sql_is_never_run),
        cmocka_unit_test(other_databases_and_reports_are_refused_but_not_in_a_folder),
        cmocka_unit_test(a_log_that_starts_again_during_the_read_is_an_error),
        cmocka_unit_test(a_database_that_shrinks_during_the_read_is_an_error),
        cmocka_unit_test(a_path_is_never_taken_for_a_uri),
        cmocka_unit_test(a_table_without_usable_rowids_is_named),
        cmocka_unit_test(a_schema_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
