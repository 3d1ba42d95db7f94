/* Traces that claim or hold too much. */
#include "packets.h"
#include "support/pack.h"

static tsm_str repeat(tsm_str piece, size_t times)
{
    tsm_buf out = {0};
    for (size_t i = 0; i < times; i++)
        tsm_buf_add(&out, piece);
    return tsm_test_keep(&out);
}

static const char *repeat_text(const char *text, size_t times)
{
    return repeat(tsm_str_of(text), times).data;
}

static tsm_str join(tsm_str a, tsm_str b)
{
    tsm_buf out = {0};
    tsm_buf_add(&out, a);
    tsm_buf_add(&out, b);
    return tsm_test_keep(&out);
}

/* A packet of the recording service's, which is passed over. */
static tsm_str filler(size_t size)
{
    return wrap(33, repeat(tsm_str_of(repeat_text("x", 1024)), size / 1024));
}

TSM_TEST(a_packet_may_be_long_and_be_compressed_as_well)
{
    tsm_str plain = join(encode(BEGIN(1, 1, "a")), join(filler(17 << 20), encode(END(5, 1))));
    assert_string_equal(read_bytes(plain, .threads = 2).spans, "host a 1+4\n");
    transcript t = read_bytes(wrap(133, tsm_test_pack_zstd(plain)));
    assert_string_equal(t.spans, "host a 1+4\n");
    assert_string_equal(t.problems, "");
}

TSM_TEST(a_trace_that_expands_too_far_is_refused)
{
    tsm_str frame = tsm_test_pack_zstd(filler(8 << 20));
    transcript t = read_bytes(wrap(133, repeat(frame, 1000)));
    assert_int_equal(t.status, TSM_LIMIT);
    tsm_assert_contains(t.problems, "expand to over 1000 times their size");
    assert_int_equal(read_bytes(repeat(wrap(133, frame), 1000)).status, TSM_LIMIT);
}

/* A zstd frame of one raw block. */
static tsm_str frame_with_window(unsigned window_log, tsm_str content)
{
    char header[] = {
        0x28, (char)0xB5, 0x2F, (char)0xFD, 0, (char)((window_log - 10) << 3), (char)(content.size << 3 | 1), 0, 0};
    return join((tsm_str){header, sizeof header}, content);
}

TSM_TEST(a_window_that_no_writer_uses_is_damage)
{
    tsm_str mark = encode(EVENT(1, "9:3 23'm'"));
    transcript t = read_bytes(join(wrap(133, frame_with_window(31, mark)), wrap(133, frame_with_window(27, mark))));
    assert_string_equal(t.spans, "instant m 1+0\n");
    tsm_assert_contains(t.problems, "1 stretch of the file is damaged");
}

TSM_TEST(too_many_sequences_are_refused)
{
    tsm_buf file = {0};
    for (uint32_t id = 1; id <= 250001; id++) {
        size_t packet = tsm_pb_begin(&file, 1);
        tsm_pb_varint(&file, 8, 1);
        tsm_pb_varint(&file, 10, id);
        tsm_pb_end(&file, packet);
    }
    tsm_assert_contains(read_bytes(tsm_test_keep(&file)).problems, "more than 250,000 packet sequences");
}

static tsm_str snapshot_of(unsigned clocks)
{
    tsm_buf text = {0};
    for (unsigned id = 1; id <= clocks; id++)
        tsm_buf_printf(&text, "1{1:%u 2:5} ", id);
    return encode(tsm_test_printf(PACKET("6{%s}"), tsm_test_keep(&text).data));
}

TSM_TEST(snapshots_are_limited)
{
    assert_string_equal(read_bytes(snapshot_of(32)).problems, "");
    tsm_assert_contains(read_bytes(snapshot_of(33)).problems, "1 clock snapshot has more than 32 clocks");
    tsm_assert_contains(read_bytes(repeat(snapshot_of(32), 17000)).problems, "16,000,000 readings");
}

