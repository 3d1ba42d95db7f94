#include "model/table.h"
#include "support/support.h"

#include <tracesum/arrow.h>

/* The table is freed before the stream is read. */
static struct ArrowArrayStream stream_of(size_t rows)
{
    static const tsm_column columns[] = {
        {"na\xffme", TSM_COLUMN_TEXT, 0}, {"total_ns", TSM_COLUMN_NS, 0}, {"share_pct", TSM_COLUMN_PERCENT, 0}};
    tsm_table *table;
    tsm_error err;
    tsm_assert_ok(tsm_table_new(&table, &err), &err);
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
    for (size_t row = 0; row < rows; row++) {
        if (row % 3 == 1) {
            for (size_t i = 0; i < TSM_COUNT(columns); i++)
                tsm_table_put_empty(table);
            continue;
        }
        tsm_table_put_text(table, TSM_STR("a\0\xed\xa0é"));
        tsm_table_put_int(table, INT64_MAX - (int64_t)row);
        tsm_table_put_real(table, (double)row / 4);
    }
    struct ArrowArrayStream stream;
    tsm_assert_ok(tsm_table_to_arrow(table, &stream, &err), &err);
    tsm_table_free(table);
    return stream;
}

TSM_TEST(the_schema_outlives_its_stream_and_a_child_its_parent)
{
    struct ArrowArrayStream stream = stream_of(2);
    struct ArrowSchema schema;
    assert_int_equal(stream.get_schema(&stream, &schema), 0);
    stream.release(&stream);
    assert_null(stream.release);
    assert_string_equal(schema.format, "+s");
    assert_int_equal(schema.n_children, 3);
    assert_string_equal(schema.children[1]->format, "l");
    assert_string_equal(schema.children[2]->format, "g");
    struct ArrowSchema moved = *schema.children[0];
    schema.children[0]->release = NULL;
    schema.release(&schema);
    assert_string_equal(moved.format, "U");
    assert_string_equal(moved.name, "na\uFFFDme");
    moved.release(&moved);
}

static void check_row(const struct ArrowArray *batch, size_t row)
{
    static const char repaired[] = "a\0\uFFFD\uFFFDé";
    bool has_value = row % 3 != 1;
    for (int64_t i = 0; i < batch->n_children; i++)
        assert_int_equal(((const uint8_t *)batch->children[i]->buffers[0])[row / 8] >> row % 8 & 1, has_value);
    const int64_t *offsets = batch->children[0]->buffers[1];
    assert_int_equal(offsets[row + 1] - offsets[row], has_value ? sizeof repaired - 1 : 0);
    if (!has_value)
        return;
    assert_memory_equal((const char *)batch->children[0]->buffers[2] + offsets[row], repaired, sizeof repaired - 1);
    assert_int_equal(((const int64_t *)batch->children[1]->buffers[1])[row], INT64_MAX - (int64_t)row);
    assert_true(((const double *)batch->children[2]->buffers[1])[row] == (double)row / 4);
}

TSM_TEST(any_number_of_rows_is_one_batch)
{
    for (size_t rows = 0; rows < 20; rows++) {
        struct ArrowArrayStream stream = stream_of(rows);
        struct ArrowArray batch, end;
        assert_int_equal(stream.get_next(&stream, &batch), 0);
        assert_int_equal(stream.get_next(&stream, &end), 0);
        assert_null(end.release);
        stream.release(&stream);
        assert_int_equal(batch.length, rows);
        assert_int_equal(batch.children[1]->null_count, (rows + 1) / 3);
        assert_non_null(batch.children[0]->buffers[2]);
        for (size_t row = 0; row < rows; row++)
            check_row(&batch, row);
        batch.release(&batch);
        assert_null(batch.release);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_outlives_its_stream_and_a_child_its_parent),
        cmocka_unit_test(any_number_of_rows_is_one_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
