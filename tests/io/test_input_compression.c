#include "io/reading.h"

static const struct {
    const char *name;
    tsm_str (*pack)(tsm_str plain);
    size_t magic_size;
} codecs[] = {{"gzip", tsm_test_pack_gzip, 2}, {"zstd", tsm_test_pack_zstd, 4}, {"xz", tsm_test_pack_xz, 6}};

static void assert_reads_as(tsm_str stored, tsm_str plain, const char *damage)
{
    tsm_input *input = open_bytes(stored);
    assert_same_bytes(tsm_input_head(input), (tsm_str){plain.data, TSM_MIN(plain.size, TSM_INPUT_HEAD_SIZE)});
    assert_same_bytes(read_rest(input, stored.size), plain);
    assert_int_equal(read_rest(input, 1).size, 0);
    assert_string_equal(tsm_str_of(tsm_input_damage(input)).data, tsm_str_of(damage).data);
    tsm_input_close(input);
}

static tsm_str zeros(size_t count)
{
    tsm_buf bytes = {0};
    while (bytes.size < count)
        tsm_buf_add_char(&bytes, 0);
    return tsm_test_keep(&bytes);
}

static tsm_str with_flipped_bits(tsm_str bytes, size_t at, unsigned bits)
{
    tsm_str copy = join(bytes, TSM_STR(""));
    ((uint8_t *)copy.data)[at] ^= bits;
    return copy;
}

TSM_TEST(compression_is_told_by_content)
{
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_input *input = open_input(tsm_test_write("misnamed.txt", codecs[c].pack(TSM_STR("abc"))));
        uint64_t size;
        assert_string_equal(tsm_input_compression(input), codecs[c].name);
        assert_false(tsm_input_is_plain_file(input, &size));
        tsm_input_close(input);
    }
    tsm_input *input = open_input(tsm_test_file("misnamed.gz", "abc"));
    assert_null(tsm_input_compression(input));
    tsm_input_close(input);
}

TSM_TEST(any_size_reads_back_in_pieces_of_any_size)
{
    static const size_t sizes[] = {0, 1, 65535, 65536, 65537, 131072, 1200000};
    for (size_t s = 0; s < TSM_COUNT(sizes); s++) {
        tsm_str plain = sample_text(s, sizes[s]);
        assert_reads_as(plain, plain, NULL);
        for (size_t c = 0; c < TSM_COUNT(codecs); c++)
            assert_reads_as(codecs[c].pack(plain), plain, NULL);
    }
}

TSM_TEST(members_are_joined_across_padding)
{
    uint64_t seed = 1;
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_buf stored = {0}, plain = {0};
        for (int member = 0; member < 40; member++) {
            tsm_str text = sample_text(seed, member % 5 == 0 ? 0 : tsm_test_random_below(&seed, 50000));
            tsm_buf_add(&plain, text);
            tsm_buf_add(&stored, codecs[c].pack(text));
            tsm_buf_add(&stored, zeros(member % 3 == 0 ? tsm_test_random_below(&seed, 9) : 0));
        }
        tsm_buf_add(&stored, zeros(600000));
        assert_reads_as(tsm_test_keep(&stored), tsm_test_keep(&plain), NULL);
    }
}

/* The first read from the file ends after the head's size, so this splits a member at each of its bytes in turn. */
TSM_TEST(a_member_may_straddle_two_reads_anywhere)
{
    tsm_str text = sample_text(2, 120), plain = join(join(TSM_STR("a"), text), text);
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_str first = codecs[c].pack(TSM_STR("a")), member = codecs[c].pack(text);
        tsm_str padded = join(first, zeros(TSM_INPUT_HEAD_SIZE));
        for (size_t before = 0; before <= member.size; before++)
            assert_reads_as(join((tsm_str){padded.data, TSM_INPUT_HEAD_SIZE - before}, join(member, member)), plain,
                            NULL);
    }
}

TSM_TEST(a_cut_at_any_byte_gives_a_prefix_and_says_where)
{
    tsm_str plain = sample_text(3, 1500);
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_str stored = codecs[c].pack(plain), got = {0};
        for (size_t cut = codecs[c].magic_size; cut < stored.size; cut++) {
            tsm_input *input = open_bytes((tsm_str){stored.data, cut});
            got = read_rest(input, cut);
            assert_prefix(got, plain);
            assert_string_equal(tsm_input_damage(input),
                                tsm_test_printf("the %s data is cut off at byte %zu", codecs[c].name, cut));
            tsm_input_close(input);
        }
        assert_int_equal(got.size, plain.size); /* The last cut took only part of the trailer. */
    }
}

TSM_TEST(half_a_large_file_gives_about_half_its_content)
{
    tsm_str plain = sample_text(4, 1500000);
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_str stored = codecs[c].pack(plain);
        tsm_input *input = open_bytes((tsm_str){stored.data, stored.size / 2});
        tsm_str got = read_rest(input, c);
        assert_prefix(got, plain);
        assert_in_range(got.size, 600000, 800000);
        tsm_input_close(input);
    }
}

