/* Random tables full of ties, against the order that order.h states. */
#include "model/order.h"
#include "support/support.h"

enum { ROWS = 600 };
enum { NAME, TOTAL, SHARE, SERIAL };

/* Names share long beginnings, and may hold NULs. */
static void put_name(tsm_table *table, uint64_t *seed)
{
    static const size_t stems[] = {0, 6, 13, 300};
    char name[310];
    size_t size = stems[tsm_test_random_below(seed, TSM_COUNT(stems))];
    memset(name, 'n', size);
    for (uint64_t more = tsm_test_random_below(seed, 4); more > 0; more--)
        name[size++] = "\0n\xff"[tsm_test_random_below(seed, 3)];
    tsm_table_put_text(table, (tsm_str){name, size});
}

static tsm_table *random_table(uint64_t seed, bool with_gaps)
{
    static const tsm_column columns[] = {{"name", TSM_COLUMN_TEXT, 0},
                                         {"total_ns", TSM_COLUMN_NS, 0},
                                         {"share", TSM_COLUMN_REAL, 0},
                                         {"serial", TSM_COLUMN_INT, 0}};
    static const double shares[] = {-2.5, -0.0, 0.0, 1e-9, 7};
    tsm_table *table;
    tsm_error err;
    tsm_assert_ok(tsm_table_new(&table, &err), &err);
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
    for (int row = 0; row < ROWS; row++) {
        put_name(table, &seed);
        tsm_table_put_int(table, (int64_t)tsm_test_random_below(&seed, 3) - 1);
        tsm_table_put(table, (tsm_cell){.real = shares[tsm_test_random_below(&seed, TSM_COUNT(shares))],
                                        .empty = with_gaps && row % 50 == 0});
        tsm_table_put_int(table, row);
    }
    return table;
}

static int compare(const tsm_cell *a, const tsm_cell *b, size_t column, bool descending)
{
    a += column;
    b += column;
    int order = column == NAME    ? tsm_str_compare(tsm_cell_text(a), tsm_cell_text(b))
                : column == SHARE ? TSM_COMPARE(a->real, b->real)
                                  : TSM_COMPARE(a->integer, b->integer);
    return a->empty || b->empty ? a->empty - b->empty : descending ? -order : order;
}

static tsm_table *sorted_table(uint64_t seed, const char *sort, size_t top, tsm_order *order)
{
    tsm_table *table = random_table(seed, seed % 2);
    tsm_error err;
    tsm_assert_ok(tsm_order_choose(table, "total_ns", sort, top, order, &err), &err);
    tsm_assert_ok(tsm_order_apply(order, table, &err), &err);
    return table;
}

TSM_TEST(each_row_goes_strictly_before_the_next_and_the_top_is_the_beginning)
{
    static const char *const sorts[] = {"total", "total:asc", "name", "name:desc", "share", "share:asc"};
    for (uint64_t seed = 0; seed < 2 * TSM_COUNT(sorts); seed++) {
        tsm_order order;
        tsm_table *all = sorted_table(seed, sorts[seed / 2], 0, &order),
                  *top = sorted_table(seed, sorts[seed / 2], 250, &order);
        for (size_t row = 1; row < ROWS; row++) {
            const tsm_cell *a = tsm_table_row(all, row - 1), *b = tsm_table_row(all, row);
            int found = compare(a, b, order.column, order.descending);
            found = found ? found : compare(a, b, TOTAL, true);
            for (size_t column = NAME; found == 0 && column <= SERIAL; column++)
                found = compare(a, b, column, false);
            assert_true(found < 0);
        }
        assert_int_equal(top->rows_left_out, ROWS - 250);
        for (size_t row = 0; row < 250; row++)
            assert_int_equal(tsm_table_int(top, row, SERIAL), tsm_table_int(all, row, SERIAL));
        tsm_table_free(all);
        tsm_table_free(top);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_goes_strictly_before_the_next_and_the_top_is_the_beginning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
