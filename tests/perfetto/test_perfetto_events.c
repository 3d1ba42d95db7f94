/* What each part of the format becomes. */
#include "packets.h"

TSM_TEST(ends_close_the_innermost_span_that_fits)
{
    transcript t = read_trace(BEGIN(10, 1, "outer") BEGIN(11, 1, "inner") EVENT(12, "9:2 11:1 23'none'")
                                  EVENT(13, "9:2 11:1 22'other'") EVENT(14, "9:2 11:1 23'outer'") END(17, 1)
                                      BEGIN(20, 1, "open") EVENT(21, "9:3 11:1 23'mark'"));
    assert_string_equal(t.spans, "host outer 10+4\nhost inner 11+6\ninstant mark 21+0\nhost open 20+\n");
    tsm_assert_contains(t.problems, "lost: 2 end events have no beginning");
    assert_int_equal(t.restarts, 0);
}

TSM_TEST(unsorted_tracks_are_read_again_once_and_overlaps_are_told)
{
    const char *text = BEGIN(1000, 1, "a") END(3000, 1) BEGIN(2000, 1, "b") END(7000, 1);
    transcript t = read_trace(text);
    assert_string_equal(t.spans, "host b 2000+1000\nhost a 1000+6000\n");
    tsm_assert_contains(t.problems, "repaired: 2 spans overlap");
    assert_int_equal(t.restarts, 1);
    assert_int_equal(read_trace(text, .passes = 2).restarts, 0);
}

TSM_TEST(interned_ids_last_until_the_state_is_cleared_or_lost)
{
    transcript t = read_trace(PACKET("8:1 13:2 11{9:3 10:7}") PACKET("8:2 11{9:3 10:7} 13:3 12{2{1:7 2'one'}}") PACKET(
        "8:3 13:2 42:1 11{9:3 10:7}") PACKET("8:4 41:1 12{2{1:7 2'two'}} 11{9:3 10:7}"));
    assert_string_equal(t.spans, "instant one 2+0\ninstant two 4+0\n");
    tsm_assert_contains(t.problems, "lost: 2 packets depend");
}

TSM_TEST(every_packet_advances_an_incremental_clock)
{
    transcript t = read_trace(PACKET("6{1{1:6 2:5000} 1{1:1 2:9000}}") PACKET(
        "13:1 59{58:64} 6{1{1:64 2:2 3:1 4:1000} 1{1:6 2:6000}}") BEGIN(1, 1, "a") PACKET("8:2") END(3, 1));
    assert_string_equal(t.spans, "host a 7000+5000\n");
    assert_string_equal(t.facts, "Perfetto, rank -1, base 4000, 7000 to 12000");
}

#define MARK_ON(clock, time) PACKET("8:" #time " 58:" #clock " 11{9:3 23'm'}")

TSM_TEST(snapshots_chain_step_and_may_come_late)
{
    transcript t = read_trace(MARK_ON(200, 50) PACKET("6{1{1:200 2:100} 1{1:3 2:1100}}") PACKET(
        "6{1{1:200 2:300} 1{1:3 2:1310}}") PACKET("6{1{1:3 2:1} 1{1:6 2:10001}}") MARK_ON(200, 299) MARK_ON(200, 300));
    assert_string_equal(t.spans, "instant m 11050+0\ninstant m 11299+0\ninstant m 11310+0\n");
    assert_string_equal(t.problems, "");
    tsm_assert_contains(read_trace(MARK_ON(200, 50)).problems, "1 event has no usable time");
}

TSM_TEST(machines_have_their_own_tracks_and_share_the_wall_clock)
{
    transcript t = read_trace(PACKET("6{1{1:6 2:100} 1{1:1 2:5000}}") PACKET("98:2 6{1{1:6 2:900} 1{1:1 2:5010}}")
                                  BEGIN(100, 1, "here") PACKET("98:2 8:900 11{9:1 11:1 23'there'}") END(150, 1)
                                      PACKET("98:2 8:905 11{9:2 11:1}"),
                              .tracks = true);
    assert_string_equal(t.spans, "host here 100+50 on 1\nhost there 110+5 on machine 2/1\n");
}

TSM_TEST(descriptors_may_be_late_repeated_or_circular)
{
    transcript t = read_trace(BEGIN(1, 2, "a") END(2, 2) TRACK(2, "4{1:10 2:11 5'main'}") TRACK(2, "5:9")
                                  TRACK(1, "3{1:10 2'./app' 2'-v'}") TRACK(3, "5:4 2'x'") TRACK(4, "5:3 2'y'")
                                      BEGIN(3, 3, "b") END(4, 3),
                              .tracks = true);
    assert_string_equal(t.spans, "host a 1+1 thread ./app (10)/main (11)\nhost b 3+1 on y/x\n");
}

