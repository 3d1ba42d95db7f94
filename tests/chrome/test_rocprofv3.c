/* rocprofv3's own JSON. */
#include "transcript.h"

#include "read/rocprofv3/rocprofv3.h"
#include "support/events.h"

#define RECORD(kind, operation, id, start, end, more) \
    "{'size':1,'kind':" #kind ",'operation':" #operation ",'thread_id':7,'correlation_id':{'internal':" #id \
    ",'external':0},'start_timestamp':" #start ",'end_timestamp':" #end more "}"
#define DISPATCH(kernel) \
    ",'dispatch_info':{'agent_id':{'handle':91},'queue_id':{'handle':4},'kernel_id':" #kernel ",'grid_size':{'x':8}}"
#define AGENTS(to, from) ",'dst_agent_id':{'handle':" #to "},'src_agent_id':{'handle':" #from "},'bytes':64"

static const char tables[] =
    "'metadata':{'node':{'pid':1},'pid':5},'counters':[[1,true],{'a':'\\'}'}],"
    "'agents':[{'id':{'handle':90},'type':1,'node_id':0},{'id':{'handle':91},'type':2,'node_id':2}],"
    "'strings':{'buffer_records':[{'kind':'HIP','operations':['hipMemcpy','hipLaunchKernel']},"
    "{'kind':'MARKER','operations':['roctxMarkA','roctxThreadRangeA','roctxGetThreadId']},{'kind':'COPY','operations':["
    "'D2H','H2H']}],"
    "'marker_api':[{'key':1,'value':'ph\\u0061se'},{'key':4,'value':'done'}]},"
    "'kernel_symbols':[{'kernel_id':8,'kernel_name':'_Z1k','formatted_kernel_name':'rccl_sum()'}]";
static const char records[] = "'buffer_records':{'kernel_dispatch':[" RECORD(
    3, 2, 2, 200, 250,
    DISPATCH(8)) "],"
                 "'hip_api':[" RECORD(0, 1, 2, 110, 120, "") "," RECORD(
                     0, 0, 3, 300, 400,
                     "") "],"
                         "'marker_api':[" RECORD(1, 1, 1, 100, 150, "") "," RECORD(1, 0, 4, 500, 502, "") "," RECORD(
                             1, 2, 5, 510, 511,
                             "") "],"
                                 "'memory_copy':[" RECORD(2, 0, 3, 310, 390, AGENTS(90, 91)) "," RECORD(
                                     2, 1, 6, 600, 610, AGENTS(90, 90)) "]}";

static const char *document(const char *first, const char *second)
{
    return tsm_test_printf("{ 'rocprofiler-sdk-tool' : [{%s,\n%s}]}\n", first, second);
}

static transcript read_v3(const char *text, size_t chunk_size)
{
    return read_json(text, .needs = TSM_NEED_ARGS, .chunk_size = chunk_size, .read = tsm_rocprofv3_read_in_chunks,
                     .tracks = true);
}

TSM_TEST(neither_the_order_of_tables_nor_the_edges_of_chunks_matter)
{
    for (size_t i = 2; i < 80; i++) {
        transcript t = read_v3(i % 2 ? document(records, tables) : document(tables, records), i / 2);
        assert_string_equal(t.spans, "kernel/comm rccl_sum() 200+50 queue GPU 2/stream 4 grid_size=json:{\"x\":8}\n"
                                     "api hipLaunchKernel 110+10 thread 5/7\n"
                                     "api hipMemcpy 300+100 thread 5/7\n"
                                     "marker phase 100+50 thread 5/7\n"
                                     "instant done 500+0 thread 5/7\n"
                                     "api roctxGetThreadId 510+1 thread 5/7\n"
                                     "copy/memory D2H 310+80 queue GPU 2/stream 0 bytes=int:64\n"
                                     "async H2H 600+10 thread 5/7 bytes=int:64\n");
        assert_string_equal(t.problems, "");
        assert_int_equal(t.restarts, i % 2);
    }
}

TSM_TEST(each_process_has_its_own_ids)
{
    const char *other = "'metadata':{'pid':6},'agents':[{'id':{'handle':91},'type':2,'node_id':3}],"
                        "'buffer_records':{'kernel_dispatch':[" RECORD(3, 2, 2, 200, 900, DISPATCH(8)) "," RECORD(
                            3, 2, 3, 0, 0, DISPATCH(8)) "]}";
    const char *path = tsm_test_json("v3.json", document(tables, tsm_test_printf("%s},{%s", records, other)));
    tsm_test_run run = tsm_test_cli("markers", path, "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "name,gpu_ops,gpu_sum_ns"), "phase,1,50\n");
    tsm_assert_contains(run.err, "1 record has no usable times");
    tsm_assert_contains(run.err, "1 record has a name or a device that the file does not list");
    tsm_assert_contains(tsm_test_cli("stats", path).out, "kernel 8");
}

TSM_TEST(a_cut_is_always_told_and_keeps_the_records_before_it)
{
    const char *text = document(tables, records), *whole = read_v3(text, 64).spans;
    for (int size = 1; size < (int)strlen(text) - 1; size++) {
        transcript t = read_v3(tsm_test_printf("%.*s", size, text), 64);
        tsm_assert_contains(t.problems, "the file is cut off at byte");
        assert_true(tsm_str_starts(tsm_str_of(whole), t.spans));
        assert_int_equal(t.status, t.spans[0] ? TSM_OK : TSM_TRUNCATED);
    }
}

TSM_TEST(damage_reads_the_same_in_chunks_of_any_size)
{
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        tsm_buf text = {0};
        tsm_buf_add_text(&text, document(tables, records));
        text.data[tsm_test_random_below(&seed, text.size)] = "{}[]',:-9\\"[tsm_test_random_below(&seed, 10)];
        const char *damaged = tsm_test_keep(&text).data;
        transcript small = read_v3(damaged, 7), large = read_v3(damaged, 4096);
        assert_string_equal(small.spans, large.spans);
        assert_string_equal(small.problems, large.problems);
    }
}

TSM_TEST(a_mark_or_a_log_may_come_first)
{
    const char *text = document(tables, records), *spans = read_v3(text, 64).spans;
    const char *marked = tsm_test_printf("\xEF\xBB\xBF%s", text), *logged = tsm_test_printf("[W] {'x\r\n%s", text);
    assert_string_equal(read_v3(marked, 2).spans, spans);
    assert_string_equal(read_v3(marked, 64).problems, "");
    assert_string_equal(read_v3(logged, 2).spans, spans);
    tsm_assert_contains(tsm_test_cli("stats", tsm_test_json("v3.log", logged)).err,
                        "which begins at byte 9, was skipped");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_the_order_of_tables_nor_the_edges_of_chunks_matter),
        cmocka_unit_test(each_process_has_its_own_ids),
        cmocka_unit_test(a_cut_is_always_told_and_keeps_the_records_before_it),
        cmocka_unit_test(damage_reads_the_same_in_chunks_of_any_size),
        cmocka_unit_test(a_mark_or_a_log_may_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
