#include "sqlite/databases.h"

#include "api/source.h"

#include <inttypes.h>

/* A graph launch inside a marker owns two kernels; a later call owns a copy. */
#define RPD_RUN \
    RPD_TABLES \
    "INSERT INTO rocpd_api VALUES (1, 7, 8, 100, 200, 2, 7), (2, 7, 8, 110, 120, 3, 1)," \
    " (3, 7, 8, 300, 310, 3, 5), (4, 7, 8, 400, 400, 2, 7);" \
    "INSERT INTO rocpd_op VALUES (1, 2, 0, 500, 530, 5, 4), (2, 2, 1, 520, 560, 8, 4), (3, 2, 0, 600, 605, 1, 6);" \
    "INSERT INTO rocpd_api_ops VALUES (1, 3, 3), (2, 2, 2), (3, 2, 1);" \
    "CREATE TABLE rocpd_copyapi (api_ptr_id integer PRIMARY KEY, size);" \
    "INSERT INTO rocpd_copyapi VALUES (3, 4096);" \
    "CREATE TABLE rocpd_monitor (id integer PRIMARY KEY, deviceType, deviceId, monitorType, start, end, value);" \
    "INSERT INTO rocpd_monitor VALUES (1, 'gpu', 0, 'sclk', 50, 90, '800'), (2, 'gpu', 0, 'sclk', 90, 99, " \
    "'1700');"

TSM_TEST(rpd_gives_calls_markers_work_and_readings)
{
    const char *path = database("run.rpd", RPD_RUN);
    tsm_assert_rows(
        SPANS ",text",
        "marker,phase,7/8,50,100,\napi,hipLaunchKernel,7/8,60,10,\napi,hipLaunchKernel,7/8,250,10,gemm\n"
        "instant,phase,7/8,350,0,\nkernel,gemm,GPU 2/stream 0,450,30,\n"
        "kernel,ncclAllReduce,GPU 2/stream 1,470,40,\ncopy,CopyHostToDevice,GPU 2/stream 0,550,5,bytes=4096\n",
        "spans", path);
    tsm_assert_rows("device,busy_ns,compute_ns,comm_ns,memory_ns,comm_overlap_ns", "2,65,30,40,5,10\n", "gpu", path);
    tsm_assert_rows(MARKERS, "phase,1,2,70\n", "markers", path);
    tsm_assert_rows("name,track,count,min,max", "sclk,gpu/0,2,800,1700\n", "counters", path);
    tsm_assert_rows("to_track,start_ns,duration_ns,key",
                    "GPU 2/stream 0,60,390,2\nGPU 2/stream 1,60,410,2\nGPU 2/stream 0,250,300,3\n", "spans", "--links",
                    path);
}

TSM_TEST(the_rpd_schema_decides_which_strings_name_a_marker)
{
    static const char *const cases[][2] = {
        {"('schema_version', '2')", "phase\n"}, {"('schema_version', 3)", "unique\n"}, {"('other', '2')", "unique\n"}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        const char *sql = tsm_test_printf(RPD_RUN "CREATE TABLE rocpd_ustring (id integer PRIMARY KEY, string);"
                                                  "INSERT INTO rocpd_ustring VALUES (7, 'unique');"
                                                  "INSERT INTO rocpd_metadata (tag, value) VALUES %s",
                                          cases[i][0]);
        tsm_assert_rows("name", cases[i][1], "stats", "--kind=marker", database("run.rpd", sql));
    }
}

static tsm_status ignore(void *context, const tsm_batch *batch, tsm_error *err)
{
    (void)context, (void)batch, (void)err;
    return TSM_OK;
}

TSM_TEST(the_range_of_times_is_the_same_whatever_is_asked)
{
    const char *path = database("run.rpd", RPD_RUN);
    for (int kind = 0; kind < TSM_KIND_COUNT; kind++) {
        tsm_error err;
        tsm_source source;
        tsm_options options = {0};
        tsm_assert_ok(tsm_source_open(&source, path, &options, &err), &err);
        tsm_assert_ok(tsm_source_scan(&source, &(tsm_sink){.kinds = TSM_KINDS(kind), .take = ignore}, true, &err),
                      &err);
        assert_int_equal(source.trace->first, 50);
        assert_int_equal(source.trace->last, 605);
        tsm_source_close(&source);
    }
}

