/* What each phase and each producer's habits mean. Times are microseconds going in, and nanoseconds coming out. */
#include "transcript.h"

TSM_TEST(times_come_exactly_from_the_digits)
{
    static const struct {
        const char *written, *ns;
    } times[] = {
        {"0", "0"},
        {"12345678", "12345678000"},
        {"123456789.5", "123456789500"},
        {"1712195495505582.988", "1712195495505582988"},
        {"0.040000000000000001", "40"},
        {"1.2999999523162842", "1300"},
        {"0.9995", "1000"},
        {"0.00049999", "0"},
        {"1.7900000000000015e+15", "1790000000000001500"},
        {"1E-3", "1"},
        {"-4.25", "-4250"},
        {"'10.5'", "10500"},
        {"'1e3'", "1000000"},
        {"7 ", "7000"},
        {"4611686018427387.903", "4611686018427387903"},
    };
    for (size_t i = 0; i < TSM_COUNT(times); i++) {
        transcript t = read_json(tsm_test_printf("[{'ph':'i','name':'a','ts':%s}]", times[i].written), 0);
        assert_string_equal(t.spans, tsm_test_printf("instant a %s+0\n", times[i].ns));
        assert_string_equal(t.problems, "");
    }
}

TSM_TEST(unusable_times_are_counted_and_cover_nothing)
{
    transcript t = read_json("[{'ph':'X','name':'kept','ts':10,'dur':5},{'ph':'X','name':'open','ts':20},"
                             "{'ph':'X','ts':null,'dur':1},{'ph':'i'},{'ph':'i','ts':4611686018427387.904},"
                             "{'ph':'i','ts':1e30},{'ph':'i','ts':'soon'},{'ph':'X','ts':1,'dur':-1},"
                             "{'ph':'X','ts':4e15,'dur':4e15},{'ph':'M','ts':0},{'ph':'P','ts':0},{'name':'x'}]",
                             0);
    assert_string_equal(t.spans, "host kept 10000+5000\nhost open 20000+\n");
    tsm_assert_contains(t.problems, "lost: 5 events have no usable time and were left out (first at byte 75)");
    tsm_assert_contains(t.problems, "lost: 2 slices have a negative or unusable duration");
    tsm_assert_contains(t.problems, "remark: 1 event is a sample");
    tsm_assert_contains(t.problems, "lost: 1 entry has no phase");
    tsm_assert_contains(t.facts, " 10000 to 20000");
}

TSM_TEST(ordered_begins_and_ends_need_one_reading)
{
    transcript t = read_json("[{'ph':'E','ts':0,'pid':1,'tid':2},{'ph':'B','name':'outer','ts':5,'pid':'1','tid':'2'},"
                             "{'ph':'B','name':'other','ts':1,'pid':1,'tid':3},"
                             "{'ph':'B','name':'inner','ts':6,'pid':1,'tid':2},"
                             "{'ph':'E','name':'any','ts':6,'pid':1,'tid':2},{'ph':'E','ts':9,'pid':1,'tid':2}]",
                             0);
    assert_string_equal(t.spans, "host inner 6000+0\nhost outer 5000+4000\nhost other 1000+\n");
    assert_string_equal(t.problems, "lost: 1 end event has no beginning and was left out (at byte 1)\n");
    assert_int_equal(t.restarts, 0);
}

TSM_TEST(disorder_restarts_only_the_first_pass)
{
    const char *json = "[{'ph':'B','name':'a','ts':5},{'ph':'E','ts':90},{'ph':'E','ts':8},"
                       "{'ph':'E','ts':4,'tid':2},{'ph':'B','name':'b','ts':2,'tid':2},{'ph':'i','ts':nan}]";
    for (unsigned passes = 1; passes <= 2; passes++) {
        transcript t = read_json(json, .passes = passes);
        assert_string_equal(t.spans, "host b 2000+2000\nhost a 5000+3000\n");
        tsm_assert_contains(t.problems, "lost: 1 end event has no beginning and was left out (at byte 30)");
        tsm_assert_contains(t.problems, "lost: 1 event has no usable time");
        tsm_assert_contains(t.facts, " 2000 to 8000");
        assert_int_equal(t.restarts, passes == 1);
    }
}

TSM_TEST(async_events_pair_by_category_id_and_name)
{
    transcript t = read_json(
        "[{'ph':'b','cat':'c','id':1,'name':'a','ts':1},{'ph':'b','cat':'c','id':1,'name':'b','ts':2},"
        "{'ph':'b','cat':'d','id':1,'name':'a','ts':3},{'ph':'n','cat':'c','id':1,'name':'tick','ts':4},"
        "{'ph':'e','cat':'c','id':'1','name':'a','ts':5,'pid':9},{'ph':'e','cat':'c','id':1,'ts':6},"
        "{'ph':'S','id2':{'local':'0x1'},'name':'p1','ts':7,'pid':1},"
        "{'ph':'S','id2':{'local':'0x1'},'name':'p2','ts':8,'pid':2},{'ph':'F','id2':{'local':'0x1'},'ts':9,'pid':1},"
        "{'ph':'e','cat':'d','scope':'other','id':1,'ts':10}]",
        0);
    assert_string_equal(t.spans, "instant tick 4000+0\nasync a 1000+4000\nasync b 2000+4000\nasync p1 7000+2000\n"
                                 "async p2 8000+\nasync a 3000+\n");
    tsm_assert_contains(t.problems, "lost: 1 end event");
    assert_int_equal(t.restarts, 0);
}