#define ALIKE(begin, end) PACKET("8:" #begin " 13:2 11{9:1 10:1}") PACKET("8:" #end " 13:2 11{9:2}")
#define STATE(name, track) PACKET("13:1 59{11{11:" #track "}} 12{2{1:1 2'" name "'}}")
/* Packets near the end of the data are never compared with others. */
#define PADDING PACKET("33{1'0123456789012345678901234567890123456789012345678'}")

TSM_TEST(packets_that_differ_only_in_time_follow_each_change_of_state)
{
    transcript t = read_trace(STATE("a", 1) ALIKE(1, 2) ALIKE(3, 5) ALIKE(6, 4611686018427387904) STATE("b", 2)
                                  ALIKE(10, 13) ALIKE(14, 18) PACKET("42:1") ALIKE(20, 21) ALIKE(22, 23) PADDING,
                              .tracks = true);
    assert_string_equal(t.spans,
                        "host a 1+1 on 1\nhost a 3+2 on 1\nhost b 10+3 on 2\nhost b 14+4 on 2\nhost a 6+ on 1\n");
    tsm_assert_contains(t.problems, "1 event has no usable time");
    tsm_assert_contains(t.problems, "4 packets depend");
}

TSM_TEST(packets_that_differ_only_in_time_are_each_counted)
{
    transcript t = read_trace(PACKET("13:1") ALIKE(1, 2) ALIKE(3, 4) ALIKE(5, 6) PADDING);
    tsm_assert_contains(t.problems, "3 names or other interned texts are not in the file");
    t = read_trace(PACKET("8:1 11{9:3} 8:7") PACKET("8:2 11{9:3} 8:7") PADDING);
    assert_string_equal(t.spans, "instant  7+0\ninstant  7+0\n");
}

TSM_TEST(an_end_finds_its_name_however_that_is_written)
{
    assert_string_equal(read_trace(STATE("a", 1) EVENT(1, "9:1 10:1") BEGIN(2, 1, "b") EVENT(4, "9:2 23'a'")).spans,
                        "host a 1+3\nhost b 2+\n");
}

TSM_TEST(what_is_passed_over_is_counted)
{
    tsm_assert_contains(read_trace(PACKET("60'\x08\x01\x12\x7F'") END(1, 1)).problems,
                        "1 stretch of the file is damaged");
    tsm_assert_contains(read_trace(EVENT(1, "9:3 31:5 12:1 12:2"), .needs = DETAILS).problems,
                        "1 counter value names no track");
}

TSM_TEST(annotations_become_arguments)
{
    transcript t = read_trace(
        PACKET("13:1 12{3{1:1 2'detail'} 29{1:1 2'said'}}")
            EVENT(1, "9:1 23'a' 4{1:1 17:1} 4{10'n' 4:-3} 4{10'p' 7:255} "
                     "4{10'u' 3:18446744073709551615} 4{10'd' 11{10'k' 12{5=1.5} 12{2:1}}} 4{10'j' 9'[1, 2]'} "
                     "4{10'bad' 9'{x'} 4{10'old' 8{1:1 2'k' 3{8'v'}}}") EVENT(2, "9:2 4{10'n' 4:4}"),
        .needs = DETAILS);
    assert_string_equal(t.spans, "host a 1+1 <said> detail=text:said n=int:4 p=text:0xff u=json:18446744073709551615 "
                                 "d=json:{\"k\":[1.5,true]} j=json:[1,2] bad=text:{x old=json:{\"k\":\"v\"}\n");
}

TSM_TEST(flows_and_counters)
{
    transcript t = read_trace(TRACK(5, "2'load' 8{}") TRACK(6, "8{1:1 4:10 5:1}") PACKET("13:1 59{11{31:6}}")
                                  EVENT(30, "9:3 11:3 23'c' 48#9 12:2") EVENT(10, "9:3 11:1 23'a' 47#9 12:3")
                                      EVENT(20, "9:3 11:2 23'b' 36:9") EVENT(40, "9:3 11:1 23'd' 47#9")
                                          EVENT(50, "9:4 11:5 44=0.5"),
                              .needs = DETAILS);
    assert_string_equal(t.others, "a 9: 1@10 -> 2@20\nb 9: 2@20 -> 3@30\n"
                                  "thread_time: @30 = 20\nthread_time: @10 = 50\nload: @50 = 0.5\n");
}

TSM_TEST(legacy_phases)
{
    transcript t =
        read_trace(PACKET("13:1 44{1:1 2:2 6:100}") PACKET("11{1:5 23'x' 6{2:88 3:2}}")
                       PACKET("11{1:1 23'job' 6{2:98 6:1}}") PACKET("11{1:1 23'job' 6{2:98 6:2}}")
                           PACKET("11{1:3 6{2:101 6:1}}") PACKET("11{16:200 23'n' 4{10'value' 4:7} 6{2:67}}"),
                   .needs = DETAILS);
    assert_string_equal(t.spans, "host x 105000+2000\nasync job 106000+4000\nasync job 107000+\n");
    assert_string_equal(t.others, "n: 1@200000 = 7\n");
}