TSM_TEST(bad_rows_are_counted_and_the_rest_kept)
{
    const char *path = database("bad.rpd", RPD_TABLES
                                "INSERT INTO rocpd_op VALUES (1, 0, 0, 10, 20, 5, 4), (2, 0, '', '30', '35', 5, 4),"
                                " (3, 0, 0, 'soon', 20, 5, 4), (4, 0, 0, 10.5, 20, 5, 4), (5, 0, 0, 10, NULL, 5, 4),"
                                " (6, 0, 0, 10, 9223372036854775807, 5, 4), (7, 0, 0, 20, 10, 5, 4),"
                                " (8, x'31', 0, 10, 20, 5, 4), (9, 0, 0, 10, 20, 99, 4), (10, 0, 0, 0, 0, 5, 4)");
    tsm_test_run run = tsm_test_cli("stats", path, "--format=csv");
    assert_string_equal(warned_rows(run, "4 rows have no valid time (first at rocpd_op row 3)", TOTALS),
                        "kernel,gemm,2,15\ndevice,gemm,1,0\n");
    tsm_assert_contains(run.err, "1 row ends before it starts (at rocpd_op row 7)");
    tsm_assert_contains(run.err, "not an integer (at rocpd_op row 8)");
    tsm_assert_contains(run.err, "the file lacks (at rocpd_op row 9)");
    tsm_assert_contains(run.err, "a lost record (at rocpd_op row 10)");
    tsm_assert_refused(tsm_test_cli("stats", "--strict", path), 1, "--strict");
}

/* Ids are shuffled, far apart and of either sign, with and without a key to find them by. */
TSM_TEST(random_runs_match_the_same_sums_in_sql)
{
    for (uint64_t round = 0; round < 6; round++) {
        uint64_t seed = round;
        int64_t spread = round % 3 == 0 ? 1 : round % 3 == 1 ? -7 : (int64_t)1 << 45;
        tsm_buf sql = {0};
        tsm_buf_add_text(&sql, RPD_TABLES);
        if (round % 2)
            tsm_buf_add_text(&sql,
                             "ALTER TABLE rocpd_string RENAME TO s; CREATE TABLE rocpd_string AS SELECT * FROM s;");
        for (int64_t i = 0; i < 200; i++) {
            int64_t slot = i * 77 % 200, call = (int64_t)tsm_test_random_below(&seed, 200);
            tsm_buf_printf(&sql,
                           "INSERT INTO rocpd_string VALUES (100 + %" PRId64 " * 3, 'm%02d');"
                           "INSERT INTO rocpd_api VALUES (%" PRId64 " * 2, 1, 1, %" PRId64 ", %" PRId64 ", 3, 1);",
                           slot, (int)(slot % 20), slot * spread, slot * 10 + 2, slot * 10 + 3);
            tsm_buf_printf(&sql,
                           "INSERT INTO rocpd_api VALUES (%" PRId64 " * 2 + 1, 1, 1, %" PRId64 ", %" PRId64
                           ", 2, 100 + %d * 3);",
                           slot * spread, slot * 10 + 1, slot * 10 + 9, (int)tsm_test_random_below(&seed, 200));
            tsm_buf_printf(&sql,
                           "INSERT INTO rocpd_op VALUES (%" PRId64 ", 0, 0, 5000, 5001 + %d, 5, 4);"
                           "INSERT INTO rocpd_api_ops VALUES (NULL, %" PRId64 " * 2, %" PRId64 ");",
                           slot * spread, (int)tsm_test_random_below(&seed, 999), call * spread, slot * spread);
        }
        const char *path = database("random.rpd", tsm_test_keep(&sql).data);
        sqlite3 *db;
        sqlite3_stmt *sums;
        assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
        sqlite3_prepare_v2(db,
                           "SELECT string || ',' || count(o.id) || ',' || coalesce(sum(o.end - o.start), 0)"
                           " FROM rocpd_api m JOIN rocpd_string s ON s.id = m.args_id"
                           " LEFT JOIN rocpd_api_ops l ON l.api_id = m.id - 1 LEFT JOIN rocpd_op o ON o.id = l.op_id"
                           " WHERE m.apiName_id = 2 GROUP BY string ORDER BY string",
                           -1, &sums, NULL);
        while (sqlite3_step(sums) == SQLITE_ROW)
            tsm_buf_printf(&sql, "%s\n", sqlite3_column_text(sums, 0));
        sqlite3_finalize(sums);
        sqlite3_close(db);
        tsm_assert_rows("name,gpu_ops,gpu_sum_ns", tsm_test_keep(&sql).data, "markers", "-q", "--sort=name", path);
    }
}

