/* Traces of awkward shapes: very deep, or with much at one instant. bench/shapes.py times them. */
#include "support/events.h"

#include "analyze/run_sums.h"

enum { TIME = 120, OPS = 50 };

static void add_launch(tsm_buf *events, int id, int called, int call_length, int started)
{
    tsm_buf_printf(
        events,
        "{'ph':'X','cat':'cuda_runtime','name':'launch','pid':1,'tid':1,'ts':%d,'dur':%d,'args':{'correlation':%d}},"
        "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':%d,'ts':%d,'dur':3,'args':{'correlation':%d}},",
        called, call_length, id, id % 2, started, id);
}

static tsm_launched sum_slowly(const tsm_listed_op *ops, tsm_launch_run run)
{
    tsm_launched sum = {0};
    bool busy[TIME] = {0};
    int64_t first = TIME, last = 0;
    for (const tsm_listed_op *op = ops + run.from; op < ops + run.to; op++) {
        if (!op->counts || (op->outer >= run.from && op->outer < run.to))
            continue;
        sum.ops++;
        sum.sum += (uint64_t)(op->end - op->start);
        first = TSM_MIN(first, op->start);
        last = TSM_MAX(last, op->end);
        memset(busy + op->start, true, (size_t)(op->end - op->start));
    }
    for (int t = 0; t < TIME; t++)
        sum.busy += busy[t];
    sum.span = sum.ops > 0 ? (uint64_t)(last - first) : 0;
    return sum;
}

/* Every third is a part of another, which may come before or after it in the list. */
static void draw_ops(uint64_t seed, tsm_listed_op *ops)
{
    for (size_t i = 0; i < OPS; i++) {
        int64_t start = (int64_t)tsm_test_random_below(&seed, TIME - 20);
        ops[i] = (tsm_listed_op){start, start + (int64_t)tsm_test_random_below(&seed, 20), TSM_NO_OP, i % 7 != 0};
    }
    for (size_t i = 0; i < OPS; i += 3) {
        uint32_t outer = (uint32_t)tsm_test_random_below(&seed, OPS);
        if (outer % 3 != 0 && ops[outer].counts)
            ops[i] = (tsm_listed_op){ops[outer].start, (ops[outer].start + ops[outer].end) / 2, outer, true};
    }
}

TSM_TEST(every_run_sums_as_it_would_alone)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        tsm_listed_op ops[OPS];
        tsm_run_sum sums[OPS * (OPS + 3) / 2];
        size_t count = 0;
        draw_ops(seed, ops);
        for (size_t from = 0; from < OPS; from++) {
            for (size_t to = from; to <= OPS; to++)
                sums[count++].run = (tsm_launch_run){from, to};
        }
        assert_true(tsm_sum_runs(ops, OPS, sums, count));
        for (size_t i = 0; i < count; i++) {
            tsm_launched got = sums[i].launched, right = sum_slowly(ops, sums[i].run);
            assert_true(got.ops == right.ops && got.sum == right.sum && got.busy == right.busy &&
                        got.span == right.span);
        }
    }
}

TSM_TEST(deeply_nested_markers_each_get_all_the_work_inside)
{
    /* A marker with n kernels of 3 us, which start 2 us apart, is busy for 2n + 1. Over n = 1 to 200, n adds up to
     * 20,100. */
    tsm_buf events = {0};
    for (int i = 0; i < 200; i++) {
        tsm_buf_printf(&events, "{'ph':'X','cat':'user_annotation','name':'m','pid':1,'tid':1,'ts':%d,'dur':%d},",
                       2 * i, 1000 - 3 * i);
        add_launch(&events, i + 1, 2 * i, 1, 2 * i + 5);
    }
    tsm_assert_rows("count,gpu_ops,gpu_sum_ns,gpu_busy_ns,gpu_span_ns", "200,20100,60300000,40400000,40400000\n",
                    "markers", tsm_test_trace(tsm_test_keep(&events).data));
}

TSM_TEST(calls_at_one_instant_keep_their_own_work_even_when_converted)
{
    tsm_buf events = {0};
    for (int id = 1; id <= 5; id++)
        add_launch(&events, id, 10, id == 5 ? 4 : 0, 20 * id);
    const char *path = tsm_test_trace(tsm_test_keep(&events).data);
    const char *const copies[] = {path, tsm_test_path("copy.json"), tsm_test_path("copy.pftrace")};
    for (size_t i = 0; i < TSM_COUNT(copies); i++) {
        if (i > 0)
            tsm_test_clean_output(tsm_test_cli("convert", path, "-o", copies[i]));
        tsm_assert_rows("count,gpu_ops,gpu_sum_ns", "5,5,15000\n", "markers", "--kind=api", copies[i]);
        tsm_assert_rows("path,count,gpu_ns",
                        "launch,1,15000\nlaunch;launch,4,12000\nlaunch;launch;k,4,12000\nlaunch;k,1,3000\n", "tree",
                        copies[i]);
    }
}

TSM_TEST(a_tree_too_deep_for_whole_paths_keeps_their_ends)
{
    enum { DEPTH = 16000 };
    tsm_buf events = {0};
    for (int i = 0; i < DEPTH; i++)
        tsm_test_add_slice(&events, "recursion", 1, i, 2 * (int64_t)(DEPTH - i));
    const char *path = tsm_test_trace(tsm_test_keep(&events).data);
    tsm_test_run run = tsm_test_cli("tree", path, "--format=csv");
    tsm_assert_contains(run.out, "\nrecursion;recursion;recursion;recursion,recursion,3,1,31994,2,0\n");
    tsm_assert_contains(run.out, "\n...;recursion;recursion;recursion;recursion,recursion,15999,1,2,2,0\n");
    tsm_assert_contains(run.err, "keeps only the last 4 names");
    tsm_assert_refused(tsm_test_cli("convert", path, "-o", tsm_test_path("deep.folded")), 1, "over 1 GiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_run_sums_as_it_would_alone),
        cmocka_unit_test(deeply_nested_markers_each_get_all_the_work_inside),
        cmocka_unit_test(calls_at_one_instant_keep_their_own_work_even_when_converted),
        cmocka_unit_test(a_tree_too_deep_for_whole_paths_keeps_their_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