TSM_TEST(other_data_is_named)
{
    transcript t = read_trace(PACKET("1{1:0}") PACKET("66{}") PACKET("33{}") PACKET("5{2{}}"));
    assert_string_equal(t.problems,
                        "lost: 1 packet holds ftrace events, which can have slices but are not read (at byte 0)\n"
                        "remark: 1 packet holds stack samples, which are not read (at byte 8)\n");
}

TSM_TEST(rocprofv3_work_is_joined_to_its_marker)
{
    const char *path = tsm_test_write(
        "roc.pftrace",
        encode(TRACK(1, "4{1:1 2:1}") EVENT(20, "9:1 11:1 22'hip_api' 23'hipLaunchKernel' 4{10'corr_id' 3:2}")
                   END(30, 1) EVENT(10, "9:1 11:1 22'marker_api' 23'step' 4{10'corr_id' 3:1}") END(40, 1)
                       EVENT(50, "9:1 11:2 22'kernel_dispatch' 23'k' 4{10'agent' 6'Agent-2'} 4{10'corr_id' 3:2}")
                           END(57, 2)));
    assert_string_equal(tsm_test_columns(tsm_test_csv("markers", path), "name,host_ns,gpu_sum_ns"), "step,30,7\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("gpu", path), "device,busy_ns"), "2,7\n");
}

TSM_TEST(a_launch_with_no_call_is_no_span)
{
    const char *path = tsm_test_write(
        "lone.pftrace",
        encode(TRACK(1, "4{1:1 2:1}") BEGIN(10, 1, "submit")
                   EVENT(15, "9:3 11:1 22'tracesum.launch' 4{10'tracesum.launch' 4:1}") END(20, 1)
                       EVENT(50, "9:1 11:2 22'tracesum.kernel' 23'k' 4{10'tracesum.launch' 4:1}") END(57, 2)));
    assert_string_equal(tsm_test_columns(tsm_test_csv("stats", path), "name"), "submit\nk\n");
    tsm_assert_contains(tsm_test_columns(tsm_test_csv("tree", path), "path,gpu_ns"), "submit,7\n");
}

TSM_TEST(a_converted_trace_gives_the_same_answers)
{
    const char *from = tsm_test_json(
        "from.json",
        "[{'ph':'X','cat':'user_annotation','name':'ProfilerStep#1','pid':1,'tid':1,'ts':0,'dur':50},"
        "{'ph':'X','cat':'cuda_runtime','name':'launch','pid':1,'tid':1,'ts':1,'dur':2,'args':{'correlation':5}},"
        "{'ph':'X','cat':'kernel','name':'k','pid':3,'tid':7,'ts':10,'dur':10,'args':{'correlation':5}},"
        "{'ph':'X','cat':'kernel','name':'nccl','pid':3,'tid':7,'ts':15,'dur':10,'args':{'correlation':5}},"
        "{'ph':'C','name':'c','pid':1,'ts':4,'args':{'value':2.5}}]");
    const char *to = tsm_test_path("to.pftrace");
    tsm_test_clean_output(tsm_test_cli("convert", from, "-o", to));
    static const char *const commands[] = {"stats", "gpu", "markers", "tree", "counters"};
    for (size_t i = 0; i < TSM_COUNT(commands); i++)
        assert_string_equal(tsm_test_csv(commands[i], to), tsm_test_csv(commands[i], from));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_close_the_innermost_span_that_fits),
        cmocka_unit_test(unsorted_tracks_are_read_again_once_and_overlaps_are_told),
        cmocka_unit_test(interned_ids_last_until_the_state_is_cleared_or_lost),
        cmocka_unit_test(every_packet_advances_an_incremental_clock),
        cmocka_unit_test(snapshots_chain_step_and_may_come_late),
        cmocka_unit_test(machines_have_their_own_tracks_and_share_the_wall_clock),
        cmocka_unit_test(descriptors_may_be_late_repeated_or_circular),
        cmocka_unit_test(packets_that_differ_only_in_time_follow_each_change_of_state),
        cmocka_unit_test(packets_that_differ_only_in_time_are_each_counted),
        cmocka_unit_test(an_end_finds_its_name_however_that_is_written),
        cmocka_unit_test(what_is_passed_over_is_counted),
        cmocka_unit_test(annotations_become_arguments),
        cmocka_unit_test(flows_and_counters),
        cmocka_unit_test(legacy_phases),
        cmocka_unit_test(other_data_is_named),
        cmocka_unit_test(rocprofv3_work_is_joined_to_its_marker),
        cmocka_unit_test(a_launch_with_no_call_is_no_span),
        cmocka_unit_test(a_converted_trace_gives_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
