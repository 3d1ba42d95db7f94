#include "io/reading.h"

#include "base/utf8.h"
#include "io/codec.h"

#include <zlib.h>

static void add_unit(tsm_buf *out, uint32_t unit, bool big_endian)
{
    tsm_buf_add_char(out, (char)(big_endian ? unit >> 8 : unit));
    tsm_buf_add_char(out, (char)(big_endian ? unit : unit >> 8));
}

static tsm_str as_utf16(tsm_str text, bool big_endian)
{
    tsm_buf out = {0};
    add_unit(&out, 0xFEFF, big_endian);
    while (text.size > 0) {
        uint32_t code = tsm_take_char(&text);
        if (code > 0xFFFF)
            add_unit(&out, 0xD800 + ((code - 0x10000) >> 10), big_endian);
        add_unit(&out, code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code, big_endian);
    }
    return tsm_test_keep(&out);
}

/* Characters of one to four bytes. */
static tsm_str mixed_text(uint64_t seed, size_t size)
{
    static const uint32_t codes[] = {'a', '\n', 0xE9, 0x6F22, 0x1F600};
    tsm_buf text = {0};
    while (text.size < size)
        tsm_add_utf8(&text, codes[tsm_test_random_below(&seed, TSM_COUNT(codes))]);
    return tsm_test_keep(&text);
}

static void assert_reads_twice_as(tsm_str stored, tsm_str plain, const char *damage)
{
    tsm_input *input = open_bytes(stored);
    tsm_error err;
    for (uint64_t pass = 0; pass < 2; pass++) {
        assert_same_bytes(read_rest(input, stored.size + pass), plain);
        assert_string_equal(tsm_str_of(tsm_input_damage(input)).data, damage);
        tsm_assert_ok(tsm_input_rewind(input, &err), &err);
    }
    tsm_input_close(input);
}

TSM_TEST(utf16_of_either_order_reads_as_utf8)
{
    for (size_t size = 0; size < 1000000; size = 7 * size + 1) {
        tsm_str text = mixed_text(size, size);
        assert_reads_twice_as(as_utf16(text, false), text, "");
        assert_reads_twice_as(as_utf16(text, true), text, "");
    }
}

TSM_TEST(broken_utf16_keeps_what_came_before_and_says_where)
{
    assert_reads_twice_as(TSM_STR("\xff\xfex\0y"), TSM_STR("x"), "the UTF-16 data is cut off at byte 4");
    assert_reads_twice_as(TSM_STR("\xff\xfex\0\x3d\xd8"), TSM_STR("x"), "the UTF-16 data is cut off at byte 4");
    assert_reads_twice_as(TSM_STR("\xff\xfex\0\x00\xdcy\0"), TSM_STR("x"), "the UTF-16 data is damaged near byte 4");
}

TSM_TEST(two_layers_come_off)
{
    tsm_str text = mixed_text(1, 400000);
    assert_reads_twice_as(tsm_test_pack_gzip(as_utf16(text, false)), text, "");
    assert_reads_twice_as(tsm_test_pack_gzip(tsm_test_pack_gzip(text)), text, "");
    assert_reads_twice_as(tsm_test_pack_xz(tsm_test_pack_zstd(text)), text, "");
}

TSM_TEST(damage_is_blamed_on_the_outer_layer)
{
    tsm_str stored = tsm_test_pack_gzip(tsm_test_pack_zstd(mixed_text(2, 1000)));
    stored.size = 200;
    assert_reads_twice_as(stored, TSM_STR(""), "the gzip data is cut off at byte 200");
}

TSM_TEST(a_zlib_stream_leaves_what_follows_it)
{
    static uint8_t packed[8192], plain[4096];
    void *inflater = tsm_zlib_codec.create();
    for (size_t size = 1; size < 300; size++) {
        tsm_str text = sample_text(size, size);
        uLongf packed_size = sizeof packed;
        assert_int_equal(compress(packed, &packed_size, (const Bytef *)text.data, text.size), Z_OK);
        tsm_codec_flow flow = {packed, plain, packed_size + 20, sizeof plain};
        tsm_codec_result result = tsm_zlib_codec.begin(inflater) ? TSM_CODEC_OK : TSM_CODEC_NO_MEMORY;
        while (result == TSM_CODEC_OK)
            result = tsm_zlib_codec.decode(inflater, &flow);
        assert_int_equal(result, TSM_CODEC_MEMBER_END);
        assert_int_equal(flow.in_size, 20);
    }
    tsm_zlib_codec.destroy(inflater);
}

/* ISA-L before 2.32, on ARM, ended the stream where a block's end met the end of its output. */
TSM_TEST(gzip_in_many_small_blocks_reads_whole)
{
    uint64_t seed = 3;
    tsm_buf text = {0}, packed = {0};
    while (text.size < 3000000)
        tsm_buf_add_char(&text, (char)('a' + tsm_test_random_below(&seed, 4)));
    tsm_str plain = tsm_test_keep(&text);
    z_stream z = {.next_in = (Bytef *)plain.data, .next_out = (Bytef *)tsm_buf_room(&packed, 2 * plain.size)};
    z.avail_out = 2 * plain.size;
    assert_int_equal(deflateInit2(&z, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_HUFFMAN_ONLY), Z_OK);
    while (z.total_in < plain.size) {
        z.avail_in = TSM_MIN(plain.size - z.total_in, z.total_in == 0 ? 257 : 256);
        assert_int_equal(deflate(&z, Z_BLOCK), Z_OK);
    }
    assert_int_equal(deflate(&z, Z_FINISH), Z_STREAM_END);
    packed.size = z.total_out;
    deflateEnd(&z);
    assert_reads_twice_as(tsm_test_keep(&packed), plain, "");
}

