/* A trace that shrinks, is written anew or grows while a question reads it. */
#include "support/pack.h"
#include "support/support.h"

#include <stdio.h>
#include <tracesum/tracesum.h>

enum { SPAN_COUNT = 100000 };

typedef struct {
    const char *path, *mode;
    tsm_str bytes;
    bool done;
} change;

static tsm_str trace(int first_time, int span_count)
{
    tsm_buf text = {0};
    for (int i = 0; i < span_count; i++)
        tsm_buf_printf(&text, "%c{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":1}\n",
                       i ? ',' : '[', first_time + 2 * i);
    tsm_buf_add_char(&text, ']');
    return tsm_test_keep(&text);
}

static bool change_once(void *context, const char *path, uint64_t done, uint64_t total)
{
    (void)path, (void)done, (void)total;
    change *c = context;
    FILE *file = c->done ? NULL : fopen(c->path, c->mode);
    if (file)
        c->done = fwrite(c->bytes.data, 1, c->bytes.size, file) == c->bytes.size && fclose(file) == 0;
    return true;
}

/* Gives the count of spans, or the error. */
static const char *count_during(tsm_str before, const char *mode, tsm_str written, size_t threads, bool two_passes)
{
    change c = {tsm_test_write("trace", before), mode, written, false};
    tsm_options options = {.size = sizeof options, .threads = threads, .context = &c, .on_progress = change_once};
    options.from = two_passes ? "0s" : NULL;
    tsm_table *table = NULL;
    tsm_error err;
    tsm_status status = tsm_stats((tsm_text_list){&c.path, 1}, &options, &table, &err);
    assert_true(c.done);
    if (status != TSM_OK)
        return tsm_test_printf("%s", err.message);
    size_t column = 0;
    assert_true(tsm_table_find_column(table, "count", &column));
    const char *count = tsm_test_printf("%lld", (long long)tsm_table_int(table, 0, column));
    tsm_table_free(table);
    return count;
}

static void assert_always(tsm_str before, const char *mode, tsm_str written, const char *expected)
{
    for (size_t threads = 1; threads <= 3; threads += 2) {
        tsm_assert_contains(count_during(before, mode, written, threads, false), expected);
        tsm_assert_contains(count_during(before, mode, written, threads, true), expected);
    }
}

TSM_TEST(a_file_that_shrinks_is_refused)
{
    tsm_str whole = trace(0, SPAN_COUNT), packed = tsm_test_pack_zstd(whole);
    assert_always(whole, "w", (tsm_str){whole.data, whole.size / 2}, "the file shrank while it was being read");
    assert_always(packed, "w", (tsm_str){packed.data, packed.size / 2}, "the file shrank while it was being read");
}

TSM_TEST(a_file_that_is_written_anew_is_refused)
{
    /* Another thread may look while the file is still short. */
    assert_always(trace(0, SPAN_COUNT), "w", trace(1, SPAN_COUNT + 10), "while it was being read");
    tsm_assert_contains(count_during(trace(0, SPAN_COUNT), "w", trace(1, SPAN_COUNT), 1, false),
                        "the file was rewritten while it was being read");
}

TSM_TEST(a_file_that_grows_is_read_as_it_was)
{
    assert_always(trace(0, SPAN_COUNT), "a", trace(0, 10), "100000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_shrinks_is_refused),
        cmocka_unit_test(a_file_that_is_written_anew_is_refused),
        cmocka_unit_test(a_file_that_grows_is_read_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