TSM_TEST(a_flipped_bit_is_never_a_silent_misread)
{
    uint64_t seed = 5;
    tsm_str plain = sample_text(seed, 1500);
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_str stored = codecs[c].pack(plain);
        for (size_t at = codecs[c].magic_size; at < stored.size; at++) {
            tsm_input *input = open_bytes(with_flipped_bits(stored, at, 1u << tsm_test_random_below(&seed, 8)));
            tsm_str got = read_rest(input, at);
            assert_true(tsm_input_damage(input) || tsm_str_equal(got, plain));
            tsm_input_close(input);
        }
    }
}

TSM_TEST(a_wrong_checksum_is_damage_and_keeps_the_content)
{
    static const struct {
        size_t codec, from_end;
    } cases[] = {{0, 8}, {0, 1}, {1, 1}};
    tsm_str plain = sample_text(6, 300000);
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        tsm_str stored = codecs[cases[i].codec].pack(plain);
        tsm_input *input = open_bytes(with_flipped_bits(stored, stored.size - cases[i].from_end, 1));
        assert_same_bytes(read_rest(input, i), plain);
        tsm_assert_contains(tsm_str_of(tsm_input_damage(input)).data, "fails its checksum");
        tsm_input_close(input);
    }
}

TSM_TEST(trailing_garbage_is_damage_and_keeps_the_content)
{
    tsm_str plain = sample_text(7, 100000);
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_str stored = join(codecs[c].pack(plain), zeros(4));
        const char *damage =
            tsm_test_printf("the %s data is followed by something else at byte %zu", codecs[c].name, stored.size);
        assert_reads_as(join(stored, TSM_STR("x")), plain, damage);
        assert_reads_as(join(stored, plain), plain, damage);
    }
}

TSM_TEST(zstd_skippable_frames_are_skipped_wherever_they_are)
{
    tsm_str skippable = TSM_STR("\x5e\x2a\x4d\x18\3\0\0\0abc"), empty = TSM_STR("\x50\x2a\x4d\x18\0\0\0\0");
    tsm_str pair = join(skippable, tsm_test_pack_zstd(TSM_STR("text")));
    assert_reads_as(join(join(pair, empty), join(pair, skippable)), TSM_STR("texttext"), NULL);
}

TSM_TEST(zstd_windows_past_the_default_limit_are_read)
{
    /* No content size, a window of 2^(10 + 20) bytes, and one raw block. */
    tsm_str frame = TSM_STR("\x28\xb5\x2f\xfd\x00\xa0\x21\0\0text");
    assert_reads_as(frame, TSM_STR("text"), NULL);
}

TSM_TEST(zstd_that_needs_a_dictionary_says_so)
{
    tsm_input *input = open_bytes(TSM_STR("\x28\xb5\x2f\xfd\x01\x00\x07\x21\0\0text"));
    tsm_assert_contains(tsm_str_of(tsm_input_damage(input)).data, "needs a dictionary");
    tsm_input_close(input);
}

TSM_TEST(a_rewind_from_anywhere_starts_over)
{
    uint64_t seed = 8;
    tsm_str plain = sample_text(seed, 400000);
    tsm_error err;
    for (size_t c = 0; c < TSM_COUNT(codecs); c++) {
        tsm_str stored = codecs[c].pack(plain);
        tsm_input *input = open_bytes(stored);
        for (int pass = 0; pass < 5; pass++) {
            assert_prefix(read_some(input, seed, tsm_test_random_below(&seed, 500000)), plain);
            tsm_assert_ok(tsm_input_rewind(input, &err), &err);
        }
        assert_same_bytes(read_rest(input, seed), plain);
        uint64_t done, total;
        tsm_input_progress(input, &done, &total);
        assert_int_equal(done, stored.size);
        assert_int_equal(total, stored.size);
        tsm_input_close(input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compression_is_told_by_content),
        cmocka_unit_test(any_size_reads_back_in_pieces_of_any_size),
        cmocka_unit_test(members_are_joined_across_padding),
        cmocka_unit_test(a_member_may_straddle_two_reads_anywhere),
        cmocka_unit_test(a_cut_at_any_byte_gives_a_prefix_and_says_where),
        cmocka_unit_test(half_a_large_file_gives_about_half_its_content),
        cmocka_unit_test(a_flipped_bit_is_never_a_silent_misread),
        cmocka_unit_test(a_wrong_checksum_is_damage_and_keeps_the_content),
        cmocka_unit_test(trailing_garbage_is_damage_and_keeps_the_content),
        cmocka_unit_test(zstd_skippable_frames_are_skipped_wherever_they_are),
        cmocka_unit_test(zstd_windows_past_the_default_limit_are_read),
        cmocka_unit_test(zstd_that_needs_a_dictionary_says_so),
        cmocka_unit_test(a_rewind_from_anywhere_starts_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
