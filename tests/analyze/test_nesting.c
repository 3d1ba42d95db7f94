#include "support/events.h"

#include <inttypes.h>

/* main [0,100) holds f [10,60), which holds f [20,40), which holds g [25,30); and then g [70,90). Children first. */
static const char *recursion(void)
{
    return tsm_test_trace(TSM_SLICE("g", 1, 25, 5) TSM_SLICE("f", 1, 20, 20) TSM_SLICE("f", 1, 10, 50)
                              TSM_SLICE("g", 1, 70, 20) TSM_SLICE("main", 1, 0, 100));
}

TSM_TEST(self_time_and_recursion_counted_once)
{
    tsm_assert_rows("name,total_ns,self_ns,outer_ns",
                    "main,100000,30000,100000\nf,70000,45000,50000\ng,25000,25000,25000\n", "stats", recursion(),
                    "--self");
}

TSM_TEST(self_time_is_clipped_and_does_not_depend_on_filters)
{
    const char *path = recursion();
    tsm_assert_rows("self_ns", "30000\n", "stats", path, "--self", "--filter=main");
    tsm_assert_rows("name,total_ns,self_ns", "main,30000,10000\nf,10000,10000\ng,10000,10000\n", "stats", path,
                    "--self", "--from=50us", "--to=80us");
    tsm_assert_rows("name,outer_ns", "main,100000\nfg,70000\n", "stats", path, "--self", "--rename=^[fg]$=fg");
}

TSM_TEST(the_tree_merges_by_path)
{
    const char *path = recursion();
    tsm_assert_rows("path,count,total_ns,self_ns",
                    "main,2,200000,60000\nmain;f,2,100000,60000\nmain;f;f,2,40000,30000\nmain;f;f;g,2,10000,10000\n"
                    "main;g,2,40000,40000\n",
                    "tree", path, tsm_test_write("copy.json", tsm_test_read(path)));
    tsm_assert_rows("path", "main\nmain;f\nmain;g\n", "tree", path, "--top=3");
    tsm_assert_rows("path", "main\nmain;g\nmain;f\n", "tree", path, "--top=3", "--sort=name:desc");
    tsm_assert_rows("path,count", "main,1\nmain;g,2\n", "tree", path, "--exclude=^f$");
    tsm_assert_rows("path,total_ns", "main,35000\nmain;g,20000\n", "tree", path, "--from=65us");
}

TSM_TEST(equal_spans_nest_as_the_producer_writes_them)
{
    const char *paths = "a\na;outer\na;outer;inner\n";
    tsm_assert_rows("path", paths, "tree",
                    tsm_test_trace(TSM_SLICE("a", 1, 0, 9) TSM_SLICE("outer", 1, 1, 5) TSM_SLICE("inner", 1, 1, 5)));
    tsm_assert_rows("path", paths, "tree",
                    tsm_test_trace(TSM_SLICE("inner", 1, 1, 5) TSM_SLICE("outer", 1, 1, 5) TSM_SLICE("a", 1, 0, 9)));
    tsm_assert_rows("path", "outer\nouter;inner\n", "tree",
                    tsm_test_trace(TSM_BEGIN("outer", 1, 1) TSM_BEGIN("inner", 1, 1) TSM_END(1, 6) TSM_END(1, 6)));
}

TSM_TEST(a_span_that_never_ends_keeps_its_children)
{
    const char *path = tsm_test_trace(TSM_BEGIN("f", 1, 0) TSM_BEGIN("f", 1, 10) TSM_END(1, 30));
    tsm_test_run run = tsm_test_cli("stats", path, "--self", "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "count,self_ns,outer_ns"), "1,20000,20000\n");
    tsm_assert_contains(run.err, "1 span never ends");
    run = tsm_test_cli("tree", path, "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "path,count"), "f,0\nf;f,1\n");
    tsm_assert_refused(tsm_test_cli("tree", path, "--strict"), 1, "never ends");
}

TSM_TEST(crossing_spans_never_make_self_time_negative)
{
    const char *path = tsm_test_trace(TSM_SLICE("parent", 1, 0, 10) TSM_SLICE("a", 1, 1, 4) TSM_SLICE("b", 1, 4, 7));
    tsm_test_run run = tsm_test_cli("tree", path, "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "path,self_ns"), "parent,1000\nparent;b,7000\nparent;a,4000\n");
    tsm_assert_contains(run.err, "1 span crosses");
}

typedef struct {
    uint64_t seed;
    const char *events[4096];
    size_t count;
    int64_t self[3];
} forest;

static void grow(forest *f, int64_t start, int64_t end, int depth)
{
    static const char *const names[] = {"a", "b", "c"};
    size_t name = tsm_test_random_below(&f->seed, 3);
    tsm_buf event = {0};
    tsm_test_add_slice(&event, names[name], 1, start, end - start);
    f->events[f->count++] = tsm_test_keep(&event).data;
    f->self[name] += end - start;
    for (int child = 0; child < 3 && depth < 6 && end - start > 4; child++) {
        start += (int64_t)tsm_test_random_below(&f->seed, 2);
        int64_t length = 1 + (int64_t)tsm_test_random_below(&f->seed, (uint64_t)(end - start) / 2);
        f->self[name] -= length;
        grow(f, start, start + length, depth + 1);
        start += length;
    }
}

TSM_TEST(self_time_of_random_trees_in_any_order)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        forest f = {.seed = seed};
        grow(&f, 0, 10000000, 0);
        tsm_buf shuffled = {0};
        for (size_t left = f.count; left > 0; left--) {
            size_t pick = tsm_test_random_below(&f.seed, left);
            tsm_buf_add_text(&shuffled, f.events[pick]);
            f.events[pick] = f.events[left - 1];
        }
        const char *expected =
            tsm_test_printf("%" PRId64 "\n%" PRId64 "\n%" PRId64 "\n", f.self[0], f.self[1], f.self[2]);
        tsm_assert_rows("self_ns", expected, "stats", tsm_test_trace(tsm_test_keep(&shuffled).data), "--self",
                        "--sort=name");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_time_and_recursion_counted_once),
        cmocka_unit_test(self_time_is_clipped_and_does_not_depend_on_filters),
        cmocka_unit_test(the_tree_merges_by_path),
        cmocka_unit_test(equal_spans_nest_as_the_producer_writes_them),
        cmocka_unit_test(a_span_that_never_ends_keeps_its_children),
        cmocka_unit_test(crossing_spans_never_make_self_time_negative),
        cmocka_unit_test(self_time_of_random_trees_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