/* One process's tables, each name ending in `suffix`. Every id is the same in every process. */
static const char *rocpd_set(const char *suffix, int node, const char *marker, int kernel_ns)
{
    tsm_buf sql = {0};
    const char *text = tsm_test_printf(
        "CREATE TABLE rocpd_string@ (id integer PRIMARY KEY, guid DEFAULT '@', string);"
        "INSERT INTO rocpd_string@ (id, string) VALUES (1, 'HIP_RUNTIME_API_EXT'), (2, 'MARKER_CORE_RANGE_API'),"
        " (3, 'hipLaunchKernel'), (4, 'roctxThreadRangeA'), (5, 'MEMORY_COPY_DEVICE_TO_HOST');"
        "CREATE TABLE rocpd_info_process@ AS SELECT 1 id, '@' guid, %d nid, 15 pid, 'TOKEN=secret' environment;"
        "CREATE TABLE rocpd_info_thread@ AS SELECT 1 id, '@' guid, 16 tid;"
        "CREATE TABLE rocpd_info_agent@ AS SELECT 1 id, '@' guid, %d nid, 'CPU' type, 0 absolute_index"
        " UNION SELECT 2, '@', %d, 'GPU', 4;"
        "CREATE TABLE rocpd_info_kernel_symbol@ AS SELECT 1 id, '@' guid, 'k@' display_name;"
        "CREATE TABLE rocpd_event@ (id integer PRIMARY KEY, guid, category_id, stack_id, extdata);"
        "INSERT INTO rocpd_event@ VALUES (1, '@', 2, 1, '{\"message\": \"%s\"}'), (2, '@', 1, 2, '{}'),"
        " (3, '@', NULL, 2, '{}'), (4, '@', 2, 3, '{\"message\": \"mark\"}');"
        "CREATE TABLE rocpd_arg@ AS SELECT '@' guid, 2 event_id, 'a' name, '1' value UNION SELECT '@', 2, 'b', '2';"
        "CREATE TABLE rocpd_region@ (guid, pid, tid, start, end, name_id, event_id);"
        "INSERT INTO rocpd_region@ VALUES ('@', 1, 1, 100, 200, 4, 1), ('@', 1, 1, 110, 120, 3, 2);"
        "CREATE TABLE rocpd_track@ AS SELECT 1 id, '@' guid, 1 pid, 1 tid, 2 name_id;"
        "CREATE TABLE rocpd_sample@ AS SELECT '@' guid, 1 track_id, 150 timestamp, 4 event_id;"
        "CREATE TABLE rocpd_kernel_dispatch@ AS SELECT '@' guid, 1 pid, 2 agent_id, 9 queue_id, 1 kernel_id,"
        " 300 start, 300 + %d end, 3 event_id, 64 grid_size_x;"
        "CREATE TABLE rocpd_memory_copy@ AS SELECT '@' guid, 1 pid, 400 start, 405 end, 5 name_id, 1 dst_agent_id,"
        " 2 src_agent_id, 0 queue_id, 8 size;",
        node, node, node, marker, kernel_ns);
    for (; *text; text++)
        tsm_buf_add(&sql, *text == '@' ? tsm_str_of(suffix) : (tsm_str){text, 1});
    return tsm_test_keep(&sql).data;
}

TSM_TEST(rocpd_names_markers_from_their_events)
{
    const char *path = database("one.db", rocpd_set("_a", 1, "caf\\u00e9", 30));
    tsm_assert_rows(SPANS ",text",
                    "marker,café,15/16,0,100,\napi,hipLaunchKernel,15/16,10,10,a=1 b=2\ninstant,mark,15/16,50,0,\n"
                    "kernel,k_a,GPU 4/stream 9,200,30,grid_size_x=64\n"
                    "copy,MEMORY_COPY_DEVICE_TO_HOST,GPU 4/stream 0,300,5,bytes=8\n",
                    "spans", path);
    assert_null(strstr(tsm_test_cli(path).out, "secret"));
}

