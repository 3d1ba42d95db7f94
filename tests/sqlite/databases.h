/* databases.h: builds small databases with the profilers' table and column names. */
#ifndef TSM_TESTS_SQLITE_DATABASES_H
#define TSM_TESTS_SQLITE_DATABASES_H

#include "support/events.h"

#include <sqlite3.h>
#include <unistd.h>

#define RPD_TABLES \
    "CREATE TABLE rocpd_metadata (id integer PRIMARY KEY, tag, value);" \
    "CREATE TABLE rocpd_string (id integer PRIMARY KEY, string);" \
    "CREATE TABLE rocpd_api (id integer PRIMARY KEY, pid, tid, start, end, apiName_id, args_id);" \
    "CREATE TABLE rocpd_op (id integer PRIMARY KEY, gpuId, queueId, start, end, description_id, opType_id);" \
    "CREATE TABLE rocpd_api_ops (id integer PRIMARY KEY, api_id, op_id);" \
    "INSERT INTO rocpd_string VALUES (1, ''), (2, 'UserMarker'), (3, 'hipLaunchKernel'), (4, 'KernelExecution')," \
    " (5, 'gemm'), (6, 'CopyHostToDevice'), (7, 'phase'), (8, 'ncclAllReduce');"

#define SPANS "kind,name,track,start_ns,duration_ns"
#define TOTALS "kind,name,count,total_ns"
#define MARKERS "name,count,gpu_ops,gpu_sum_ns"

static inline void run_sql(sqlite3 *db, const char *sql)
{
    if (sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail_msg("%s", sqlite3_errmsg(db));
}

static inline sqlite3 *open_new(const char *path)
{
    sqlite3 *db;
    unlink(path);
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    run_sql(db, "PRAGMA synchronous = OFF; PRAGMA page_size = 512");
    return db;
}

static inline const char *database(const char *name, const char *sql)
{
    const char *path = tsm_test_path(name);
    sqlite3 *db = open_new(path);
    run_sql(db, tsm_test_printf("BEGIN; %s; COMMIT", sql));
    sqlite3_close(db);
    return path;
}

/* An rpd database of `count` kernels named gemm, each of 10 ns. */
static inline const char *many_kernels(const char *name, int count)
{
    return database(name, tsm_test_printf(RPD_TABLES
                                          "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)"
                                          "INSERT INTO rocpd_op SELECT i, 0, 0, i * 100, i * 100 + 10, 5, 4 FROM n",
                                          count));
}

/* The rows of a run that succeeds with a warning that holds `part`. */
static inline const char *warned_rows(tsm_test_run run, const char *part, const char *columns)
{
    assert_int_equal(run.exit_code, 0);
    tsm_assert_contains(run.err, part);
    return tsm_test_columns(run.out, columns);
}

#endif
