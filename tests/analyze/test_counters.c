#include "support/events.h"

#include <math.h>
#include <stdlib.h>

#define SAMPLE(name, ts, value) "{'ph':'C','name':'" name "','pid':1,'ts':" #ts ",'args':{'value':" #value "}},"

TSM_TEST(each_counter_has_a_row)
{
    const char *path = tsm_test_trace(SAMPLE("queue", 0, 3) SAMPLE("queue", 1, -1.5) SAMPLE("queue", 2, 9)
                                          SAMPLE("heap", 2, 1e12) TSM_SLICE("work", 1, 0, 5));
    tsm_assert_rows("count,min,max,mean,p50,p99",
                    "1,1000000000000,1000000000000,1000000000000,1000000000000,1000000000000\n3,-1.5,9,3.5,3,9\n",
                    "counters", path);
    tsm_assert_rows("count,max", "2,3\n", "counters", path, "--to=2us");
    tsm_assert_rows("count", "1\n", "counters", path, "--filter=HEAP");
}

TSM_TEST(many_distinct_values_stay_within_one_percent)
{
    tsm_buf events = {0};
    for (int i = 0; i < 10000; i++)
        tsm_buf_printf(&events, "{'ph':'C','name':'c','pid':1,'ts':%d,'args':{'value':%d}},", i,
                       i * 7919 % 10000 - 7000);
    const char *path = tsm_test_trace(tsm_test_keep(&events).data), *rough = tsm_test_csv("counters", path);
    tsm_assert_rows("min,max,mean,p50,p99", "-7000,2999,-2000.5,-2001,2899\n", "counters", path, "--exact");
    assert_true(fabs(strtod(tsm_test_columns(rough, "p50"), NULL) + 2001) <= 20);
    assert_true(fabs(strtod(tsm_test_columns(rough, "p99"), NULL) - 2899) <= 28);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_counter_has_a_row),
        cmocka_unit_test(many_distinct_values_stay_within_one_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