TSM_TEST(async_pairs_written_when_they_end_are_sorted)
{
    transcript t = read_json("[{'ph':'b','id':0,'name':'f','ts':2},{'ph':'e','id':0,'name':'f','ts':3},"
                             "{'ph':'e','id':0,'name':'f','ts':9},{'ph':'b','id':0,'name':'f','ts':1}]",
                             0);
    assert_string_equal(t.spans, "async f 2000+1000\nasync f 1000+8000\n");
    assert_string_equal(t.problems, "");
}

TSM_TEST(flows_become_links_only_when_asked)
{
    const char *json =
        "[{'ph':'f','cat':'k','id':7,'tid':'gpu','ts':1},{'ph':'s','cat':'k','id':7,'name':'skew','ts':2,"
        "'tid':'cpu'},{'ph':'f','cat':'k','id':7,'tid':'gpu','ts':3},{'ph':'f','id':7,'ts':3},"
        "{'ph':'s','id':8,'name':'n','tid':1,'ts':4},{'ph':'t','id':8,'name':'n','tid':2,'ts':5},"
        "{'ph':'f','id':8,'tid':3,'ts':6},"
        "{'ph':'X','name':'x','bind_id':'0x9','flow_out':true,'tid':4,'ts':7,'dur':1},"
        "{'ph':'X','name':'y','bind_id':'0x9','id':3,'flow_in':true,'tid':5,'ts':8,'dur':1}]";
    transcript t = read_json(json, .needs = TSM_NEED_LINKS);
    assert_string_equal(t.others, "skew 7: cpu@2000 -> gpu@1000\nskew 7: cpu@2000 -> gpu@3000\n"
                                  "n 8: 1@4000 -> 2@5000\nn 8: 2@5000 -> 3@6000\nx 0x9: 4@7000 -> 5@8000\n");
    tsm_assert_contains(t.problems, "remark: 1 flow event has no start");
    transcript plain = read_json(json, 0);
    assert_string_equal(plain.others, "");
    assert_string_equal(plain.facts, t.facts);
}

TSM_TEST(each_key_of_a_counter_is_a_series)
{
    transcript t = read_json("[{'ph':'C','name':'heap','pid':1,'ts':1,'args':{'used':1.5,'free':'2','note':'x'}},"
                             "{'ph':'C','name':'depth','id':3,'pid':1,'ts':2,'args':{'value':-4}},"
                             "{'ph':'C','name':'fps','pid':2,'ts':3,'args':{'fps':6e1}}]",
                             .needs = TSM_NEED_SAMPLES);
    assert_string_equal(t.others, "heap used: 1@1000 = 1.5\nheap free: 1@1000 = 2\ndepth[3]: 1@2000 = -4\n"
                                  "fps: 2@3000 = 60\n");
    tsm_assert_contains(t.problems, "lost: 1 counter value");
}

TSM_TEST(arguments_are_typed_and_an_end_adds_to_them)
{
    transcript t = read_json("[{'ph':'B','name':'a','ts':1,'args':{'detail':'x\\u00e9.h','n':1,'gone':null,'no':nan}},"
                             "{'ph':'E','ts':2,'args':{'n':-2,'r':2.5,'ok':true,'wide':18446744073709551000,"
                             "'huge':1e999,'list':[1, inf, {'p\\q': 'a\tb', 'e': },]}}]",
                             .needs = TSM_NEED_TEXT | TSM_NEED_ARGS);
    assert_string_equal(t.spans, "host a 1000+1000 <xé.h> detail=text:xé.h n=int:-2 r=real:2.5 ok=bool:1 "
                                 "wide=json:18446744073709551000 huge=json:1e999 "
                                 "list=json:[1,null,{\"p\\\\q\":\"a\\u0009b\",\"e\":null}]\n");
}