TSM_TEST(damage_at_the_end_of_gzip_is_placed_inside_the_file)
{
    tsm_input *input = open_bytes(TSM_STR("\x1f\x8b\x08\0rY& k\0\x03\x01\x33\x03\xcc\xfc\x31\x36  \x9c\x35::f\0"));
    const char *place = strrchr(tsm_input_damage(input), ' ');
    assert_in_range(strtoull(place, NULL, 10), 10, 26);
    tsm_input_close(input);
}

TSM_TEST(a_window_past_the_limit_is_not_allocated)
{
    /* A window of 2^(10 + 22) bytes. */
    tsm_input *input = open_bytes(TSM_STR("\x28\xb5\x2f\xfd\x00\xb0\x21\0\0text"));
    tsm_assert_contains(tsm_input_damage(input), "the zstd data claims a window of over 2 GiB");
    tsm_input_close(input);
    /* A block header whose dictionary has 4 GiB. */
    input = open_bytes(TSM_STR("\xfd\x37zXZ\0\0\0\xff\x12\xd9\x41\x02\0\x21\x01\x28\0\0\0\xe6\xa0\x11\xb3"));
    tsm_assert_contains(tsm_input_damage(input), "the xz data claims a window of over 2 GiB");
    tsm_input_close(input);
}

TSM_TEST(a_command_reads_what_powershell_saved)
{
    tsm_str trace = TSM_STR("[{\"ph\":\"X\",\"name\":\"caf\xc3\xa9\",\"ts\":1,\"dur\":2}]\r\n");
    const char *path = tsm_test_write("r\xc3\xa9sultat d'un essai.txt", as_utf16(trace, false));
    assert_string_equal(tsm_test_columns(tsm_test_csv("stats", path), "name,total_ns"), "caf\xc3\xa9,2000\n");
    assert_string_equal(tsm_test_clean_output(tsm_test_shell("cat \"%s\" | \"$TRACESUM\" spans --format csv -", path)),
                        tsm_test_csv("spans", tsm_test_write("clean.json", trace)));
}

TSM_TEST(what_is_handed_over_in_place_of_a_trace_is_named)
{
    tsm_str trace = TSM_STR("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2}]");
    const struct {
        tsm_str bytes;
        const char *cause;
    } cases[] = {
        {join(TSM_STR("PK\3\4\n"), trace), "a zip archive"},
        {TSM_STR("BZh91AY&SY"), "bzip2"},
        {TSM_STR("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
        {TSM_STR("\n<!DOCTYPE html>\n"), "a web page"},
        {TSM_STR("\xff\xfe\0\0[\0\0\0"), "UTF-32"},
        {tsm_str_skip(as_utf16(trace, false), 2), "UTF-16 with no byte-order mark"},
        {tsm_str_skip(as_utf16(trace, true), 2), "UTF-16 with no byte-order mark"},
        {as_utf16(TSM_STR("tr\xc2\xb2P"), false), "PowerShell"},
        {as_utf16(TSM_STR("SQLite format 3\0 ruined"), false), "PowerShell"},
        {TSM_STR("starting\nSQLite format 3\0"), "a database with text before it"},
        {tsm_test_pack_gzip(tsm_test_pack_gzip(as_utf16(trace, false))), "UTF-16, compressed twice over"},
        {tsm_test_pack_gzip(tsm_test_pack_gzip(tsm_test_pack_gzip(trace))), "more than twice"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        tsm_assert_refused(tsm_test_cli("stats", tsm_test_write("other", cases[i].bytes)), 1, cases[i].cause);
    tsm_assert_refused(tsm_test_cli("regions", "select", tsm_test_write("other", cases[0].bytes)), 1, cases[0].cause);
    tsm_test_write("t.json", trace);
    tsm_assert_refused(tsm_test_shell("tar -cf - -C %s t.json | \"$TRACESUM\" stats -", tsm_test_path("")), 1,
                       "a tar archive");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf16_of_either_order_reads_as_utf8),
        cmocka_unit_test(broken_utf16_keeps_what_came_before_and_says_where),
        cmocka_unit_test(two_layers_come_off),
        cmocka_unit_test(damage_is_blamed_on_the_outer_layer),
        cmocka_unit_test(a_zlib_stream_leaves_what_follows_it),
        cmocka_unit_test(gzip_in_many_small_blocks_reads_whole),
        cmocka_unit_test(damage_at_the_end_of_gzip_is_placed_inside_the_file),
        cmocka_unit_test(a_window_past_the_limit_is_not_allocated),
        cmocka_unit_test(a_command_reads_what_powershell_saved),
        cmocka_unit_test(what_is_handed_over_in_place_of_a_trace_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
