/* Prints the time per name of the traces that it is given, and how many spans that covers. */
#include <tracesum/tracesum.h>

#include <inttypes.h>
#include <stdio.h>

static void print_warning(void *context, const char *message)
{
    (void)context;
    fprintf(stderr, "warning: %s\n", message);
}

static tsm_status print_table(const tsm_table *table, tsm_error *err)
{
    tsm_writer *writer = NULL;
    tsm_status status = tsm_writer_open(NULL, NULL, &writer, err);
    if (status == TSM_OK)
        status = tsm_writer_add(writer, table, err);
    if (status == TSM_OK)
        status = tsm_writer_finish(writer, err);
    tsm_writer_free(writer);
    return status;
}

static void print_span_count(const tsm_table *table)
{
    size_t count;
    int64_t spans = 0;
    if (!tsm_table_find_column(table, "count", &count))
        return;
    for (size_t row = 0; row < tsm_table_row_count(table); row++)
        spans += tsm_table_int(table, row, count);
    printf("\n%" PRId64 " spans in %zu rows\n", spans, tsm_table_row_count(table));
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: %s TRACE...\n", argv[0]);
        return 2;
    }
    tsm_text_list paths = {(const char *const *)argv + 1, (size_t)argc - 1};
    tsm_options options = TSM_OPTIONS_INIT;
    options.on_warning = print_warning;

    tsm_table *table = NULL;
    tsm_error err;
    tsm_status status = tsm_stats(paths, &options, &table, &err);
    if (status == TSM_OK)
        status = print_table(table, &err);
    if (status == TSM_OK)
        print_span_count(table);
    else
        fprintf(stderr, "error: %s\n", err.message);
    tsm_table_free(table);
    return status == TSM_OK ? 0 : 1;
}
