/* generate_rpd.c: a database as rpd's tracer writes it: a call for each kernel, and a marker around every eight. */
#include "generate.h"

#include <err.h>
#include <sqlite3.h>
#include <stdio.h>

enum { KERNELS = 200, MARKERS = 50, LAUNCHES_PER_MARKER = 8 };
/* String ids, which are also the rows of the answer. */
enum { EMPTY = 1, USER_MARKER, KERNEL_TYPE, LAUNCH, FIRST_KERNEL, FIRST_MARKER = FIRST_KERNEL + KERNELS };

static const char schema[] =
    "CREATE TABLE rocpd_metadata (id integer PRIMARY KEY, tag varchar, value varchar);"
    "INSERT INTO rocpd_metadata (tag, value) VALUES ('schema_version', '2');"
    "CREATE TABLE rocpd_string (id integer PRIMARY KEY, string varchar);"
    "CREATE TABLE rocpd_api (id integer PRIMARY KEY, pid integer, tid integer, start integer, end integer,"
    " apiName_id integer, args_id integer);"
    "CREATE TABLE rocpd_op (id integer PRIMARY KEY, gpuId integer, queueId integer, sequenceId integer,"
    " completionSignal varchar, start integer, end integer, description_id integer, opType_id integer);"
    "CREATE TABLE rocpd_api_ops (id integer PRIMARY KEY, api_id integer, op_id integer);"
    "BEGIN";

static void check(sqlite3 *db, int code)
{
    if (code != SQLITE_OK && code != SQLITE_DONE)
        errx(1, "%s", sqlite3_errmsg(db));
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *statement;
    check(db, sqlite3_prepare_v2(db, sql, -1, &statement, NULL));
    return statement;
}

/* Gives the new row's id. */
static int64_t insert(sqlite3_stmt *statement, const int64_t *values, int count)
{
    sqlite3 *db = sqlite3_db_handle(statement);
    for (int i = 0; i < count; i++)
        check(db, sqlite3_bind_int64(statement, i + 1, values[i]));
    check(db, sqlite3_step(statement));
    check(db, sqlite3_reset(statement));
    return sqlite3_last_insert_rowid(db);
}

static void write_strings(sqlite3 *db, answer *right)
{
    static const char *const fixed[] = {"", "", "UserMarker", "KernelExecution", "hipLaunchKernel"};
    sqlite3_stmt *string = prepare(db, "INSERT INTO rocpd_string (string) VALUES (?)");
    for (int id = EMPTY; id < FIRST_MARKER + MARKERS; id++) {
        char *name = right->rows[id].name;
        if (id < FIRST_KERNEL)
            snprintf(name, LONGEST_NAME, "%s", fixed[id]);
        else if (id < FIRST_MARKER)
            snprintf(name, LONGEST_NAME, "void elementwise_kernel<128, %d, add_functor<float> >(int, float*)", id);
        else
            snprintf(name, LONGEST_NAME, "layer %d", id - FIRST_MARKER);
        check(db, sqlite3_bind_text(string, 1, name, -1, SQLITE_STATIC));
        insert(string, NULL, 0);
    }
    sqlite3_finalize(string);
}

static void write_events(sqlite3 *db, int64_t spans, answer *right)
{
    sqlite3_stmt *call = prepare(db, "INSERT INTO rocpd_api VALUES (NULL, 4711, 4711, ?, ?, ?, ?)");
    sqlite3_stmt *op = prepare(db, "INSERT INTO rocpd_op VALUES (NULL, 2, 0, 0, '', ?, ?, ?, ?)");
    sqlite3_stmt *link = prepare(db, "INSERT INTO rocpd_api_ops VALUES (NULL, ?, ?)");
    uint64_t seed = 1;
    int64_t host = 3489389197956317, device = host;
    for (int64_t written = 0; written < spans; written += 2 * LAUNCHES_PER_MARKER + 1) {
        int64_t opened = host, marker = FIRST_MARKER + random_below(&seed, MARKERS);
        for (int i = 0; i < LAUNCHES_PER_MARKER; i++) {
            int64_t call_ns = random_duration(&seed, 3000), kernel_ns = random_duration(&seed, 2000);
            int64_t kernel = FIRST_KERNEL + random_below(&seed, KERNELS);
            int64_t call_id = insert(call, (int64_t[]){host, host + call_ns, LAUNCH, EMPTY}, 4);
            host += call_ns + 500;
            device = TSM_MAX(device, host) + 1000;
            int64_t op_id = insert(op, (int64_t[]){device, device + kernel_ns, kernel, KERNEL_TYPE}, 4);
            device += kernel_ns;
            insert(link, (int64_t[]){call_id, op_id}, 2);
            count_span(&right->rows[LAUNCH], call_ns);
            count_span(&right->rows[kernel], kernel_ns);
        }
        insert(call, (int64_t[]){opened, host, USER_MARKER, marker}, 4);
        count_span(&right->rows[marker], host - opened);
    }
    sqlite3_finalize(call);
    sqlite3_finalize(op);
    sqlite3_finalize(link);
}

void generate_rpd(int64_t spans, answer *right)
{
    sqlite3 *db;
    if (sqlite3_open(":memory:", &db) != SQLITE_OK)
        errx(1, "out of memory");
    check(db, sqlite3_exec(db, schema, NULL, NULL, NULL));
    write_strings(db, right);
    write_events(db, spans, right);
    check(db, sqlite3_exec(db, "COMMIT", NULL, NULL, NULL));
    sqlite3_int64 size;
    unsigned char *bytes = sqlite3_serialize(db, "main", &size, 0);
    if (!bytes)
        errx(1, "out of memory");
    write_out(bytes, (size_t)size);
    sqlite3_free(bytes);
    sqlite3_close(db);
}