TSM_TEST(rocpd_keeps_the_ids_of_each_guid_apart)
{
    static const char *const names[] = {"string", "info_process", "info_thread",    "info_agent", "info_kernel_symbol",
                                        "event",  "region",       "kernel_dispatch"};
    for (int node = 1; node <= 2; node++) {
        tsm_buf sql = {0};
        tsm_buf_printf(&sql, "%s%s", rocpd_set("_a", 1, "left", 30), rocpd_set("_b", node, "right", 70));
        const char *sets = database("sets.db", tsm_buf_text(&sql));
        for (size_t i = 0; i < TSM_COUNT(names); i++)
            tsm_buf_printf(&sql,
                           "CREATE TABLE rocpd_%s AS SELECT * FROM rocpd_%s_a UNION ALL SELECT * FROM rocpd_%s_b;"
                           "DROP TABLE rocpd_%s_a; DROP TABLE rocpd_%s_b;",
                           names[i], names[i], names[i], names[i], names[i]);
        tsm_buf_add_text(&sql, "DROP TABLE rocpd_sample_a; DROP TABLE rocpd_sample_b;"
                               "DROP TABLE rocpd_memory_copy_a; DROP TABLE rocpd_memory_copy_b");
        const char *paths[] = {sets, database("rows.db", tsm_test_keep(&sql).data)};
        for (size_t i = 0; i < TSM_COUNT(paths); i++) {
            tsm_assert_rows(MARKERS, "right,1,1,70\nleft,1,1,30\n", "markers", "-q", paths[i]);
            tsm_assert_rows(TOTALS, "kernel,k_b,1,70\nkernel,k_a,1,30\n", "stats", "--kind=kernel", paths[i]);
        }
        tsm_assert_rows("compute_ns", node == 1 ? "70\n" : "30\n70\n", "gpu", "-q", "--sort=device", paths[1]);
    }
}

#define OLD_ROCPROF \
    "CREATE TABLE rocTX AS SELECT 100 BeginNs, 200 EndNs, 0 pid, 8 tid, '\"phase\"' Name, 0 `Index`;" \
    "CREATE TABLE HIP AS SELECT 110 BeginNs, 120 EndNs, 2 pid, 8 tid, 'hipLaunchKernel' Name, '( n(1))' args, 1 " \
    "`Index`;" \
    "CREATE TABLE OPS (BeginNs, EndNs, `dev-id`, `queue-id`, Name, pid, tid, `Index`, `proc-id`);" \
    "INSERT INTO OPS VALUES (300, 330, 0, 1, 'gemm', 6, 1, 1, 7), (330, 340, 0, 1, '\"<barrier packet>\"', 6, 1, 1, " \
    "7);"

TSM_TEST(old_rocprof_takes_the_process_from_the_operations)
{
    const char *path = database("results.db", OLD_ROCPROF);
    tsm_assert_rows(
        SPANS ",text",
        "marker,phase,7/8,0,100,\napi,hipLaunchKernel,7/8,10,10,( n(1))\nkernel,gemm,GPU 0/stream 1,200,30,\n"
        "device,<barrier packet>,GPU 0/stream 1,230,10,\n",
        "spans", path);
    tsm_assert_rows(MARKERS, "phase,1,1,30\n", "markers", path);
    path = database("results.db", OLD_ROCPROF "INSERT INTO OPS VALUES (400, 450, 1, 1, 'gemm', 7, 1, 1, 9)");
    assert_string_equal(warned_rows(tsm_test_cli("markers", path, "--format=csv"), "several processes", MARKERS),
                        "phase,1,0,0\n");
}

TSM_TEST(later_rocprof_numbers_calls_by_process_and_interface)
{
    const char *path =
        database("results.db",
                 "CREATE TABLE rocTX (BeginNs, EndNs, pid, tid, Name, __section);"
                 "INSERT INTO rocTX VALUES (100, 200, 7, 7, 'left', 0), (100, 200, 9, 9, 'right', 0), (200, 300, 7, 7, "
                 "'hsa', 0);"
                 "CREATE TABLE HIP (BeginNs, EndNs, pid, tid, Name, `Index`, __section);"
                 "INSERT INTO HIP VALUES (110, 120, 7, 7, 'a', 1, 2), (110, 120, 9, 9, 'a', 1, 2);"
                 "CREATE TABLE HSA AS SELECT 210 BeginNs, 220 EndNs, 7 pid, 7 tid, 'b' Name, 1 `Index`, 3 __section;"
                 "CREATE TABLE COPY AS SELECT 500 BeginNs, 505 EndNs, 'async-copy' Name, 7 pid, 7 tid, 1 `Index`;"
                 "CREATE TABLE OPS (BeginNs, EndNs, `dev-id`, `queue-id`, Name, pid, `Index`);"
                 "INSERT INTO OPS VALUES (300, 330, 0, 0, 'k', 7, 1), (300, 370, 1, 0, 'k', 9, 1);"
                 "CREATE TABLE KERN AS SELECT 0 `Index`, 'k' KernelName, 300 BeginNs, 330 EndNs");
    tsm_assert_rows(MARKERS, "right,1,1,70\nleft,1,1,30\nhsa,1,1,5\n", "markers", path);
    tsm_assert_rows(TOTALS, "kernel,k,2,100\n", "stats", "--kind=kernel", path);
}