static transcript read_chain_of_tracks(unsigned length)
{
    tsm_buf text = {0};
    tsm_buf_add_text(&text, TRACK(1, "3{1:7}"));
    for (unsigned uuid = 2; uuid <= length; uuid++)
        tsm_buf_printf(&text, PACKET("60{1:%u 5:%u}"), uuid, uuid - 1);
    tsm_buf_printf(&text, EVENT(1, "9:3 11:%u 23'm'"), length);
    return read_trace(tsm_test_keep(&text).data);
}

TSM_TEST(tracks_that_nest_too_deep_are_refused_rather_than_moved)
{
    assert_string_equal(read_chain_of_tracks(200).spans, "instant m 1+0\n");
    assert_int_equal(read_chain_of_tracks(1000).status, TSM_LIMIT);
}

TSM_TEST(ids_of_long_texts_cannot_be_multiplied_without_end)
{
    const char *text = repeat_text("x", 1 << 20);
    transcript t = read_trace(
        tsm_test_printf(PACKET("13:1 12{1{1:1 2'%s'}}") EVENT(1, "9:3 %s"), text, repeat_text("3:1 ", 5000)));
    tsm_assert_contains(t.problems, "4999 categories would take");
    t = read_trace(
        tsm_test_printf(PACKET("13:1 12{29{1:1 2'%s'}}") EVENT(1, "9:3 %s"), text, repeat_text("4{10'k' 17:1} ", 5000)),
        .needs = TSM_NEED_TEXT | TSM_NEED_LAUNCHES);
    tsm_assert_contains(t.problems, "1 event has over 64 MiB of annotations");
}

TSM_TEST(an_annotation_that_is_too_deep_gets_a_warning)
{
    transcript t =
        read_trace(tsm_test_printf(EVENT(1, "9:3 4{10'k' %s4:1%s}"), repeat_text("12{", 40), repeat_text("}", 40)),
                   .needs = DETAILS);
    tsm_assert_contains(t.spans, "[null]");
    tsm_assert_contains(t.problems, "over 32 levels deep");
}

/* The reader forgets the names that events spell out, long before this many. */
TSM_TEST(a_span_keeps_its_name_while_many_others_pass)
{
    tsm_buf file = {0};
    tsm_buf_add(&file, encode(BEGIN(1, 1, "outer") BEGIN(2, 1, "inner")));
    tsm_str mark = encode(EVENT(3, "9:3 11:1 23'm......'"));
    size_t digits = (size_t)(strchr(mark.data, '.') - mark.data);
    for (unsigned i = 0; i < 300000; i++) {
        tsm_buf_add(&file, mark);
        for (unsigned place = 0, rest = i; place < 6; place++, rest /= 10)
            file.data[file.size - mark.size + digits + place] = (char)('0' + rest % 10);
    }
    tsm_buf_add(&file, encode(EVENT(5, "9:2 11:1 23'outer'") END(9, 1)));
    const char *csv = tsm_test_csv("stats", "--rename=^m.*=m", tsm_test_write("names.pftrace", tsm_test_keep(&file)));
    assert_string_equal(tsm_test_columns(csv, "name,count,total_ns"), "inner,1,7\nouter,1,4\nm,300000,0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packet_may_be_long_and_be_compressed_as_well),
        cmocka_unit_test(a_trace_that_expands_too_far_is_refused),
        cmocka_unit_test(a_window_that_no_writer_uses_is_damage),
        cmocka_unit_test(too_many_sequences_are_refused),
        cmocka_unit_test(snapshots_are_limited),
        cmocka_unit_test(tracks_that_nest_too_deep_are_refused_rather_than_moved),
        cmocka_unit_test(ids_of_long_texts_cannot_be_multiplied_without_end),
        cmocka_unit_test(an_annotation_that_is_too_deep_gets_a_warning),
        cmocka_unit_test(a_span_keeps_its_name_while_many_others_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
