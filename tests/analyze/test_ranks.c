#include "support/events.h"

#include <sys/stat.h>

static void add_kernel(tsm_buf *events, const char *name, int id, int start, int end, const char *args)
{
    tsm_buf_printf(
        events,
        "{'ph':'X','cat':'cuda_runtime','name':'launch','pid':1,'tid':1,'ts':%d,'dur':1,'args':{'correlation':%d}},"
        "{'ph':'X','cat':'kernel','name':'%s','pid':0,'tid':7,'ts':%d,'dur':%d,'args':{%s'correlation':%d}},",
        start, id, name, start, end - start, args, id);
}

/* In each of two steps a rank computes for 100 us plus its number, but rank 2 for 200 in the second. The all-reduce
 * that follows ends 10 us after the last has come. Each pair of ranks then has a group of its own. */
static void write_rank(const char *folder, const char *file, int rank)
{
    tsm_buf events = {0};
    tsm_buf_add_text(&events, TSM_MARKER("ProfilerStep#1", 1, 0, 1000) TSM_MARKER("ProfilerStep#2", 1, 1000, 1000));
    for (int step = 0; step < 2; step++) {
        int from = 1000 * step, arrives = from + (step == 1 && rank == 2 ? 200 : 100 + rank),
            last = from + (step == 1 ? 200 : 103);
        add_kernel(&events, "gemm", 3 * step + 1, from, arrives, "");
        add_kernel(&events, "ncclKernel", 3 * step + 2, arrives, last + 10,
                   "'Collective name':'allreduce','Process Group Name':'0',");
        add_kernel(&events, "ncclKernel", 3 * step + 3, from + 500, from + 505 + rank / 2,
                   tsm_test_printf("'Collective name':'allreduce','Process Group Name':'pair %d',", rank / 2));
    }
    mkdir(tsm_test_path(folder), 0700);
    tsm_test_kineto(tsm_test_printf("%s/%s.json", folder, file), tsm_test_keep(&events).data,
                    tsm_test_printf(",'distributedInfo':{'rank':%d,'world_size':4}", rank));
}

static const char *job(void)
{
    for (int rank = 0; rank < 4; rank++)
        write_rank("job", tsm_test_printf("%d", rank), rank);
    return tsm_test_path("job");
}

TSM_TEST(a_straggler_computes_much_longer_than_the_median)
{
    tsm_assert_rows("rank,compute_ns,straggler", "2,302000,yes\n3,206000,no\n1,202000,no\n0,200000,no\n", "ranks",
                    job());
    tsm_assert_rows("step,rank,straggler", "2,2,yes\n1,3,no\n2,3,no\n", "ranks", job(), "--by=step", "--top=3");
}

TSM_TEST(collectives_split_into_transfer_and_waiting)
{
    /* The waits are 3, 2, 1 and 0 us, and then 100, 99, 0 and 97. */
    tsm_assert_rows("group,count,ranks,transfer_ns,wait_ns,max_wait_ns,last_rank,times_last",
                    "0,2,4,20000,75500,100000,2,1\npair 0,2,2,10000,0,0,,0\npair 1,2,2,12000,0,0,,0\n", "ranks", job(),
                    "--by=collective");
}

TSM_TEST(the_overview_of_a_job_leads_with_its_ranks)
{
    const char *rows = tsm_test_columns(tsm_test_csv("overview", job()), "section,name,text");
    assert_memory_equal(rows, "Ranks,compute,", 14);
    tsm_assert_contains(rows, "Ranks,stragglers,rank 2\n");
    tsm_assert_contains(rows, "most often last,\"rank 2, in 1 of 6\"");
}

TSM_TEST(repeated_and_missing_ranks_and_lone_collectives_are_reported)
{
    write_rank("odd", "a", 0);
    write_rank("odd", "b", 0);
    write_rank("odd", "c", 2);
    tsm_test_run run = tsm_test_cli("ranks", tsm_test_path("odd"), "--by=collective");
    tsm_assert_contains(run.err, "1 rank is in more than one file: 0\n");
    tsm_assert_contains(run.err, "2 ranks are missing: 1, 3\n");
    tsm_assert_contains(run.err, "4 collectives are not matched");
}

TSM_TEST(a_job_with_one_rank_left_says_what_became_of_the_others)
{
    write_rank("lone", "0", 0);
    tsm_test_file("lone/1.json",
                  "{\"traceEvents\":[{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1},{\"ph");
    tsm_test_run run = tsm_test_cli("ranks", tsm_test_path("lone"));
    tsm_assert_contains(run.err, "1.json: the trace is cut off, and what is left holds no device work");
    tsm_assert_contains(run.err, "3 ranks are missing: 1 to 3\n");
    assert_string_equal(tsm_test_cli("ranks", tsm_test_path("lone/0.json")).err, "");
}

TSM_TEST(one_bad_file_among_those_named_is_left_out)
{
    const char *good = tsm_test_printf("%s/0.json", job()), *bad = tsm_test_file("bad.json", "");
    tsm_test_run run = tsm_test_cli("ranks", bad, good, "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "rank"), "0\n");
    tsm_assert_contains(run.err, "bad.json: the file is empty; the file is left out");
    tsm_assert_refused(tsm_test_cli("ranks", good, bad, "--strict"), 1, "bad.json");
    tsm_assert_refused(tsm_test_cli("ranks", good, tsm_test_path("absent.json")), 1, "absent.json");
    assert_int_equal(tsm_test_cli("ranks", good, bad, "-o", bad).exit_code, 1);
}

TSM_TEST(any_number_of_threads_gives_the_same_bytes)
{
    for (int file = 0; file < 40; file++)
        write_rank("many", tsm_test_printf("%d", file), file);
    static const char *const commands[] = {"stats", "gpu", "markers", "tree", "ranks", "spans", "overview"};
    for (size_t i = 0; i < TSM_COUNT(commands); i++) {
        tsm_test_run one = tsm_test_cli(commands[i], tsm_test_path("many"), "--rename=#\\d+=", "-j1");
        tsm_test_run five = tsm_test_cli(commands[i], tsm_test_path("many"), "--rename=#\\d+=", "-j5");
        assert_int_equal(one.exit_code, 0);
        assert_string_equal(one.out, five.out);
        assert_string_equal(one.err, five.err);
    }
}

TSM_TEST(a_rank_in_several_files_counts_once)
{
    static const int ranks[] = {0, 1, 2, 3, 2, 2, 2};
    for (size_t i = 0; i < TSM_COUNT(ranks); i++)
        write_rank("repeated", tsm_test_printf("%zu", i), ranks[i]);
    const char *folder = tsm_test_path("repeated");
    tsm_assert_rows("rank,straggler", "2,yes\n2,yes\n2,yes\n2,yes\n3,no\n1,no\n0,no\n", "ranks", folder, "-q");
    tsm_assert_rows("ranks,wait_ns,last_rank", "4,75500,2\n", "ranks", folder, "-q", "--by=collective", "--top=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straggler_computes_much_longer_than_the_median),
        cmocka_unit_test(collectives_split_into_transfer_and_waiting),
        cmocka_unit_test(the_overview_of_a_job_leads_with_its_ranks),
        cmocka_unit_test(repeated_and_missing_ranks_and_lone_collectives_are_reported),
        cmocka_unit_test(a_job_with_one_rank_left_says_what_became_of_the_others),
        cmocka_unit_test(one_bad_file_among_those_named_is_left_out),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(a_rank_in_several_files_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