TSM_TEST(kineto_kinds_and_a_device_numbered_like_the_process)
{
    transcript t = read_json(
        "{'schemaVersion':1,'distributedInfo':{'backend':'nccl','rank':3},'traceEvents':["
        "{'ph':'X','cat':'user_annotation','name':'ProfilerStep#12','pid':1,'tid':1,'ts':1,'dur':9},"
        "{'ph':'X','cat':'cpu_op','name':'nccl:all_reduce','pid':1,'tid':1,'ts':2,'dur':1,'args':{'stream':7}},"
        "{'ph':'X','cat':'cuda_runtime','name':'launch','pid':1,'tid':1,'ts':3,'dur':1},"
        "{'ph':'X','cat':'kernel','name':'RCCL_main','pid':1,'tid':7,'ts':4,'dur':1},"
        "{'ph':'X','cat':'kernel','name':'lost','pid':1,'tid':7,'ts':0,'dur':0},"
        "{'ph':'X','cat':'gpu_memset','name':'fill','pid':1,'tid':7,'ts':5,'dur':1},"
        "{'ph':'X','cat':'gpu_user_annotation','name':'ProfilerStep#12','pid':1,'tid':7,'ts':4,'dur':2},"
        "{'ph':'X','cat':'Trace','name':'all','pid':'Spans','tid':'P','ts':1,'dur':9},"
        "{'ph':'i','s':'g','name':'end','pid':'','tid':'','ts':10},{'ph':'i','s':'p','name':'p','pid':1,'ts':10},"
        "{'ph':'M','name':'process_name','pid':1,'tid':0,'args':{'name':'python'}},"
        "{'ph':'M','name':'process_labels','pid':1,'tid':0,'args':{'labels':'GPU 1'}},"
        "{'ph':'M','name':'process_labels','pid':1,'tid':0,'args':{'labels':'CPU'}},"
        "{'ph':'M','name':'thread_name','pid':'1','tid':'1','args':{'name':'main'}}"
        "],'baseTimeNanoseconds':1711964646000000001}",
        .tracks = true);
    assert_string_equal(t.spans, "marker/step12 ProfilerStep#12 1000+9000 thread python (1)/main (1)\n"
                                 "host nccl:all_reduce 2000+1000 thread python (1)/main (1)\n"
                                 "api launch 3000+1000 thread python (1)/main (1)\n"
                                 "kernel/comm RCCL_main 4000+1000 queue GPU 1/stream 7\n"
                                 "device lost 0+0 queue GPU 1/stream 7\n"
                                 "copy/memory fill 5000+1000 queue GPU 1/stream 7\n"
                                 "device ProfilerStep#12 4000+2000 queue GPU 1/stream 7\n"
                                 "host/summary all 1000+9000 thread Spans/P\n"
                                 "instant end 10000+0 root\ninstant p 10000+0 process python (1)\n");
    assert_string_equal(t.facts, "Chrome JSON from PyTorch (Kineto), rank 3, base 1711964646000000001, 1000 to 10000");
    tsm_assert_contains(t.problems, "lost: 1 device operation has time and duration 0");
}

TSM_TEST(common_words_mean_more_only_in_their_producers_files)
{
    const char *form = "{'traceEvents':[{'ph':'X','cat':'Runtime','name':'call','ts':1,'dur':1},"
                       "{'ph':'X','name':'Total Parse','ts':1,'dur':1}],'%s':5}";
    assert_string_equal(read_json(tsm_test_printf(form, "other"), 0).spans,
                        "host call 1000+1000\nhost Total Parse 1000+1000\n");
    assert_string_equal(read_json(tsm_test_printf(form, "schemaVersion"), .passes = 2).spans,
                        "api call 1000+1000\nhost Total Parse 1000+1000\n");
    transcript clang = read_json(tsm_test_printf(form, "beginningOfTime"), 0);
    assert_string_equal(clang.spans, "host call 1000+1000\nhost/summary Total Parse 1000+1000\n");
    tsm_assert_contains(clang.facts, "from clang, rank -1, base 5000,");
}

TSM_TEST(kineto_of_2021)
{
    transcript t = read_json("[{'ph':'X','cat':'Runtime','name':'launch','pid':9,'tid':'9','ts':1,'dur':1},"
                             "{'ph':'X','cat':'Operator','name':'aten::mm','pid':9,'tid':9,'ts':1,'dur':1},"
                             "{'ph':'X','cat':'Operator','name':'ProfilerStep#0','pid':9,'tid':9,'ts':1,'dur':1},"
                             "{'ph':'X','cat':'Kernel','name':'gemm','pid':0,'tid':'stream 7','ts':1,'dur':1}]",
                             .tracks = true);
    assert_string_equal(t.spans, "api launch 1000+1000 thread 9/9\nhost aten::mm 1000+1000 thread 9/9\n"
                                 "marker/step0 ProfilerStep#0 1000+1000 thread 9/9\n"
                                 "kernel gemm 1000+1000 queue GPU 0/stream 7\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_come_exactly_from_the_digits),
        cmocka_unit_test(unusable_times_are_counted_and_cover_nothing),
        cmocka_unit_test(ordered_begins_and_ends_need_one_reading),
        cmocka_unit_test(disorder_restarts_only_the_first_pass),
        cmocka_unit_test(async_events_pair_by_category_id_and_name),
        cmocka_unit_test(async_pairs_written_when_they_end_are_sorted),
        cmocka_unit_test(flows_become_links_only_when_asked),
        cmocka_unit_test(each_key_of_a_counter_is_a_series),
        cmocka_unit_test(arguments_are_typed_and_an_end_adds_to_them),
        cmocka_unit_test(kineto_kinds_and_a_device_numbered_like_the_process),
        cmocka_unit_test(common_words_mean_more_only_in_their_producers_files),
        cmocka_unit_test(kineto_of_2021),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
