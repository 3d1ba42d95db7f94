/* Captures that claim or hold too much. */
#include "model/limits.h"
#include "read/tracy/cursor.h"
#include "support/tracy_samples.h"

enum { THREAD_ID = 0x12345678 };

static const tsm_container lz4 = {.streams = 1}, zstd = {.zstd = true, .streams = 1};

static tsm_str one_zone(const char *text)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    tsm_capture_thread(c, THREAD_ID, NULL);
    tsm_capture_open(c, tsm_capture_location(c, "work", "a.c", 1), 1, text, NULL);
    tsm_capture_close(c, 10);
    return tsm_capture_payload(c);
}

static size_t place_of(tsm_str payload, tsm_str bytes)
{
    return (size_t)((const char *)memmem(payload.data, payload.size, bytes.data, bytes.size) - payload.data);
}

static size_t place_of_thread(tsm_str payload)
{
    return place_of(payload, (tsm_str){(const char *)&(uint64_t){THREAD_ID}, 8});
}

/* The payload up to `size`, and then `piece` so many times. */
static const char *file_of(tsm_str payload, size_t size, tsm_str piece, size_t times, tsm_container container)
{
    tsm_buf bytes = {0};
    tsm_buf_add(&bytes, (tsm_str){payload.data, size});
    for (size_t i = 0; i < times; i++)
        tsm_buf_add(&bytes, piece);
    const char *path = tsm_test_write("large.tracy", tsm_capture_pack(tsm_buf_str(&bytes), container));
    tsm_buf_free(&bytes);
    return path;
}

/* Bytes that give a large count, and items of any kind that are sound. */
static tsm_str sevens(void)
{
    static char bytes[1 << 16];
    return (tsm_str){memset(bytes, 7, sizeof bytes), sizeof bytes};
}

TSM_TEST(a_table_is_limited_by_its_items_and_not_by_its_count)
{
    enum { KEY_SIZE = 16 };
    tsm_str payload = one_zone(NULL);
    size_t keys = place_of(payload, TSM_STR("a.c")) + strlen("a.c");
    tsm_assert_refused(tsm_test_cli("stats", file_of(payload, keys, sevens(), 1, lz4)), 1, "cut off");
    size_t times = TSM_TRACY_LONGEST_TABLE * KEY_SIZE / sevens().size + 1;
    tsm_assert_refused(tsm_test_cli("stats", file_of(payload, keys, sevens(), times, lz4)), 1,
                       "a table has more than 2,000,000 entries, in the strings");
}

TSM_TEST(a_capture_that_expands_too_far_is_refused)
{
    const char *path = file_of(one_zone(NULL), 100, sevens(), 1500, zstd);
    tsm_assert_refused(tsm_test_cli("stats", path), 1, "expand to over 1000 times their size");
    tsm_assert_refused(tsm_test_cli("csvexport", path), 1, "expand to over 1000 times their size");
}

TSM_TEST(zones_that_nest_too_deep_are_refused)
{
    enum { THREAD_HEAD = 8 + 8 + 8 + 1 + 4 + 4 };
    tsm_str payload = one_zone(NULL), parent = TSM_STR("\1\0\1\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0");
    const char *path = file_of(payload, place_of_thread(payload) + THREAD_HEAD, parent, TSM_MOST_DEPTH + 1, lz4);
    tsm_assert_refused(tsm_test_cli("csvexport", path), 1, "zones nest more than 4,000,000 deep, in the CPU zones");
}

static const char *long_text(size_t size)
{
    tsm_buf text = {0};
    memset(tsm_buf_room(&text, size), 'x', size);
    text.size = size;
    return tsm_test_keep(&text).data;
}

TSM_TEST(a_string_that_is_too_long_is_cut_and_the_zones_after_it_are_read)
{
    tsm_str payload = one_zone(long_text(TSM_LONGEST_STRING + 1));
    tsm_test_run run =
        tsm_test_cli("stats", "--format=csv", tsm_test_write("long.tracy", tsm_capture_pack(payload, lz4)));
    assert_string_equal(tsm_test_columns(run.out, "name,total_ns"), "work,9\n");
    tsm_assert_contains(run.err, "1 string is longer than 16 MiB");
}

TSM_TEST(a_long_name_counts_each_time_that_it_is_used)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    tsm_capture_thread(c, 1, long_text(1 << 20));
    for (int i = 0; i < TSM_MOST_STRING_BYTES >> 20; i++)
        tsm_capture_thread(c, 1, NULL);
    tsm_assert_refused(tsm_test_cli("csvexport", tsm_capture_file(c, "names.tracy")), 1, "pass 512 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_limited_by_its_items_and_not_by_its_count),
        cmocka_unit_test(a_capture_that_expands_too_far_is_refused),
        cmocka_unit_test(zones_that_nest_too_deep_are_refused),
        cmocka_unit_test(a_string_that_is_too_long_is_cut_and_the_zones_after_it_are_read),
        cmocka_unit_test(a_long_name_counts_each_time_that_it_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