TSM_TEST(rocprof_without_calls_has_one_table_of_kernels)
{
    for (int i = 0; i < 2; i++) {
        const char *sql = tsm_test_printf("CREATE TABLE %s AS SELECT 0 `Index`, '\"gemm\"' KernelName, 3 `gpu-id`,"
                                          " 1 `queue-id`, 7 pid, 8 tid, 100 DispatchNs, 140 BeginNs, 170 EndNs",
                                          i ? "A" : "KERN");
        const char *path = database("results.db", sql);
        tsm_assert_rows(SPANS, "kernel,gemm,GPU 3/stream 1,40,30\n", "spans", path);
        tsm_assert_rows("device,stream,linked_ops,launch_delay_ns", "3,1,1,40\n", "gpu", "--by=stream", path);
    }
    const char *untimed = database("results.db", "CREATE TABLE KERN AS SELECT 0 `Index`, 'k' KernelName");
    tsm_assert_refused(tsm_test_cli("stats", untimed), 1, "--timestamp on");
}

#define FIRST "((1 << 48) + (11 << 24))"
#define SECOND "((1 << 48) + (12 << 24))"
#define NSYS_RUN \
    "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);" \
    "INSERT INTO StringIds VALUES (1, 'cudaGraphLaunch'), (2, 'gemm'), (3, 'ProfilerStep#4'), (4, 'main'), (5, " \
    "'Flush');" \
    "CREATE TABLE ThreadNames AS SELECT 4 nameId, " FIRST " + 1 globalTid;" \
    "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS SELECT 110 start, 120 end, " FIRST " + 1 globalTid, 5 correlationId," \
    " 1 nameId;" \
    "CREATE TABLE CUPTI_ACTIVITY_KIND_DRIVER AS SELECT 110 start, 120 end, " SECOND " + 2 globalTid, 5 correlationId," \
    " 1 nameId;" \
    "CREATE TABLE NVTX_EVENTS (start, end, eventType, text, globalTid, textId);" \
    "INSERT INTO NVTX_EVENTS VALUES (100, 200, 59, NULL, " FIRST " + 1, 3), (100, 200, 60, 'inline', " SECOND \
    " + 2, NULL)," \
    " (150, NULL, 34, 'mark', " SECOND " + 2, NULL), (-9000, NULL, 75, 'domain', " SECOND " + 2, NULL);" \
    "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT 300 start, 330 end, 0 deviceId, 7 streamId, 5 " \
    "correlationId, " FIRST " globalPid, 2 shortName, 16 gridX;" \
    "CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY AS SELECT 330 start, 335 end, 0 deviceId, 7 streamId, 5 " \
    "correlationId, " FIRST " globalPid, 10 copyKind, 64 bytes;" \
    "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT 300 start, 370 end, 1 deviceId, 7 streamId," \
    " 5 correlationId, " SECOND " globalPid, 2 graphId;" \
    "CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION AS SELECT 300 start, 900 end, 0 deviceId, 7 streamId, 3 " \
    "syncType;" \
    "CREATE TABLE PROFILER_OVERHEAD AS SELECT 210 start, 220 end, " FIRST " + 1 globalTid, 5 nameId;"

TSM_TEST(nsys_joins_by_process_and_keeps_waits_out_of_the_work)
{
    const char *path = database("report.sqlite", NSYS_RUN);
    tsm_assert_rows(
        SPANS ",text",
        "api,cudaGraphLaunch,11/main (1),10,10,\napi,cudaGraphLaunch,12/2,10,10,\n"
        "marker,ProfilerStep#4,11/main (1),0,100,\nmarker,inline,12/2,0,100,\ninstant,mark,12/2,50,0,\n"
        "kernel,gemm,GPU 0/stream 7,200,30,gridX=16\ncopy,Memcpy Peer-to-Peer,GPU 0/stream 7,230,5,bytes=64\n"
        "kernel,CUDA graph 2,GPU 1/stream 7,200,70,\ndevice,Stream sync,GPU 0/stream 7,200,600,\n"
        "device,Flush,11/main (1),110,10,\n",
        "spans", path);
    tsm_assert_rows(MARKERS, "inline,1,1,70\nProfilerStep#4,1,2,35\n", "markers", path);
    tsm_assert_rows("device,busy_ns", "0,35\n1,70\n", "gpu", "--sort=device", path);
}

