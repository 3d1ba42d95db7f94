/* Whole files: large, compressed, cut off and damaged. */
#include "packets.h"
#include "support/pack.h"

#include <zlib.h>

/* Spans of 7 ns on three tracks. */
static tsm_str many_spans(unsigned count)
{
    tsm_buf text = {0};
    for (unsigned i = 0; i < count; i++)
        tsm_buf_printf(&text, "1{8:%u 11{9:1 11:%u 23'span' 4{10'i' 4:%u}} 10:1} 1{8:%u 11{9:2 11:%u} 10:1} ", 10 * i,
                       i % 3, i, 10 * i + 7, i % 3);
    return encode(tsm_test_keep(&text).data);
}

static tsm_str deflated(tsm_str plain, int level)
{
    tsm_buf out = {0};
    uLongf size = compressBound(plain.size);
    assert_int_equal(compress2((Bytef *)tsm_buf_room(&out, size), &size, (const Bytef *)plain.data, plain.size, level),
                     Z_OK);
    out.size = size;
    return wrap(50, tsm_test_keep(&out));
}

static size_t count_spans(const char *spans)
{
    size_t count = 0;
    for (tsm_str rest = tsm_str_of(spans), line; tsm_str_split(&rest, '\n', &line);) {
        assert_true(line.size == 0 || tsm_str_ends(line, "+7") || tsm_str_ends(line, "+"));
        count += tsm_str_ends(line, "+7");
    }
    return count;
}

TSM_TEST(threads_and_compression_change_nothing)
{
    tsm_str plain = many_spans(10000), stored = deflated(plain, 0);
    transcript t = read_bytes(plain);
    assert_int_equal(count_spans(t.spans), 10000);
    assert_string_equal(read_bytes(plain, .threads = 3).spans, t.spans);
    assert_string_equal(read_bytes(stored, .threads = 2).spans, t.spans);
    assert_string_equal(read_bytes(deflated(plain, 1)).spans, t.spans);
    assert_string_equal(read_bytes(wrap(133, tsm_test_pack_zstd(plain))).spans, t.spans);
    assert_true(tsm_perfetto_sniff((tsm_str){stored.data, TSM_INPUT_HEAD_SIZE}));
    tsm_assert_contains(read_bytes(deflated(deflated(plain, 1), 1)).problems, "no packet");
}

TSM_TEST(nothing_is_used_of_a_compressed_packet_that_fails_its_checksum)
{
    tsm_buf file = {0};
    tsm_buf_add(&file, deflated(many_spans(10000), 0));
    ((char *)memmem(file.data, file.size, "span", 4))[0] = 'S';
    tsm_buf_add(&file, many_spans(1));
    transcript t = read_bytes(tsm_test_keep(&file));
    assert_string_equal(t.spans, "host span 0+7\n");
    tsm_assert_contains(t.problems, "1 stretch of the file is damaged");
}

TSM_TEST(text_and_other_messages_are_not_taken_for_a_trace)
{
    assert_false(tsm_perfetto_sniff(TSM_STR("\n{\"traceEvents\":[]}")));
    assert_false(tsm_perfetto_sniff(TSM_STR("\n\nPlease read\n")));
    assert_false(tsm_perfetto_sniff(encode("1{1'conv' 2'Conv2D'} 1{1'relu' 2'Relu'}")));
    assert_true(tsm_perfetto_sniff(many_spans(1)));
}

TSM_TEST(every_cut_keeps_the_whole_packets)
{
    tsm_str whole = many_spans(4);
    size_t before = 0, first = 2 + (size_t)whole.data[1];
    for (size_t size = first; size < whole.size; size++) {
        transcript t = read_bytes(((tsm_str){whole.data, size}));
        assert_int_equal(t.status, TSM_OK);
        assert_in_range(count_spans(t.spans), before, before + 1);
        assert_null(strstr(t.problems, "damaged"));
        before = count_spans(t.spans);
    }
    assert_int_equal(before, 3);
    tsm_assert_contains(read_bytes(((tsm_str){whole.data, first + 3})).problems, "cut off in the packet at byte");
}

TSM_TEST(no_span_is_paired_across_a_hole)
{
    tsm_str whole = many_spans(6000);
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        tsm_buf copy = {0};
        size_t size = 100 + tsm_test_random_below(&seed, 9000),
               at = 100 + tsm_test_random_below(&seed, whole.size - 10000);
        tsm_buf_add(&copy, whole);
        memset(copy.data + at, 0xFF, size);
        transcript t = read_bytes(tsm_test_keep(&copy), .threads = 2);
        assert_in_range(count_spans(t.spans), 6000 - size / 30 - 2, 5999);
        tsm_assert_contains(t.problems, "lost: 1 stretch of the file is damaged");
    }
}

TSM_TEST(changed_bytes_give_the_same_result_in_every_pass)
{
    tsm_str whole =
        encode(PACKET("13:1 59{58:64 11{11:2 31:3}} 6{1{1:64 2:2 3:1} 1{1:6 2:9}} 12{2{1:1 2'n'} 4{1:1 2'f' 4:3}}")
                   EVENT(1, "9:1 10:1 34:1 47#1 12:4 4{10'd' 11{10'k' 9'[1]'}}") TRACK(2, "5:1 14'tracesum:lane:1'")
                       TRACK(1, "4{1:1 2:2}") TRACK(3, "5:1 8{5:1}") EVENT(2, "6{2:98 10:1 13:3}") EVENT(3, "9:2 48#1")
                           EVENT(4, "9:1 22'kernel_dispatch' 4{10'agent' 4:1}"));
    uint64_t seed = 2;
    for (int round = 0; round < 500; round++) {
        tsm_buf copy = {0};
        tsm_buf_add(&copy, whole);
        for (int i = 0; i < 3; i++) {
            size_t at = tsm_test_random_below(&seed, whole.size);
            copy.data[at] = (char)(copy.data[at] ^ 1 << tsm_test_random_below(&seed, 8));
        }
        tsm_str bytes = tsm_test_keep(&copy);
        transcript once = read_bytes(bytes, .needs = DETAILS), twice = read_bytes(bytes, .needs = DETAILS, .passes = 2);
        assert_true(once.status == TSM_OK || once.status == TSM_CORRUPT || once.status == TSM_TRUNCATED);
        assert_string_equal(once.spans, twice.spans);
        assert_string_equal(once.others, twice.others);
        assert_int_equal(twice.restarts, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_compression_change_nothing),
        cmocka_unit_test(nothing_is_used_of_a_compressed_packet_that_fails_its_checksum),
        cmocka_unit_test(text_and_other_messages_are_not_taken_for_a_trace),
        cmocka_unit_test(every_cut_keeps_the_whole_packets),
        cmocka_unit_test(no_span_is_paired_across_a_hole),
        cmocka_unit_test(changed_bytes_give_the_same_result_in_every_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