TSM_TEST(an_nvtx_range_without_an_end_is_unfinished)
{
    const char *path = database("report.sqlite",
                                NSYS_RUN "INSERT INTO NVTX_EVENTS VALUES (190, NULL, 59, 'open', " FIRST " + 1, NULL)");
    assert_string_equal(warned_rows(tsm_test_cli("stats", "--kind=marker", path, "--format=csv"), "1 span", "name"),
                        "ProfilerStep#4\ninline\n");
}

TSM_TEST(a_key_declared_desc_is_not_taken_for_the_rowid)
{
    const char *path =
        database("desc.rpd", RPD_TABLES "DROP TABLE rocpd_string;"
                                        "CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY DESC, string);"
                                        "INSERT INTO rocpd_string VALUES (2, 'right'), (1, 'wrong');"
                                        "INSERT INTO rocpd_op VALUES (1, 0, 0, 10, 20, 2, NULL)");
    tsm_assert_rows(TOTALS, "kernel,right,1,10\n", "stats", path);
}

#define MERGED_KERNELS \
    "CREATE TABLE rocpd_info_kernel_symbol (id, guid, display_name);" \
    "CREATE TABLE rocpd_kernel_dispatch (guid, kernel_id, start, end);"
#define NUMBERS(count) "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " #count ") "

TSM_TEST(a_merged_table_loses_no_row_without_a_word)
{
    const char *path = database("merged.db", MERGED_KERNELS
                                "INSERT INTO rocpd_info_kernel_symbol VALUES (1, 7, 'seven'), (1, 'b', 'bee');"
                                "INSERT INTO rocpd_kernel_dispatch VALUES (7, 1, 1, 2), ('b', 1, 1, 11), (7, 1, 5, 7),"
                                " (NULL, 1, 1, 101); CREATE TABLE rocpd_memory_copy AS SELECT 1 start, 9 end");
    assert_string_equal(
        warned_rows(tsm_test_cli("stats", path, "--format=csv"), "2 rows of merged tables have no guid", TOTALS),
        "kernel,bee,1,10\nkernel,seven,2,3\n");
}

TSM_TEST(guids_have_limits)
{
    const char *path =
        database("many.db", MERGED_KERNELS NUMBERS(16385) "INSERT INTO rocpd_kernel_dispatch SELECT i, 1, 1, 2 FROM n");
    tsm_assert_refused(tsm_test_cli("stats", path), 1, "passes the limit of 16384 guids");
    path = database("mixed.db",
                    MERGED_KERNELS NUMBERS(14000) "INSERT INTO rocpd_kernel_dispatch SELECT i % 7000, 1, 1, 2 FROM n");
    tsm_assert_refused(tsm_test_cli("stats", path), 1, "mixes the rows of too many guids");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rpd_gives_calls_markers_work_and_readings),
        cmocka_unit_test(the_rpd_schema_decides_which_strings_name_a_marker),
        cmocka_unit_test(the_range_of_times_is_the_same_whatever_is_asked),
        cmocka_unit_test(bad_rows_are_counted_and_the_rest_kept),
        cmocka_unit_test(random_runs_match_the_same_sums_in_sql),
        cmocka_unit_test(rocpd_names_markers_from_their_events),
        cmocka_unit_test(rocpd_keeps_the_ids_of_each_guid_apart),
        cmocka_unit_test(old_rocprof_takes_the_process_from_the_operations),
        cmocka_unit_test(later_rocprof_numbers_calls_by_process_and_interface),
        cmocka_unit_test(rocprof_without_calls_has_one_table_of_kernels),
        cmocka_unit_test(nsys_joins_by_process_and_keeps_waits_out_of_the_work),
        cmocka_unit_test(an_nvtx_range_without_an_end_is_unfinished),
        cmocka_unit_test(a_key_declared_desc_is_not_taken_for_the_rowid),
        cmocka_unit_test(a_merged_table_loses_no_row_without_a_word),
        cmocka_unit_test(guids_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
